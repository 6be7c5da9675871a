package telemetry

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// approach gives a Rival separations that change at a steady rate.
type approach struct {
	Rival
	at, metres float64
}

func (a *approach) run(steps int, stepMs, mps float64) Reading {
	for range steps {
		a.at, a.metres = a.at+stepMs, a.metres+mps*stepMs/1000
		a.Observe(ms(a.at), "b", a.metres, true)
	}
	reading, _ := a.Read()
	return reading
}

func startAt(metres float64) *approach {
	a := &approach{metres: metres}
	a.Observe(0, "b", metres, true)
	return a
}

func TestRivalTrendThresholds(t *testing.T) {
	for _, c := range []struct {
		steps       int
		stepMs, mps float64
		want        Trend
	}{
		{4, 100, -2, Closing}, {4, 100, -1.999, ""}, {4, 100, 2, Separating}, {4, 100, 1.999, ""},
		{4, 99.999, -10, ""},
		{4, 100, -90, Closing}, {4, 100, -90.001, ""}, {4, 100, 90.001, ""},
		{2, 250, -10, Closing}, {2, 250.001, -10, ""},
		{400, 1, -10, Closing}, {500, 0.999, -10, ""},
	} {
		reading := startAt(50).run(c.steps, c.stepMs, c.mps)
		assert.Equal(t, c.want, reading.Trend, "%+v", c)
		if c.want == "" {
			assert.Zero(t, reading.Rate)
		} else {
			assert.InDelta(t, max(c.mps, -c.mps), reading.Rate, 1e-6)
		}
	}
}

func TestABreakInTheTrendStartsTheFullWaitAgain(t *testing.T) {
	for name, mps := range map[string]float64{"a slow frame": -1, "a reversal": 10, "a jump": -100} {
		a := startAt(50)
		assert.Equal(t, Closing, a.run(5, 100, -10).Trend)
		assert.Empty(t, a.run(1, 100, mps).Trend, name)
		assert.Empty(t, a.run(3, 100, -10).Trend, name)
		assert.Equal(t, Closing, a.run(1, 100, -10).Trend, name)
	}
}

func TestRivalRangeThresholds(t *testing.T) {
	for metres, want := range map[float64][2]bool{15: {true, true}, 15.001: {true, false}, 100: {true, false}, 100.001: {}} {
		reading, ok := startAt(metres).Read()
		assert.Equal(t, want, [2]bool{ok, reading.Near}, "%v m", metres)
	}
	assert.True(t, Displaces(40, 50))
	assert.False(t, Displaces(40.001, 50))
}
