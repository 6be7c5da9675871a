package ws

import (
	"context"
	"net"
	"slices"
	"time"
)

const (
	// sendBufferBytes caps a socket's send buffer where its unsent bytes cannot
	// be capped alone. The buffer also holds what is in flight, so this allows
	// 320 KiB a second on a round trip of 100 ms.
	sendBufferBytes = 32 << 10
	// pieceBytes is how much a viewer must take to count as not stalled: one
	// full TLS record.
	pieceBytes = 16 << 10
)

type connKey struct{}

// ConnContext is for http.Server.ConnContext. Without it ServeEvents cannot
// reach its socket, and a slow viewer falls megabytes behind before it skips.
func ConnContext(ctx context.Context, c net.Conn) context.Context {
	return context.WithValue(ctx, connKey{}, c)
}

// transport returns the connection under TLS, or under any other wrapper with a
// NetConn method.
func transport(conn net.Conn) net.Conn {
	for {
		wrapper, ok := conn.(interface{ NetConn() net.Conn })
		if !ok {
			return conn
		}
		conn = wrapper.NetConn()
	}
}

// capSendQueue makes writes to a slow viewer wait early. Left alone, the kernel
// takes minutes of messages that can then no longer be skipped.
func capSendQueue(conn net.Conn) {
	if tcp, ok := transport(conn).(*net.TCPConn); ok && !capUnsent(tcp) {
		// Should this fail too, the viewer is still served, only staler.
		_ = tcp.SetWriteBuffer(sendBufferBytes)
	}
}

// CapSendQueue does that for the connection of a request. Use it before a large
// answer, or the kernel takes all of it for a client that reads none.
func CapSendQueue(ctx context.Context) {
	conn, _ := ctx.Value(connKey{}).(net.Conn)
	capSendQueue(conn)
}

// reset closes a connection and has the kernel discard its queue, where it
// would otherwise go on trying to deliver it.
func reset(conn net.Conn) {
	conn = transport(conn)
	if tcp, ok := conn.(*net.TCPConn); ok {
		_ = tcp.SetLinger(0)
	}
	_ = conn.Close()
}

func closeWrite(conn net.Conn) {
	if c, ok := conn.(interface{ CloseWrite() error }); ok {
		_ = c.CloseWrite()
	}
}

// writePatiently gives each piece of p its own deadline, so that a large
// message on a slow link is not taken for a stall. It cannot instead resume
// after a time-out, which TLS does not survive.
func writePatiently(conn net.Conn, p []byte, stall time.Duration) error {
	for piece := range slices.Chunk(p, pieceBytes) {
		if err := conn.SetWriteDeadline(time.Now().Add(stall)); err != nil {
			return err
		}
		if _, err := conn.Write(piece); err != nil {
			return err
		}
	}
	// Left in place, the deadline would fire for nothing.
	return conn.SetWriteDeadline(time.Time{})
}
