// Package telemetry holds the policies that only describe a racer: its pace
// against its bests, its launch, the spin guard and rival motion. Order, gaps
// and race times do not depend on them. docs/policies.md states them.
package telemetry

import (
	"math"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
)

// GuardState is what the spin guard made of a sample.
type GuardState string

// The guard's states.
const (
	Clear GuardState = "clear"
	Cap   GuardState = "cap"
	Cut   GuardState = "cut"
	Hold  GuardState = "hold"
	Fault GuardState = "fault"
)

const (
	guardSpeed = 12.5 // m/s
	capYaw     = 1.05 // rad/s
	capSlip    = 0.22
	capLimit   = 0.3
	cutYaw     = 1.90
	cutSlip    = 0.38
	guardHold  = 160 * time.Millisecond
	// lateralExcess is how far rounding may put sideways speed above planar speed.
	lateralExcess = 0.05
	// longestFrame is the longest step between samples that the policies trust.
	longestFrame = 250 * time.Millisecond
	// epsilon keeps a value that is on a threshold in decimal on it in binary.
	epsilon = 1e-9
)

// Verdict is the guard's answer for one sample.
type Verdict struct {
	State GuardState
	Limit float64
	// Reason says what was wrong, on a fault.
	Reason string
	// Clamped says that a control was outside its range, and was brought into it.
	Clamped bool
	// Controls says that the three below are meant: a throttle was asked for,
	// or this is a fault.
	Controls               bool
	Throttle, Steer, Brake float64
}

// Risky reports whether the car is sliding in this very sample.
func (v Verdict) Risky() bool { return v.State == Cap || v.State == Cut }

// Guard limits throttle in a slide. It never brakes or steers, except that on
// input it cannot trust it fails closed.
type Guard struct {
	armed    bool
	previous frame.Opt[time.Duration]
	risk     frame.Opt[time.Duration]
	limit    float64
}

// Arm notes whether the racer sends what the guard needs, racing or not.
func (g *Guard) Arm(m *frame.Motion) { g.armed = g.armed || m.YawRate.Has() || m.Lateral.Has() }

// Break clears any hold, and excuses the next sample from having a frame time.
func (g *Guard) Break() { *g = Guard{armed: g.armed} }

// Observe takes a racing car's next sample. It reports false for a racer that
// has never sent yaw or sideways speed, and for a sample with no guard input.
func (g *Guard) Observe(at time.Duration, dtMillis frame.Opt[float64], m *frame.Motion) (Verdict, bool) {
	g.Arm(m)
	if !g.armed || !hasGuardInput(m) {
		return Verdict{}, false
	}
	timely := true
	if dt, ok := dtMillis.Get(); ok {
		timely = dt > 0 && dt <= float64(longestFrame.Milliseconds())
	} else if previous, ok := g.previous.Get(); ok {
		timely = at > previous && at-previous <= longestFrame
	}
	g.previous = frame.Some(at)
	if reason := distrust(m, timely); reason != "" {
		g.risk = frame.Opt[time.Duration]{}
		return Verdict{State: Fault, Reason: reason, Controls: true, Brake: 1}, true
	}

	v := assess(m)
	if risk, ok := g.risk.Get(); v.Risky() {
		g.risk, g.limit = frame.Some(at), v.Limit
	} else if ok && at-risk < guardHold {
		v = Verdict{State: Hold, Limit: g.limit}
	}
	v.Controls = m.Throttle.Has()
	// Real AI drivers ask for 1.02, which is no reason to stop the car.
	within := func(control frame.Opt[float64], lowest float64) float64 {
		clamped := min(max(control.Value(), lowest), 1)
		v.Clamped = v.Clamped || clamped != control.Value()
		return clamped
	}
	throttle, steer, brake := within(m.Throttle, 0), within(m.Steer, -1), within(m.Brake, 0)
	v.Throttle, v.Steer, v.Brake = min(throttle, v.Limit), steer, brake
	return v, true
}

func hasGuardInput(m *frame.Motion) bool {
	return m.Speed.Has() || m.Lateral.Has() || m.YawRate.Has() ||
		m.Throttle.Has() || m.Steer.Has() || m.Brake.Has() || !m.PhysicsReady.Or(true)
}

// distrust returns why a sample cannot be trusted, or nothing if it can.
func distrust(m *frame.Motion, timely bool) string {
	if !m.PhysicsReady.Or(true) {
		return "physics_ready is false"
	}
	for i, input := range [...]struct {
		name  string
		value frame.Opt[float64]
	}{{"speed_mps", m.Speed}, {"lat_mps", m.Lateral}, {"yaw_rad_s", m.YawRate}, {"throttle", m.Throttle}, {"steer", m.Steer}, {"brake", m.Brake}} {
		// A sender that only watches leaves out the three controls.
		if v, sent := input.value.Get(); !sent && i < 3 {
			return input.name + " is missing"
		} else if !frame.Finite(v) {
			return input.name + " is not finite"
		}
	}
	switch {
	case m.Speed.Value() < 0:
		return "speed_mps is negative"
	case math.Abs(m.Lateral.Value()) > m.Speed.Value()+lateralExcess+epsilon:
		return "lat_mps is above speed_mps"
	case !timely:
		return "the frame time is not from 0 to 250 ms"
	}
	return ""
}

func assess(m *frame.Motion) Verdict {
	speed, yaw := m.Speed.Value(), math.Abs(m.YawRate.Value())
	if speed < guardSpeed {
		return Verdict{State: Clear, Limit: 1}
	}
	switch slip := math.Abs(m.Lateral.Value())/speed + epsilon; {
	case yaw >= cutYaw && slip >= cutSlip:
		return Verdict{State: Cut, Limit: 0}
	case yaw >= capYaw && slip >= capSlip:
		return Verdict{State: Cap, Limit: capLimit}
	}
	return Verdict{State: Clear, Limit: 1}
}
