//go:build unix

package main

import (
	"syscall"
	"time"
)

// cpuTime is what all of this process's threads have used, in and out of the kernel.
func cpuTime() time.Duration {
	var u syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &u) // it fails only on bad arguments
	return time.Duration(u.Utime.Nano() + u.Stime.Nano())
}
