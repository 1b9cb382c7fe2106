//go:build unix

package main

import (
	"syscall"
	"time"
)

// clock reads the process's CPU time, which other programs disturb less than wall time.
func clock() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only for bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
