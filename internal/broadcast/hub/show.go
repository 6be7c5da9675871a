package hub

import (
	"time"

	"github.com/racefeedd/racefeedd/internal/broadcast/show"
)

// SetShow puts a show on air. Viewers who asked for it get a message at once, whatever their delay and rate.
func (h *Hub[S]) SetShow(onAir *show.OnAir, now time.Time) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.show = onAir
	for q, c := range h.channels {
		if q.Show {
			t := h.lookup(q, now)
			c.epoch, c.seq = t.epoch, t.seq
			c.sink.Publish(h.message(q, t, now))
		}
	}
}

// Show returns the show as it is for the state that a query shows now.
func (h *Hub[S]) Show(q Query, now time.Time) show.Document {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.show.In(h.show.SceneOf(h.lookup(q, now).view(q.View)))
}

// message is a tick as a query asks for it.
func (h *Hub[S]) message(q Query, t *tick, now time.Time) []byte {
	if q.Show {
		return h.show.AddTo(t.view(q.View), now, q.Delay)
	}
	return t.view(q.View)
}
