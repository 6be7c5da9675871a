package race

import (
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/timeline"
)

// resumeStep is the longest step out of a pause that is still race time.
const resumeStep = time.Second

// clock turns the sender's clock into the race clock, by taking off the pauses.
type clock struct {
	// sent is the sender's clock in the newest frame, which came at arrived.
	sent    time.Duration
	arrived time.Time
	// now is the race clock.
	now time.Duration
	// pauses are kept, not just summed, because a game repeats gate times from before a pause.
	pauses timeline.Spans
	phase  frame.Phase
	// endedAt is when the game called the race over.
	endedAt time.Duration
}

// raceTime converts a time on the sender's clock.
func (c *clock) raceTime(sent time.Duration) time.Duration { return sent - c.pauses.Before(sent) }

// advance moves the clock and the phase to a frame's.
func (r *run) advance(f *frame.Frame, arrived time.Time) {
	c, phase := &r.clock, f.Phase
	if phase == "" {
		if phase = frame.Running; f.T < 0 {
			phase = frame.Countdown
		}
	}
	if step := f.T - c.sent; c.phase == frame.Paused && step > 0 && (phase == frame.Paused || (step > resumeStep && r.sendsDist())) {
		c.pauses.Add(c.sent, f.T)
	}
	if phase == frame.Running && !r.start.started && c.raceTime(f.T) < 0 && f.T >= 0 {
		// The game counted down through its pause, so its zero is still GO.
		c.pauses = timeline.Spans{}
	}
	c.sent, c.now, c.arrived = f.T, c.raceTime(f.T), arrived
	if phase != c.phase {
		if phase == frame.Ended {
			c.endedAt = c.now
		}
		for _, rc := range r.racers {
			rc.interrupt(phase)
		}
	}
	c.phase = phase
}

func (c *clock) rewind(sent time.Duration) {
	c.sent, c.now = sent, c.raceTime(sent)
	c.endedAt = min(c.endedAt, c.now)
	c.pauses.Rewind(sent)
}
