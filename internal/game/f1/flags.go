package f1

import (
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
)

// redLasts is how long a red flag stands before racing laps show that its end was missed.
const redLasts = time.Minute

// stoppage follows the red flags, which the game announces but never ends. Its times are session times.
type stoppage struct {
	// since is set while the flag is out.
	since frame.Opt[time.Duration]
	// lit says that the lights for the restart have come on.
	lit bool
	// happened says that the race has been stopped, so the grid and the lights are a restart.
	happened bool
	// count is how many red flags of the game's count are accounted for.
	count frame.Opt[int]
}

func (r *stoppage) begin(at time.Duration) {
	if n, ok := r.count.Get(); ok && !r.since.Has() {
		r.count = frame.Some(n + 1)
	}
	r.since, r.lit, r.happened = frame.Some(at), false, true
}

func (r *stoppage) end() { r.since, r.lit = frame.Opt[time.Duration]{}, false }

// counted takes the game's count of red flags, whose rise reveals one whose event was lost.
func (r *stoppage) counted(n int, at time.Duration) {
	if n > r.count.Or(n) && !r.since.Has() {
		r.begin(at)
	}
	r.count = frame.Some(max(n, r.count.Value()))
}

func (r *stoppage) rewind(to time.Duration) {
	if r.since.Value() > to {
		*r = stoppage{}
	}
	r.count, r.lit = frame.Opt[int]{}, false
}

// trackStatus is the most severe of the flags that are out.
func (s *session) trackStatus() frame.TrackStatus {
	switch {
	case s.red.since.Has():
		return frame.Red
	case s.info.safetyCar == virtualSafetyCar:
		return frame.VirtualSafetyCar
	case s.info.safetyCar == fullSafetyCar || (s.info.safetyCar == formationLap && s.clock.Known && s.t > falseStartTo):
		return frame.SafetyCar
	case s.info.yellow:
		return frame.Yellow
	}
	return frame.Green
}
