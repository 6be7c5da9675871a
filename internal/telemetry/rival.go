package telemetry

import (
	"math"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
)

// Trend is which way the distance to a rival is going.
type Trend string

// The trends. The empty trend is none.
const (
	Closing    Trend = "closing"
	Separating Trend = "separating"
)

const (
	// RivalRange is how near, in metres, a rival must be.
	RivalRange = 100.0
	rivalNear  = 15.0
	// rivalSwitch is how much nearer another opponent must be to take over.
	rivalSwitch   = 0.8
	trendRate     = 2.0  // m/s
	jumpRate      = 90.0 // m/s
	trendFor      = 400 * time.Millisecond
	shortestFrame = time.Millisecond
)

// Rival follows the straight-line distance to one opponent. It is not a track
// gap, a speed or a collision warning.
type Rival struct {
	reading frame.Opt[Reading]
	// baseline is the instant of the last separation that a rate can start from.
	baseline frame.Opt[time.Duration]
	// heading has held, without a break, since the instant since.
	heading Trend
	since   time.Duration
}

// Reading is the newest separation from a rival.
type Reading struct {
	ID     string
	Metres float64
	Near   bool
	// Trend and Rate, which is positive, are set once the trend is confirmed.
	Trend Trend
	Rate  float64
}

// Displaces reports whether an opponent is enough nearer to become the rival.
func Displaces(metres, current float64) bool { return metres <= rivalSwitch*current+epsilon }

// InRange reports whether an opponent is near enough to be a rival.
func InRange(metres float64) bool { return metres <= RivalRange+epsilon }

// Observe takes the separation from an opponent at the next instant. Steady
// says that both cars are grounded, with physics ready.
func (r *Rival) Observe(at time.Duration, id string, metres float64, steady bool) {
	if !InRange(metres) {
		r.Clear()
		return
	}
	previous := r.reading.Value()
	from, based := r.baseline.Get()
	now := Reading{ID: id, Metres: metres, Near: metres <= rivalNear+epsilon}

	var heading Trend
	if step := at - from; based && steady && previous.ID == id && step >= shortestFrame && step <= longestFrame {
		rate := (metres - previous.Metres) / step.Seconds()
		// The margin is wider than epsilon because the step divides the error.
		switch size := math.Abs(rate); {
		case size < trendRate-1e-6 || size > jumpRate+1e-6:
		case rate < 0:
			heading, now.Rate = Closing, size
		default:
			heading, now.Rate = Separating, size
		}
	}
	if heading != r.heading {
		r.heading, r.since = heading, from
	}
	if heading != "" && at-r.since >= trendFor {
		now.Trend = heading
	} else {
		now.Rate = 0
	}
	r.reading, r.baseline = frame.Some(now), frame.Opt[time.Duration]{}
	if steady {
		r.baseline = frame.Some(at)
	}
}

// Break drops the baseline and the trend, and keeps the distance.
func (r *Rival) Break() {
	if reading, ok := r.reading.Get(); ok {
		reading.Trend, reading.Rate = "", 0
		*r = Rival{reading: frame.Some(reading)}
	}
}

// Clear forgets the rival.
func (r *Rival) Clear() { *r = Rival{} }

// Read returns the newest reading, if there is a rival.
func (r *Rival) Read() (Reading, bool) { return r.reading.Get() }
