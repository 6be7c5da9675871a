//go:build !unix

package ws

import "net"

// rawWriter is never made here, so every viewer takes the portable path.
type rawWriter struct{}

func newRawWriter(net.Conn) *rawWriter { return nil }

func (*rawWriter) try([]byte) int { return 0 }
