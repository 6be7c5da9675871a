package ws

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"
)

// viewer is the seam between WebSockets and event streams. No method waits for
// the network.
type viewer interface {
	// offer makes m the next message, in place of any that is still waiting.
	offer(m *message)
	// goAway ends the connection in good order, within Options.Grace.
	goAway()
	// abort ends the connection now.
	abort()
}

// Server admits viewers, counts what happens to them and sees them off. With no
// viewers it runs no goroutine.
type Server struct {
	opts  Options
	count counters
	// running counts admitted viewers and fan-outs under way.
	running sync.WaitGroup

	mu       sync.Mutex
	admitted int // includes those still in their handshake
	viewers  map[viewer]struct{}
	closing  bool
}

// NewServer returns a Server with no channels and no viewers.
func NewServer(opts Options) *Server {
	return &Server{opts: opts.withDefaults(), viewers: map[viewer]struct{}{}}
}

// Shutdown refuses new viewers, closes WebSockets with 1001, ends event streams
// and waits until all have gone. If ctx ends first, it cuts off the rest and
// returns ctx's error. Call it before http.Server.Shutdown, which would wait
// for the event streams.
func (s *Server) Shutdown(ctx context.Context) error {
	for _, v := range s.stopAdmitting() {
		v.goAway()
	}
	gone := make(chan struct{})
	go func() {
		s.running.Wait()
		close(gone)
	}()
	select {
	case <-gone:
		return nil
	case <-ctx.Done():
	}
	for _, v := range s.stopAdmitting() {
		v.abort()
	}
	<-gone
	return ctx.Err()
}

// stopAdmitting returns the viewers that are still here.
func (s *Server) stopAdmitting() []viewer {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closing = true
	return slices.Collect(maps.Keys(s.viewers))
}

// admit takes a place for a viewer, to be given up with release, or else
// answers the request with a refusal.
func (s *Server) admit(w http.ResponseWriter) bool {
	s.mu.Lock()
	closing, full := s.closing, s.admitted >= s.opts.MaxClients
	if !closing && !full {
		s.admitted++
		s.running.Add(1)
	}
	s.mu.Unlock()

	switch {
	case closing:
		refuse(w, http.StatusServiceUnavailable, "the server is shutting down: connect again in a moment")
	case full:
		s.count.refusedFull.Add(1)
		refuse(w, http.StatusServiceUnavailable, fmt.Sprintf(
			"the server is full, at its limit of %d viewers: try again later, or raise --max-clients", s.opts.MaxClients))
	}
	return !closing && !full
}

// release gives up a place. It calls done, if there is one, once the place is
// free and before Shutdown can return.
func (s *Server) release(done func()) {
	defer s.running.Done()
	s.mu.Lock()
	s.admitted--
	s.mu.Unlock()
	if done != nil {
		done()
	}
}

// join starts the flow of c's messages to an admitted viewer.
func (s *Server) join(c *Channel, v viewer) {
	s.mu.Lock()
	s.viewers[v] = struct{}{}
	closing := s.closing
	s.mu.Unlock()
	if closing {
		// Shutdown began during the handshake, and did not see this viewer.
		v.goAway()
	}
	c.add(v)
}

func (s *Server) leave(c *Channel, v viewer) {
	c.remove(v)
	s.mu.Lock()
	delete(s.viewers, v)
	s.mu.Unlock()
}

func refuse(w http.ResponseWriter, status int, text string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	// A failure means that the client has gone, and there is nobody to tell.
	_ = json.NewEncoder(w).Encode(map[string]string{"error": text})
}
