//go:build !unix

package main

import (
	"log"
	"time"
)

func cpuTime() time.Duration {
	log.Fatal("the server group needs the CPU clock of a Unix system; name another with -only")
	return 0
}
