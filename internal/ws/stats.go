package ws

import "sync/atomic"

// Stats are a Server's counters. All but Viewers are totals since it was made.
type Stats struct {
	// Viewers is how many are connected now, of both kinds.
	Viewers int
	// Messages counts a message once for each viewer that it was sent to.
	Messages uint64
	// Bytes is the size of those messages as framed and compressed.
	Bytes uint64
	// Skipped counts a message once for each viewer that missed it because a
	// newer one came first.
	Skipped uint64
	// DroppedStalled counts viewers that took nothing for Options.Stall.
	DroppedStalled uint64
	// DroppedDead counts viewers that did not answer a ping.
	DroppedDead uint64
	// RefusedFull counts viewers turned away by Options.MaxClients.
	RefusedFull uint64
	// RefusedTooBig counts viewers closed for sending too long a message.
	RefusedTooBig uint64
}

type counters struct {
	messages, bytes, skipped    atomic.Uint64
	droppedStalled, droppedDead atomic.Uint64
	refusedFull, refusedTooBig  atomic.Uint64
}

// Stats reads the counters.
func (s *Server) Stats() Stats {
	s.mu.Lock()
	viewers := s.admitted
	s.mu.Unlock()
	return Stats{
		Viewers:        viewers,
		Messages:       s.count.messages.Load(),
		Bytes:          s.count.bytes.Load(),
		Skipped:        s.count.skipped.Load(),
		DroppedStalled: s.count.droppedStalled.Load(),
		DroppedDead:    s.count.droppedDead.Load(),
		RefusedFull:    s.count.refusedFull.Load(),
		RefusedTooBig:  s.count.refusedTooBig.Load(),
	}
}
