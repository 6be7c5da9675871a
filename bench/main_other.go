//go:build !linux

// Command bench measures racefeedd, on Linux only.
package main

import (
	"fmt"
	"os"
)

func main() {
	fmt.Fprintln(os.Stderr, "bench is Linux only: it needs epoll, CPU affinity and /proc")
	os.Exit(1)
}
