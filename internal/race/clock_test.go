package race_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/state"
)

// Two cars that lap in 30 s, two seconds apart.
var a, b = steady("a", 30_000, 0), steady("b", 30_000, 2000)

func seq(n int) string { return fmt.Sprintf(`"seq":%d`, n) }

func TestAFeedWaitsUntilAGameSends(t *testing.T) {
	m := newRig(t).state()
	assert.Equal(t, state.Race{Phase: "waiting"}, m.Race)
	assert.Equal(t, []state.Row{}, m.Standings)
	assert.False(t, m.Live)
}

func TestPhaseFollowsTheClockUnlessSent(t *testing.T) {
	g := newRig(t)
	for _, step := range []struct {
		ms         float64
		sent, want string
	}{
		{-1, "", "countdown"}, {0, "", "running"}, {100, `"phase":"paused"`, "paused"},
		{200, "", "running"}, {300, `"phase":"finished"`, "finished"},
	} {
		g.at(step.ms, step.sent, a(step.ms))
		assert.Equal(t, step.want, g.state().Race.Phase)
	}
}

func TestNetworkJitterChangesNoFigure(t *testing.T) {
	smooth, jittery := newRig(t), newRig(t)
	for i := range 400 {
		ms := float64(i) * 100
		smooth.at(ms, a(ms), b(ms))
		jittery.wait(float64(i * 7919 % 400))
		jittery.send(text(ms, a(ms), b(ms)))
	}
	assert.Equal(t, smooth.state().Standings, jittery.state().Standings)
}

func TestAPauseGrowsNothing(t *testing.T) {
	for name, resumeStep := range map[string]float64{"short step out": 0, "long step out": 5000} {
		t.Run(name, func(t *testing.T) {
			g := newRig(t)
			g.drive(0, 10_000, a, b)
			g.drive(10_000, 17_000, always(`"phase":"paused"`), always(a(10_000)), always(b(10_000)))
			assert.Equal(t, 10_000, g.raceClock())
			lost := 7000 + resumeStep
			g.drive(10_000+lost, 33_000+lost, steady("a", 30_000, lost), steady("b", 30_000, 2000+lost))
			assert.Equal(t, 33_000, g.raceClock())
			assert.Equal(t, [2]int{2000, 2000}, g.gaps("b"))
			assert.Equal(t, []int{30_000}, g.lapTimes("a"))
		})
	}
}

func TestAPauseIsTakenOffReportedGateTimes(t *testing.T) {
	g := newRig(t)
	g.at(0, `"gates":2`, who("a"))
	g.at(10_000, gate("a", 1, 1, 10_000))
	g.at(12_000, `"phase":"paused"`)
	g.at(20_000, `"phase":"paused"`, gate("a", 1, 1, 10_000))
	// Without dist, the long step out of the pause may have been driven.
	g.at(29_000, gate("a", 1, 2, 29_000))
	assert.Equal(t, []int{10_000, 11_000}, g.splits("a"))
}

func TestSilenceEndsNothing(t *testing.T) {
	g := newRig(t)
	g.drive(0, 5000, a, b)
	before := g.state().Standings
	g.wait(1999)
	assert.True(t, g.state().Live)
	g.wait(1)
	assert.False(t, g.state().Live)
	g.wait(3_600_000)
	assert.Equal(t, before, g.state().Standings)
	g.drive(5100, 6000, a, b)
	assert.True(t, g.state().Live)
	assert.Equal(t, 1, g.Run())
	assert.Equal(t, [2]int{2000, 2000}, g.gaps("b"))
}

func TestAnInstantMayBeSplitOverDatagrams(t *testing.T) {
	whole, split := newRig(t), newRig(t)
	whole.drive(0, 40_000, a, b)
	for ms := 0.0; ms <= 40_000; ms += 100 {
		split.at(ms, a(ms))
		split.at(ms, b(ms))
	}
	assert.Equal(t, whole.state().Standings, split.state().Standings)
}

func TestOfTwoSamplesForOneInstantTheLaterWins(t *testing.T) {
	g := newRig(t)
	g.drive(0, 9800, a, b)
	g.at(9900, car("a", 0.4), b(9900))
	g.at(9900, a(9900))
	assert.Equal(t, []int{absent, absent, absent}, g.splits("a"))
	g.drive(10_000, 12_500, a, b)
	assert.Equal(t, []int{10_000, absent, absent}, g.splits("a"))
	assert.Equal(t, [2]int{2000, 2000}, g.gaps("b"))
}

func TestADuplicateIsOnlyASignOfLife(t *testing.T) {
	for name, frames := range map[string][2]string{
		"same bytes": {text(5100, a(5100)), text(5100, a(5100))},
		"same seq":   {text(5100, seq(9), a(5100)), text(5200, seq(9), car("a", 0.3))},
	} {
		t.Run(name, func(t *testing.T) {
			g := newRig(t)
			g.drive(0, 5000, a)
			g.send(frames[0])
			before := g.state()
			g.wait(999)
			g.send(frames[1])
			g.wait(1999)
			assert.Equal(t, []frame.Cause{frame.Duplicate}, g.causes)
			assert.True(t, g.state().Live)
			assert.Equal(t, before.Standings, g.state().Standings)
		})
	}
}

func TestALateFrameOnlyAddsWhatIsNewToItsRacers(t *testing.T) {
	for name, numbers := range map[string][2]string{"by clock": {}, "by seq": {seq(8), seq(7)}} {
		t.Run(name, func(t *testing.T) {
			g := newRig(t)
			g.drive(0, 5000, a, b)
			g.at(6000, numbers[0], a(6000))
			g.send(text(5100, numbers[1], car("a", 0.01), b(5100)))
			assert.Equal(t, []frame.Cause{frame.Late}, g.causes)
			assert.Equal(t, 6000, g.raceClock())
			assert.Equal(t, 0.2, *g.row("a").Dist)
			assert.Equal(t, 0.103, *g.row("b").Dist)
		})
	}
}

func TestALowerSeqIsARestartedGameWhenSomethingElseSaysSo(t *testing.T) {
	for name, restart := range map[string]func(*rig){
		"the clock rose":  func(g *rig) { g.at(5200, seq(1), car("c", 0)) },
		"race_id changed": func(g *rig) { g.at(5000, seq(1), `"race_id":2`, car("c", 0)) },
		"a silent second": func(g *rig) { g.wait(1000); g.send(text(5100, seq(1), car("c", 0))) },
		"ten in a row": func(g *rig) {
			for n := range 9 {
				g.at(5100, seq(n))
			}
			assert.Len(t, g.causes, 9)
			g.causes = nil
			g.at(5100, seq(9), car("c", 0))
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := newRig(t)
			g.at(5100, seq(500), `"race_id":1`, a(5100))
			restart(g)
			g.at(5300, seq(20), car("c", 0.01))
			assert.Empty(t, g.causes)
			assert.Equal(t, 0.01, *g.row("c").Dist)
		})
	}
}

func TestOneStrayClockChangesNothing(t *testing.T) {
	for name, stray := range map[string]string{
		"an hour ahead":        text(3_620_000, car("a", 120), `"track":"stray"`),
		"ten seconds back":     text(10_000, car("a", 0.1)),
		"back to the start":    text(0, car("a", 0), car("b", 0)),
		"ahead with a far seq": text(3_620_000, seq(1e9), car("a", 120)),
	} {
		t.Run(name, func(t *testing.T) {
			g, clean := newRig(t), newRig(t)
			numbered := func(ms float64) string { return seq(int(ms)) }
			g.drive(0, 20_000, numbered, a, b)
			before := g.state()
			g.send(stray)
			assert.Equal(t, before, g.state())
			g.drive(20_100, 40_000, numbered, a, b)
			clean.drive(0, 40_000, numbered, a, b)
			assert.Equal(t, clean.state(), g.state())
			assert.Equal(t, []frame.Cause{frame.Stray}, g.causes)
		})
	}
}

func TestALeapIsTakenOnceBorneOut(t *testing.T) {
	for name, bearOut := range map[string]func(*rig){
		"by the next frame":        func(g *rig) { g.send(text(100_000, b(100_000))) },
		"by a second of silence":   func(g *rig) { g.wait(1000) },
		"by the recording's close": func(g *rig) { g.Close() },
	} {
		t.Run(name, func(t *testing.T) {
			g := newRig(t)
			g.drive(0, 5000, a, b)
			g.send(text(100_000, a(100_000)))
			g.wait(999)
			assert.Equal(t, 5000, g.raceClock())
			bearOut(g)
			assert.Equal(t, 100_000, g.raceClock())
			assert.Empty(t, g.causes)
		})
	}
}

func TestALeapThatArrivalTimeExplainsIsTakenAtOnce(t *testing.T) {
	g := newRig(t)
	g.drive(0, 5000, a)
	g.wait(600_000)
	g.send(text(665_000, a(665_000)))
	assert.Equal(t, 665_000, g.raceClock())
}

func TestOneWildDistanceCannotEndTheRace(t *testing.T) {
	g := newRig(t)
	g.drive(0, 20_000, always(`"laps":3`), a, b)
	g.at(20_100, a(20_100), car("b", 90_000))
	g.drive(20_200, 35_000, a, b)
	assert.Equal(t, "running", g.state().Race.Phase)
	assert.Equal(t, "a b", g.order())
	assert.Equal(t, [2]int{2000, 2000}, g.gaps("b"))
	assert.Equal(t, 2, g.row("b").Lap)
	assert.Empty(t, g.events("overtake"))
}
