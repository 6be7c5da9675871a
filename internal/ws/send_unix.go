//go:build unix && !linux

package ws

import "syscall"

// send returns how much of p a non-blocking socket took.
func send(fd uintptr, p []byte) int {
	n, err := syscall.Write(int(fd), p)
	if err != nil {
		return 0
	}
	return n
}
