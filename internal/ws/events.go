package ws

import (
	"errors"
	"net"
	"net/http"
	"os"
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
	conn, _ := r.Context().Value(connKey{}).(net.Conn)
	capSendQueue(conn)

	v := &stream{
		opts:     &s.opts,
		w:        w,
		response: http.NewResponseController(w),
		wake:     make(chan struct{}, 1),
		mailbox:  mailbox{count: &s.count, encoding: asEvent},
	}
	s.join(c, v)
	err := v.run(r.Context().Done())
	s.leave(c, v)
	leaving := v.finish()

	if errors.Is(err, os.ErrDeadlineExceeded) {
		if !leaving {
			s.count.droppedStalled.Add(1)
		}
		// Under HTTP/2 the connection may carry other requests.
		if conn != nil && r.ProtoMajor == 1 {
			reset(conn)
		}
	}
}

// stream is a viewer of server-sent events. Its handler's goroutine does the
// writing.
type stream struct {
	opts     *Options
	w        http.ResponseWriter
	response *http.ResponseController
	wake     chan struct{}

	mu      sync.Mutex
	mailbox mailbox
	// cutoff, once set, is the deadline of every write.
	cutoff time.Time
	// finished means that the response may no longer be touched.
	finished bool
}

func (v *stream) offer(m *message) {
	v.mu.Lock()
	v.mailbox.put(m)
	v.mu.Unlock()
	v.rouse()
}

func (v *stream) goAway() { v.endBy(time.Now().Add(v.opts.Grace)) }

func (v *stream) abort() { v.endBy(time.Now()) }

func (v *stream) endBy(cutoff time.Time) {
	v.mu.Lock()
	if !v.finished {
		v.cutoff = cutoff
		_ = v.response.SetWriteDeadline(cutoff)
	}
	v.mu.Unlock()
	v.rouse()
}

func (v *stream) rouse() {
	select {
	case v.wake <- struct{}{}:
	default:
	}
}

// run writes events until the viewer is gone, is sent away or fails a write.
func (v *stream) run(gone <-chan struct{}) error {
	// The headers go at once, even if no message has been published yet.
	if err := v.response.Flush(); err != nil {
		return err
	}
	idle := time.NewTimer(v.opts.Ping)
	defer idle.Stop()
	for {
		var p []byte
		select {
		case <-gone:
			return nil
		case <-idle.C:
			p = keepAlive
		case <-v.wake:
			var open bool
			if p, open = v.take(); !open {
				return nil
			}
		}
		if err := writePatiently(v, p, v.opts.Stall); err != nil {
			return err
		}
		idle.Reset(v.opts.Ping)
	}
}

func (v *stream) take() (p []byte, open bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if !v.cutoff.IsZero() {
		return nil, false
	}
	return v.mailbox.take(), true
}

// finish hands the response back to net/http, and reports whether the viewer
// had been sent away.
func (v *stream) finish() (leaving bool) {
	// net/http has yet to write the end of the body, and must not wait for ever.
	_ = v.SetWriteDeadline(time.Now().Add(v.opts.Grace))
	v.mu.Lock()
	defer v.mu.Unlock()
	v.finished = true
	return !v.cutoff.IsZero()
}

func (v *stream) Write(p []byte) (int, error) {
	n, err := v.w.Write(p)
	if err != nil {
		return n, err
	}
	return n, v.response.Flush()
}

// SetWriteDeadline leaves a cutoff in force.
func (v *stream) SetWriteDeadline(t time.Time) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	if !v.cutoff.IsZero() {
		return nil
	}
	return v.response.SetWriteDeadline(t)
}
