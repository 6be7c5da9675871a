package ws

import (
	"errors"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"
)

// maxControlBytes bounds the pings and pongs that wait for one viewer. Beyond
// it the older ones go, as only the latest ping needs an answer (RFC 6455,
// section 5.5.3).
const maxControlBytes = 2048

// socket is a WebSocket viewer. This file is its write side, and the only code
// that writes frames to it.
//
// Whoever has something to send first tries a write that cannot block. What is
// left over goes to a drain goroutine, which owns the connection until nothing
// more is waiting. The portable path is the same without the first try.
type socket struct {
	server *Server
	conn   net.Conn
	raw    *rawWriter // nil on the portable path
	drains sync.WaitGroup

	mu       sync.Mutex
	mailbox  mailbox
	control  []byte // whole frames, which go ahead of the mailbox
	draining bool
	ended    bool        // nothing more may be queued
	grace    *time.Timer // set once a close frame is queued
}

func newSocket(s *Server, conn net.Conn, enc encoding) *socket {
	capSendQueue(conn)
	v := &socket{server: s, conn: conn, mailbox: mailbox{count: &s.count, encoding: enc}}
	if !s.opts.Portable {
		v.raw = newRawWriter(conn)
	}
	return v
}

func (v *socket) offer(m *message) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if !v.ended {
		v.mailbox.put(m)
		v.flushLocked()
	}
}

// sendControl queues a copy of a ping or a pong.
func (v *socket) sendControl(frame []byte) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.ended {
		return
	}
	if len(v.control)+len(frame) > maxControlBytes {
		v.control = v.control[:0]
	}
	v.control = append(v.control, frame...)
	v.flushLocked()
}

// sendClose queues a copy of a close frame, as the last frame of all.
func (v *socket) sendClose(frame []byte) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.ended {
		return
	}
	v.ended, v.mailbox.waiting = true, nil
	v.control = append(v.control, frame...)
	v.grace = time.AfterFunc(v.server.opts.Grace, v.abort)
	if !v.draining {
		v.startDrainLocked(nil)
	}
}

func (v *socket) closeWith(code int, reason string) {
	v.sendClose(newFrame(websocket.CloseMessage, websocket.FormatCloseMessage(code, reason)))
}

func (v *socket) goAway() {
	v.closeWith(websocket.CloseGoingAway, "the server is shutting down")
}

// abort wakes the reader and any drain with an error. It closes the connection
// under TLS, since closing TLS itself can wait for the viewer.
func (v *socket) abort() {
	v.end()
	_ = transport(v.conn).Close()
}

// drop resets the connection, and counts the cause unless the viewer was
// already on its way out.
func (v *socket) drop(cause *atomic.Uint64) {
	if v.end() {
		cause.Add(1)
	}
	reset(v.conn)
}

// end stops all queueing, and reports whether it was the first to do so.
func (v *socket) end() bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	first := !v.ended
	v.ended, v.mailbox.waiting = true, nil
	return first
}

func (v *socket) flushLocked() {
	if v.draining {
		return
	}
	p := v.takeLocked()
	if v.raw != nil && len(p) > 0 {
		p = p[v.raw.try(p):]
	}
	if len(p) > 0 {
		v.startDrainLocked(p)
	}
}

// takeLocked returns all that is waiting. Taking control frames and the message
// together keeps either from starving the other.
func (v *socket) takeLocked() []byte {
	p := v.mailbox.take()
	if len(v.control) > 0 {
		p, v.control = append(v.control, p...), nil
	}
	return p
}

func (v *socket) startDrainLocked(p []byte) {
	v.draining = true
	v.drains.Add(1)
	go v.drain(p)
}

// drain writes p, then whatever has come in the meantime, until nothing has.
func (v *socket) drain(p []byte) {
	defer v.drains.Done()
	for {
		err := writePatiently(v.conn, p, v.server.opts.Stall)
		if errors.Is(err, os.ErrDeadlineExceeded) {
			v.drop(&v.server.count.droppedStalled)
			return
		}
		if err != nil {
			v.abort()
			return
		}

		v.mu.Lock()
		p = v.takeLocked()
		v.draining = len(p) > 0
		ended := v.ended
		v.mu.Unlock()
		if len(p) == 0 {
			if ended {
				// Clients wait for the server to be the first to close.
				closeWrite(v.conn)
			}
			return
		}
	}
}
