package race_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestStartLineIsReadOffTheGrid(t *testing.T) {
	for front, start := range map[float64]float64{-0.01: 0, 0.74: 0, 0.75: 1, 0.99: 1, 1.05: 1, 1.06: 0} {
		g := newRig(t)
		g.drive(-200, 100, always(car("b", front-0.01)), always(car("a", front)))
		if got := g.state().Race.StartDist; start == 0 {
			assert.Nil(t, got, "front %v", front)
		} else {
			assert.Equal(t, &start, got, "front %v", front)
			assert.Equal(t, 1, g.row("a").Lap)
		}
	}
}

func TestLapsCountFromStartDist(t *testing.T) {
	g := newRig(t)
	g.drive(0, 45_000, always(`"start_dist":2.5,"laps":1`), steady("a", 30_000, -74_000))
	assert.Equal(t, []int{31_000}, g.lapTimes("a"))
	assert.Equal(t, 3.5, *g.row("a").Dist)
}

func TestStandingOrReversingNeverRewritesHistory(t *testing.T) {
	g := newRig(t)
	follower := steady("b", 30_000, 9000)
	g.drive(0, 10_000, a, follower)
	g.drive(10_100, 12_000, always(a(10_000)), follower)
	g.drive(12_100, 14_000, func(ms float64) string { return a(22_000 - ms) }, follower)
	g.drive(14_100, 19_000, steady("a", 30_000, 6000), follower)
	assert.Equal(t, [2]int{9000, 9000}, g.gaps("b"), "against the first arrival")
	g.drive(19_100, 19_100, steady("a", 30_000, 6000), follower)
	assert.Equal(t, [2]int{3000, 3000}, g.gaps("b"), "beyond it, against the departure")
}

func TestHistoryStartsWhenAnyoneReachesTheLine(t *testing.T) {
	g := newRig(t)
	first, second := steady("z", 30_000, 3000), steady("a", 30_000, 3500)
	g.drive(0, 3400, second, first)
	assert.Equal(t, [2]int{absent, absent}, g.gaps("a"))
	g.drive(3500, 3500, second, first)
	assert.Equal(t, [2]int{500, 500}, g.gaps("a"))
}

func TestAWrapGlitchIsReadAsContinuous(t *testing.T) {
	for name, glitch := range map[string]struct{ from, to, by float64 }{
		"counter first":  {29_800, 29_900, 1},
		"fraction first": {30_000, 30_200, -1},
	} {
		t.Run(name, func(t *testing.T) {
			g := newRig(t)
			for ms := 0.0; ms <= 35_000; ms += 100 {
				dist := ms / 30_000
				if ms >= glitch.from && ms <= glitch.to {
					dist += glitch.by
				}
				g.at(ms, car("a", dist), b(ms))
				assert.InDelta(t, ms/30_000, *g.row("a").Dist, 0.001)
			}
			assert.EqualValues(t, 30_000, g.row("a").BestLapMs)
			assert.Equal(t, [2]int{2000, 2000}, g.gaps("b"))
		})
	}
}

func TestAWholeLapStepThatLastsIsReal(t *testing.T) {
	g := newRig(t)
	g.drive(0, 29_900, a)
	g.drive(30_000, 32_000, steady("a", 30_000, -30_000))
	assert.Equal(t, 1.067, *g.row("a").Dist)
	g.drive(32_100, 32_100, steady("a", 30_000, -30_000))
	assert.Equal(t, 2.07, *g.row("a").Dist)
}

func TestATowSetsNoTimes(t *testing.T) {
	g := newRig(t)
	towed := steady("b", 30_000, -7000)
	g.drive(0, 8000, a, b)
	g.drive(8100, 8100, a, towed)
	assert.Equal(t, "a b", g.order())
	g.drive(8200, 24_000, a, towed)
	assert.Equal(t, "b a", g.order())
	assert.Equal(t, []int{absent, absent, 10_000}, g.splits("b"))
	assert.Zero(t, g.row("b").BestLapMs)
	g.drive(24_100, 54_000, a, towed)
	assert.EqualValues(t, 30_000, g.row("b").BestLapMs)
}

func TestAQuarterLapStepIsATowOnlyWhenSudden(t *testing.T) {
	for _, c := range []struct {
		dist, ms float64
		timed    bool
	}{{0.45, 100, true}, {0.451, 499, false}, {0.451, 500, true}} {
		g := newRig(t)
		g.drive(0, 6000, a)
		g.at(6000+c.ms, car("a", c.dist))
		g.at(7000, car("a", 0.46))
		assert.Equal(t, c.timed, g.splits("a")[0] != absent, "%+v", c)
	}
}

func TestOneRacerFallingBackLosesOnlyItsOwn(t *testing.T) {
	g := newRig(t)
	c, reset := steady("c", 30_000, 14_000), steady("a", 30_000, 12_000)
	g.drive(0, 25_000, a, b, c)
	g.drive(25_100, 45_000, reset, b, c)
	assert.Equal(t, "b a c", g.order())
	assert.Equal(t, [2]int{12_000, 2000}, g.gaps("c"))
	fallen := g.row("a")
	assert.EqualValues(t, 42_000, fallen.LastLapMs)
	assert.Zero(t, fallen.BestLapMs)
	assert.EqualValues(t, 32_000, g.row("b").BestLapMs)
}

func TestAGateOnlyRacerHoldsItsGapBetweenGates(t *testing.T) {
	g := newRig(t)
	g.at(0, `"gates":[0.25,1]`, who("a"), who("b"))
	g.at(10_000, gate("a", 1, 1, 10_000))
	g.at(11_500, gate("b", 1, 1, 11_500))
	g.at(40_000, gate("a", 1, 2, 40_000))
	row := g.row("b")
	assert.Equal(t, [2]int{1500, 1500}, g.gaps("b"))
	assert.Equal(t, 0.25, *row.Dist)
	assert.False(t, row.Stale)
	g.at(43_000, gate("b", 1, 2, 43_000))
	assert.Equal(t, [2]int{3000, 3000}, g.gaps("b"))
}

func TestASilentRacerGoesStaleAndComesBack(t *testing.T) {
	g := newRig(t)
	c := steady("c", 30_000, 20_000)
	g.drive(0, 35_000, a, b, c)
	g.drive(35_100, 39_900, a, c)
	assert.False(t, g.row("b").Stale)
	g.drive(40_000, 40_000, a, c)
	assert.True(t, g.row("b").Stale)
	assert.Equal(t, 2, g.row("b").Lap)
	assert.Equal(t, [2]int{absent, absent}, g.gaps("b"))
	assert.Equal(t, [2]int{20_000, absent}, g.gaps("c"))
	g.drive(40_100, 41_000, a, b, c)
	assert.False(t, g.row("b").Stale)
	assert.Equal(t, [2]int{20_000, 18_000}, g.gaps("c"))
}

func TestANonFiniteDistanceIsNoSample(t *testing.T) {
	g := newRig(t)
	g.drive(0, 5000, a, b)
	g.at(5100, who("a", `"dist":NaN`, `"name":"Ann"`), b(5100))
	assert.Equal(t, 0.167, *g.row("a").Dist)
	assert.Equal(t, "Ann", g.row("a").Name)
	assert.Empty(t, g.causes)
}

func TestDistanceIsNeverMinusZero(t *testing.T) {
	g := newRig(t)
	g.at(0, car("a", -0.0001, `"x":-0.001,"y":1e308`))
	assert.False(t, math.Signbit(*g.row("a").Dist))
	assert.False(t, math.Signbit(*g.row("a").X))
	assert.Equal(t, 1e308, *g.row("a").Y)
}
