package telemetry

import (
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
)

// LaunchState says how far a launch estimate has got.
type LaunchState string

// The states of a launch.
const (
	Waiting  LaunchState = "waiting"
	Captured LaunchState = "captured"
	Invalid  LaunchState = "invalid"
)

const (
	launchSpeed  = 5 / 3.6 // m/s
	launchWithin = 30 * time.Second
)

// Launch estimates the time from GO to 5 km/h. It is not a reaction time.
type Launch struct {
	sent, invalid bool
	estimate      frame.Opt[Estimate]
	// slow is the newest valid sample, and unbroken says that nothing has come
	// between it and now that rules out interpolation.
	slow             frame.Opt[time.Duration]
	slowSpeed        float64
	unbroken, paused bool
}

// Estimate is a captured launch.
type Estimate struct {
	Time         time.Duration
	Interpolated bool
}

// Arm notes whether the racer sends forward speed, racing or not.
func (l *Launch) Arm(m *frame.Motion) { l.sent = l.sent || m.Forward.Has() }

// Invalidate ends an attempt that has not been captured: there was no
// countdown, or there has been a rewind or a recovery.
func (l *Launch) Invalidate() { l.invalid = true }

// Pause rules out interpolating across this moment.
func (l *Launch) Pause() { l.unbroken, l.paused = false, true }

// Observe takes the racer's next sample at or after GO. A captured estimate
// never changes.
func (l *Launch) Observe(at time.Duration, m *frame.Motion) {
	l.Arm(m)
	speed, sent := m.Forward.Get()
	slowAt, started := l.slow.Get()
	switch {
	case l.invalid || l.estimate.Has():
	case at > launchWithin:
		l.invalid = true
	case !m.PhysicsReady.Or(true) || !frame.Finite(speed):
		l.unbroken = false
	case !sent:
	case speed < launchSpeed-epsilon:
		l.slow, l.slowSpeed, l.unbroken, l.paused = frame.Some(at), speed, true, false
	// A pause is taken off the clock, so it can put two samples at one instant.
	case !started || (at == slowAt && !l.paused):
		l.invalid = true
	case l.unbroken && at-slowAt <= longestFrame:
		share := min(1, (launchSpeed-l.slowSpeed)/(speed-l.slowSpeed))
		l.estimate = frame.Some(Estimate{slowAt + time.Duration(share*float64(at-slowAt)), true})
	default:
		l.estimate = frame.Some(Estimate{Time: at})
	}
}

// Read returns the state at the race clock now. It reports false for a racer
// that has never sent forward speed.
func (l *Launch) Read(now time.Duration) (LaunchState, Estimate, bool) {
	switch {
	case l.estimate.Has():
		return Captured, l.estimate.Value(), true
	case l.invalid || now > launchWithin:
		return Invalid, Estimate{}, l.sent
	}
	return Waiting, Estimate{}, l.sent
}
