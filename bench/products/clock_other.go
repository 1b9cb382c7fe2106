//go:build !unix

package main

import "time"

// clock reads wall time where CPU time is too coarse.
func clock() time.Duration { return time.Duration(time.Now().UnixNano()) }
