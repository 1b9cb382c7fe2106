// Package bridge lets the public package web reach what the root package does
// not export. The root sets these as it starts.
package bridge

import (
	"github.com/websift/websift/internal/follow"
	"github.com/websift/websift/internal/record"
)

var (
	// Record returns a websift.Record, and Value one of its values.
	Record func(record.Record) any
	Value  func(any) any
	// Bundle takes a *websift.Template.
	Bundle func(any) follow.Bundle
)
