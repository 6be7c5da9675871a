package telemetry

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/racefeedd/racefeedd/internal/frame"
)

type number = frame.Opt[float64]

var (
	some = frame.Some[float64]
	noDT number
	nan  = math.NaN()
	ms   = frame.Millis
)

func motion(speed, lateral, yaw float64) *frame.Motion {
	return &frame.Motion{
		Speed: some(speed), Lateral: some(lateral), YawRate: some(yaw), Throttle: some(0.8), Steer: some(-0.4), Brake: some(0.1),
	}
}

func TestGuardThresholds(t *testing.T) {
	for _, c := range []struct {
		speed, lateral, yaw float64
		state               GuardState
		limit               float64
	}{
		{0, 0, 0, Clear, 1},
		{12.49, 12, 3, Clear, 1}, {12.5, 12, 3, Cut, 0}, {12.5, 2.75, 1.05, Cap, 0.3},
		{50, 25, 1.049, Clear, 1}, {50, 25, 1.05, Cap, 0.3},
		{50, 10.99, 3, Clear, 1}, {50, 11, 3, Cap, 0.3},
		{50, 25, 1.899, Cap, 0.3}, {50, 25, 1.9, Cut, 0},
		{50, 18.99, 3, Cap, 0.3}, {50, 19, 3, Cut, 0},
		{50, -19, -1.9, Cut, 0}, {50, 50.05, 0, Clear, 1},
	} {
		v, ran := new(Guard).Observe(0, noDT, motion(c.speed, c.lateral, c.yaw))
		assert.True(t, ran)
		assert.Equal(t, controls(c.state, c.limit, min(0.8, c.limit), -0.4, 0.1), v, "%+v", c)
	}
}

func TestGuardHoldsTheLastLimitFor160Milliseconds(t *testing.T) {
	for after, want := range map[float64]Verdict{159.999: controls(Hold, 0.3, 0.3, -0.4, 0.1), 160: controls(Clear, 1, 0.8, -0.4, 0.1)} {
		var g Guard
		g.Observe(0, noDT, motion(50, 25, 3))
		g.Observe(ms(100), noDT, motion(50, 25, 1.5))
		g.Observe(ms(150), noDT, motion(50, 0, 0))
		v, _ := g.Observe(ms(100+after), noDT, motion(50, 0, 0))
		assert.Equal(t, want, v)
	}
}

func TestGuardFailsClosedSaysWhyAndResets(t *testing.T) {
	for name, spoil := range map[string]func(*frame.Motion){
		"physics_ready is false":     func(m *frame.Motion) { m.PhysicsReady = frame.Some(false) },
		"speed_mps is missing":       func(m *frame.Motion) { m.Speed = number{} },
		"lat_mps is missing":         func(m *frame.Motion) { m.Lateral = number{} },
		"yaw_rad_s is missing":       func(m *frame.Motion) { m.YawRate = number{} },
		"speed_mps is not finite":    func(m *frame.Motion) { m.Speed = some(math.Inf(1)) },
		"lat_mps is not finite":      func(m *frame.Motion) { m.Lateral = some(nan) },
		"yaw_rad_s is not finite":    func(m *frame.Motion) { m.YawRate = some(nan) },
		"throttle is not finite":     func(m *frame.Motion) { m.Throttle = some(nan) },
		"speed_mps is negative":      func(m *frame.Motion) { m.Speed = some(-0.001) },
		"lat_mps is above speed_mps": func(m *frame.Motion) { m.Lateral = some(-50.051) },
	} {
		var g Guard
		g.Observe(0, noDT, motion(50, 25, 3))
		m := motion(50, 0, 0)
		spoil(m)
		v, _ := g.Observe(ms(10), noDT, m)
		assert.Equal(t, faulted(name), v)
		v, _ = g.Observe(ms(20), noDT, motion(50, 0, 0))
		assert.Equal(t, Clear, v.State, name)
	}
}

func TestGuardTakesControlsAtTheEndsOfTheirRange(t *testing.T) {
	for _, c := range [][3]float64{{0, -1, 0}, {1, 1, 1}} {
		m := motion(50, 0, 0)
		m.Throttle, m.Steer, m.Brake = some(c[0]), some(c[1]), some(c[2])
		v, _ := new(Guard).Observe(0, noDT, m)
		assert.Equal(t, controls(Clear, 1, c[0], c[1], c[2]), v)
	}
}

func TestGuardNeedsAFrameTimeAboveZeroAndWithinAQuarterSecond(t *testing.T) {
	for frameTime, want := range map[float64]GuardState{-1: Fault, 0: Fault, 0.001: Clear, 250: Clear, 250.001: Fault} {
		v, _ := new(Guard).Observe(0, some(frameTime), motion(50, 0, 0))
		assert.Equal(t, want, v.State, "dt_ms %v", frameTime)

		var g Guard
		g.Observe(time.Second, noDT, motion(50, 0, 0))
		v, _ = g.Observe(time.Second+ms(frameTime), noDT, motion(50, 0, 0))
		assert.Equal(t, want, v.State, "step %v", frameTime)
	}
	v, _ := new(Guard).Observe(0, some(nan), motion(50, 0, 0))
	assert.Equal(t, faulted("the frame time is not from 0 to 250 ms"), v)
}

func TestASenderThatOnlyWatchesGetsNoControls(t *testing.T) {
	v, _ := new(Guard).Observe(0, noDT, &frame.Motion{Speed: some(50), Lateral: some(25), YawRate: some(3)})
	assert.Equal(t, Verdict{State: Cut}, v)
}

func TestGuardKeepsItsInvariantsOver250000Frames(t *testing.T) {
	luck := rand.New(rand.NewPCG(1, 2))
	draw := func(lo, hi float64) number {
		if odd := []number{{}, some(nan), some(math.Inf(-1)), some(1e300), some(-2), some(0)}; luck.IntN(50) == 0 {
			return odd[luck.IntN(len(odd))]
		}
		return some(lo + (hi-lo)*luck.Float64())
	}
	var g Guard
	var at time.Duration
	seen := map[GuardState]int{}
	for i := range 250_000 {
		at += ms(260 * luck.Float64())
		m := frame.Motion{Speed: draw(0, 90), Lateral: draw(-25, 25), YawRate: draw(-3, 3), Throttle: draw(0, 1), Steer: draw(-1, 1), Brake: draw(0, 1)}
		v, _ := g.Observe(at, noDT, &m)
		seen[v.State]++
		untouched := v.Throttle >= 0 && v.Throttle <= max(0, m.Throttle.Value()) && v.Throttle <= v.Limit &&
			v.Steer == min(max(m.Steer.Value(), -1), 1) && v.Brake == min(max(m.Brake.Value(), 0), 1)
		if v != faulted(v.Reason) && (v.State == Fault || !untouched) {
			t.Fatalf("frame %d: %+v gave %+v", i, m, v)
		}
	}
	for _, state := range []GuardState{Clear, Cap, Cut, Hold, Fault} {
		assert.Greater(t, seen[state], 5000, state)
	}
}

func TestGuardBringsAControlIntoItsRange(t *testing.T) {
	m := motion(50, 0, 0)
	m.Throttle, m.Steer, m.Brake = some(1.02), some(-1.3), some(-0.01)
	v, _ := new(Guard).Observe(0, noDT, m)
	assert.Equal(t, Verdict{State: Clear, Limit: 1, Clamped: true, Controls: true, Throttle: 1, Steer: -1}, v)
}

func controls(state GuardState, limit, throttle, steer, brake float64) Verdict {
	return Verdict{State: state, Limit: limit, Controls: true, Throttle: throttle, Steer: steer, Brake: brake}
}

func faulted(reason string) Verdict {
	return Verdict{State: Fault, Reason: reason, Controls: true, Brake: 1}
}
