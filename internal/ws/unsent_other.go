//go:build !linux

package ws

import "net"

// capUnsent reports false: only Linux is relied on to make a write wait at
// TCP_NOTSENT_LOWAT.
func capUnsent(*net.TCPConn) bool { return false }
