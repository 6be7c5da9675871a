package ws

import (
	"bytes"
	"errors"
	"os"
	"time"

	"github.com/gorilla/websocket"
)

var (
	pingFrame = newFrame(websocket.PingMessage, nil)
	// A client answers pingFrame with pongHeader and a four-byte mask.
	pongHeader = []byte{finalBit | websocket.PongMessage, maskedBit}
)

const pongBytes = 6

// listener waits for a WebSocket viewer's input. It pings a viewer that is
// silent, and drops one that stays so.
//
// Most viewers send only pongs until they leave, and the largest part of their
// cost is the stack that waits for those. Waiting inside gorilla takes 4 KiB
// and waiting in await takes 2, so gorilla starts to read only at the first
// input that is not a pong.
type listener struct {
	socket *socket
	reader *websocket.Conn
	gone   func()

	pinged bool
	first  [pongBytes]byte
	unread []byte // what await read and gorilla has yet to
}

// start listens until the viewer has gone, and then calls gone.
func (l *listener) start(gone func()) {
	l.gone = gone
	l.expectWithin(l.socket.server.opts.Ping)
	go l.await()
}

// await gets a new goroutine for each read, because a stack that has once grown
// to send a ping never shrinks back this far.
func (l *listener) await() {
	n, err := l.socket.conn.Read(l.first[:])
	if l.retry(n, err) || n == pongBytes && bytes.HasPrefix(l.first[:], pongHeader) {
		go l.await()
		return
	}
	// After an error, gorilla's first read fails too.
	l.unread = l.first[:n]
	l.socket.hangUp(discardMessages(l.reader))
	l.gone()
}

// read is where gorilla gets its input.
func (l *listener) read(p []byte) (int, error) {
	if len(l.unread) > 0 {
		n := copy(p, l.unread)
		l.unread = l.unread[n:]
		return n, nil
	}
	for {
		if n, err := l.socket.conn.Read(p); !l.retry(n, err) {
			return n, err
		}
	}
}

// retry takes the outcome of every read, and reports whether it was only the
// time to send a ping.
func (l *listener) retry(n int, err error) bool {
	server := l.socket.server
	switch {
	case n > 0 || !errors.Is(err, os.ErrDeadlineExceeded):
		l.pinged = false
		l.expectWithin(server.opts.Ping)
	case l.pinged:
		l.socket.drop(&server.count.droppedDead)
	default:
		l.pinged = true
		l.socket.sendControl(pingFrame)
		l.expectWithin(server.opts.Pong)
		return true
	}
	return false
}

func (l *listener) expectWithin(d time.Duration) {
	// This fails only on a closed connection, which the next read reports.
	_ = l.socket.conn.SetReadDeadline(time.Now().Add(d))
}
