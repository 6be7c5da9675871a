package telemetry

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/racefeedd/racefeedd/internal/frame"
)

func TestLaunch(t *testing.T) {
	// notReady stands for a sample whose physics is not ready.
	const notReady = 999
	for name, c := range map[string]struct {
		// Each sample is milliseconds and km/h.
		samples [][2]float64
		state   LaunchState
		want    Estimate
	}{
		"just under the threshold": {[][2]float64{{0, 0}, {100, 4.999}}, Waiting, Estimate{}},
		"on the threshold":         {[][2]float64{{0, 0}, {100, 5}}, Captured, Estimate{ms(100), true}},
		"between two samples":      {[][2]float64{{0, 0}, {400, 4}, {500, 8}}, Captured, Estimate{ms(425), true}},
		"a quarter second apart":   {[][2]float64{{0, 0}, {250, 10}}, Captured, Estimate{ms(125), true}},
		"further apart":            {[][2]float64{{0, 0}, {250.001, 10}}, Captured, Estimate{ms(250.001), false}},
		"after a NaN":              {[][2]float64{{0, 0}, {50, nan}, {100, 10}}, Captured, Estimate{ms(100), false}},
		"after unready physics":    {[][2]float64{{0, 0}, {50, notReady}, {100, 10}}, Captured, Estimate{ms(100), false}},
		"the first valid sample":   {[][2]float64{{0, notReady}, {50, 0}, {150, 10}}, Captured, Estimate{ms(100), true}},
		"rolling at GO":            {[][2]float64{{0, 5}, {100, 0}, {200, 10}}, Invalid, Estimate{}},
		"reversing":                {[][2]float64{{0, -20}, {100, -20}}, Waiting, Estimate{}},
		"at the slower's instant":  {[][2]float64{{100, 0}, {100, 10}}, Invalid, Estimate{}},
		"at thirty seconds":        {[][2]float64{{0, 0}, {30_000, 10}}, Captured, Estimate{ms(30_000), false}},
		"after thirty seconds":     {[][2]float64{{0, 0}, {30_000.001, 10}}, Invalid, Estimate{}},
		"never changes":            {[][2]float64{{0, 0}, {100, 10}, {200, 0}, {300, 10}, {40_000, 0}}, Captured, Estimate{ms(50), true}},
	} {
		var l Launch
		for _, s := range c.samples {
			l.Observe(ms(s[0]), &frame.Motion{Forward: some(s[1] / 3.6), PhysicsReady: frame.Some(s[1] != notReady)})
		}
		state, estimate, sent := l.Read(ms(c.samples[len(c.samples)-1][0]))
		assert.True(t, sent, name)
		assert.Equal(t, c.state, state, name)
		assert.Equal(t, c.want.Interpolated, estimate.Interpolated, name)
		assert.InDelta(t, c.want.Time, estimate.Time, 10, name)
	}
}

func TestOnlyForwardSpeedLaunches(t *testing.T) {
	var l Launch
	l.Observe(0, &frame.Motion{Forward: some(0)})
	l.Observe(ms(100), &frame.Motion{Speed: some(20)})
	state, _, _ := l.Read(ms(30_000))
	assert.Equal(t, Waiting, state)
	state, _, _ = l.Read(ms(30_001))
	assert.Equal(t, Invalid, state)
}
