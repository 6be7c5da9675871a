//go:build unix

package ws

import (
	"net"
	"syscall"
)

// rawWriter writes to a socket without ever waiting for it. It is not safe for
// concurrent use.
type rawWriter struct {
	conn syscall.RawConn
	// write is made once, and takes p and gives n through these fields, because
	// a closure for each call would be garbage for each message and viewer.
	write func(fd uintptr)
	p     []byte
	n     int
}

// newRawWriter returns nil for anything but bare TCP: a wrapper such as TLS has
// to see the bytes.
func newRawWriter(conn net.Conn) *rawWriter {
	tcp, ok := conn.(*net.TCPConn)
	if !ok {
		return nil
	}
	raw, err := tcp.SyscallConn()
	if err != nil {
		return nil
	}
	w := &rawWriter{conn: raw}
	w.write = func(fd uintptr) { w.n = send(fd, w.p) }
	return w
}

// try returns how much of p the kernel took. An error counts as nothing taken:
// the ordinary write that follows will wait it out or report it.
func (w *rawWriter) try(p []byte) int {
	w.p, w.n = p, 0
	// Control keeps the descriptor from being closed and reused meanwhile.
	_ = w.conn.Control(w.write)
	w.p = nil
	return w.n
}
