//go:build linux

package load

import (
	"slices"
	"time"

	"github.com/racefeedd/racefeedd/internal/state"
)

// window counts the deliveries of the ticks from first up to, but without, end.
// The zero value has no ticks in it.
type window struct {
	first, end int64
	opened     time.Time

	// received counts all deliveries, of these ticks or others.
	received int
	// past counts the viewers that have had a later tick.
	past  int
	bytes float64
	// offsetsMs has each delivery's time, less its tick's place on a 5 Hz grid.
	offsetsMs []float64
}

// count takes a viewer's tick seq, whose tick before that was previous.
func (w *window) count(previous, seq int64, arrived time.Time, bytes float64) {
	w.received++
	switch {
	case seq >= w.first && seq < w.end:
		offset := arrived.Sub(w.opened) - time.Duration(seq-w.first)*state.Tick
		w.offsetsMs = append(w.offsetsMs, offset.Seconds()*1000)
		w.bytes += bytes
	case seq >= w.end && previous < w.end && w.end > 0:
		w.past++
	}
}

// latenciesMs lays the grid so that the promptest delivery of all took no time.
// A tick that starts late then counts against each of its deliveries.
func (w *window) latenciesMs() []float64 {
	if len(w.offsetsMs) == 0 {
		return nil
	}
	promptest, latencies := slices.Min(w.offsetsMs), slices.Clone(w.offsetsMs)
	for i := range latencies {
		latencies[i] -= promptest
	}
	return latencies
}
