package ws

import (
	"net"
	"net/http"
	"slices"
	"sync"
	"time"
)

// keepAlive is a comment, which clients ignore. It stops a proxy from closing
// an idle stream, and gives TCP the chance to find that the viewer has gone.
var keepAlive = []byte(":\n\n")

// ServeEvents sends c's messages as server-sent events, and returns when the
// viewer has gone. The caller has already checked the origin and the token.
func (s *Server) ServeEvents(w http.ResponseWriter, r *http.Request, c *Channel) {
	if !s.admit(w) {
		return
	}
	defer s.release(nil)

	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Accel-Buffering", "no") // or nginx holds events back
	if r.Method == http.MethodHead {
		return
	}
	v := newStream(s, w, r)
	defer v.finish()
	s.join(c, v)
	defer s.leave(c, v)
	v.run(r.Context().Done())
}

// stream is a viewer of server-sent events. Its handler's goroutine does the
// writing.
//
// Timers end a stuck write, because a write deadline does not always: net/http
// answers one by closing TLS, which waits for the viewer again, or by queueing
// an HTTP/2 reset behind the very write that is stuck.
type stream struct {
	server      *Server
	w           http.ResponseWriter
	response    *http.ResponseController
	conn        net.Conn // nil without ConnContext
	multiplexed bool     // conn may carry other requests
	wake        chan struct{}

	mu       sync.Mutex
	mailbox  mailbox
	ended    bool // nothing more is to be sent
	finished bool // the response and conn are net/http's again
}

func newStream(s *Server, w http.ResponseWriter, r *http.Request) *stream {
	conn, _ := r.Context().Value(connKey{}).(net.Conn)
	capSendQueue(conn)
	return &stream{
		server:      s,
		w:           w,
		response:    http.NewResponseController(w),
		conn:        conn,
		multiplexed: r.ProtoMajor > 1,
		wake:        make(chan struct{}, 1),
		mailbox:     mailbox{count: &s.count, encoding: asEvent},
	}
}

// run writes events until the viewer is gone, is sent away or fails a write.
func (v *stream) run(gone <-chan struct{}) {
	opts := &v.server.opts
	stall := time.AfterFunc(opts.Stall, v.dropStalled)
	defer stall.Stop()
	idle := time.NewTimer(opts.Ping)
	defer idle.Stop()

	// The headers go at once, even if no message has been published yet.
	for err := v.response.Flush(); err == nil; {
		stall.Stop()
		idle.Reset(opts.Ping)
		select {
		case <-gone:
			return
		case <-idle.C:
			err = v.write(keepAlive, stall)
		case <-v.wake:
			p, ended := v.take()
			if ended {
				return
			}
			err = v.write(p, stall)
		}
	}
}

func (v *stream) write(p []byte, stall *time.Timer) error {
	for piece := range slices.Chunk(p, pieceBytes) {
		stall.Reset(v.server.opts.Stall)
		if _, err := v.w.Write(piece); err != nil {
			return err
		}
	}
	return v.response.Flush()
}

func (v *stream) offer(m *message) {
	v.mu.Lock()
	v.mailbox.put(m)
	v.mu.Unlock()
	v.rouse()
}

func (v *stream) take() (p []byte, ended bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.ended {
		return nil, true
	}
	return v.mailbox.take(), false
}

func (v *stream) rouse() {
	select {
	case v.wake <- struct{}{}:
	default:
	}
}

// end reports whether it was the first to end the stream.
func (v *stream) end() bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	first := !v.ended
	v.ended = true
	v.rouse()
	return first
}

func (v *stream) goAway() {
	v.end()
	time.AfterFunc(v.server.opts.Grace, v.abort)
}

func (v *stream) abort() {
	v.end()
	v.unlessFinished(func() {
		if v.conn != nil {
			reset(v.conn)
		} else {
			v.expire()
		}
	})
}

func (v *stream) dropStalled() {
	if v.end() {
		v.server.count.droppedStalled.Add(1)
	}
	if !v.multiplexed {
		v.abort()
		return
	}
	// The other requests are spared if this stream can be reset alone.
	v.unlessFinished(v.expire)
	v.goAway()
}

func (v *stream) expire() { _ = v.response.SetWriteDeadline(time.Unix(1, 0)) }

// unlessFinished keeps a late timer off a response that is over, and off a
// connection that may since have been reused.
func (v *stream) unlessFinished(f func()) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if !v.finished {
		f()
	}
}

func (v *stream) finish() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.ended, v.finished = true, true
	// net/http has yet to write the end of the body, and must not wait for ever.
	_ = v.response.SetWriteDeadline(time.Now().Add(v.server.opts.Grace))
}
