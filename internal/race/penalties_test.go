package race_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/state"
)

func penalised(total any) mover { return steady("a", 30_000, 0, fmt.Sprintf(`"penalty_ms":%v`, total)) }

func TestAChargeIsInTheSplitTheLapAndTheFinishOnce(t *testing.T) {
	g := newRig(t)
	g.drive(0, 14_900, always(`"laps":2`), penalised(0), b)
	g.drive(15_000, 25_000, penalised(5000), b)
	row := g.row("a")
	assert.Equal(t, &state.Penalty{Count: 1, TotalMs: 5000, InLapMs: 5000}, row.Penalty)
	assert.Equal(t, []int{30_000, 30_000}, []int{val(row.Timing.LapMs), val(row.Timing.RaceMs)})
	assert.Equal(t, [2]int{2000, 2000}, g.gaps("b"), "live gaps are on the road")

	g.drive(25_100, 31_000, penalised(5000), b)
	assert.Equal(t, []int{10_000, 15_000, 10_000}, g.splits("a"))
	assert.Equal(t, &state.Penalty{Count: 1, TotalMs: 5000, InLastLapMs: 5000}, g.row("a").Penalty)

	g.drive(31_100, 63_000, penalised(5000), b)
	assert.Equal(t, []int{35_000, 30_000}, g.lapTimes("a"))
	assert.Equal(t, 65_000, val(g.row("a").FinishMs))
	assert.Equal(t, "b a", g.order())
	assert.Equal(t, []state.Event{{TMs: 15_000, ID: "a", Lap: 1, Ms: 5000}}, g.events("penalty"))
}

func TestAChargeAtTheInstantOfAGateFallsAfterIt(t *testing.T) {
	g := newRig(t)
	g.drive(0, 29_900, a)
	g.drive(30_000, 40_000, penalised(5000))
	assert.Equal(t, []int{30_000}, g.lapTimes("a"))
	assert.Equal(t, 15_000, g.splits("a")[0])
}

func TestOnlyARiseAboveTheHighestTotalIsCharged(t *testing.T) {
	g := newRig(t)
	for i, total := range []any{0, 5000, 0, "NaN", "null", -1, `"soon"`, 5000, 7000} {
		g.drive(float64(i)*1000, float64(i)*1000+900, penalised(total))
	}
	assert.Equal(t, &state.Penalty{Count: 2, TotalMs: 7000, InLapMs: 7000}, g.row("a").Penalty)
}

func TestARiseBeforeGoOrInAPauseIsNeverCharged(t *testing.T) {
	g := newRig(t)
	g.drive(-500, 2000, penalised(1000))
	g.at(2000, `"phase":"paused"`, penalised(3000)(2000))
	g.drive(2100, 3000, penalised(3000))
	assert.Nil(t, g.row("a").Penalty)
	g.drive(3100, 4000, penalised(3500))
	assert.Equal(t, &state.Penalty{Count: 1, TotalMs: 500, InLapMs: 500}, g.row("a").Penalty)
}

func TestAParkedCarIsChargedInAStrayPausedFrame(t *testing.T) {
	g, moving := newRig(t), steady("b", 100_000, 0)
	parked := func(total int) mover { return always(car("a", 0.001, fmt.Sprintf(`"penalty_ms":%d`, total))) }
	g.drive(0, 1900, parked(0), moving)
	g.at(2000, `"phase":"paused"`, parked(3000)(2000), moving(2000))
	g.drive(2100, 3000, parked(3000), moving)
	assert.Equal(t, &state.Penalty{Count: 1, TotalMs: 3000, InLapMs: 3000}, g.row("a").Penalty)
}

func TestTheGamesOwnCountIsUsed(t *testing.T) {
	g := newRig(t)
	g.drive(0, 1000, a)
	g.at(1100, who("a", `"penalty_ms":10000,"penalty_count":2`))
	assert.Equal(t, 2, g.row("a").Penalty.Count)
}

func TestAClockThatJumpsByThePenaltyIsWarnedOf(t *testing.T) {
	g := newRig(t)
	g.drive(0, 2000, a)
	g.at(7100, car("a", 0.07, `"penalty_ms":5000`))
	assert.Equal(t, []frame.Cause{frame.ClockJump}, g.causes)
}

func TestAPenaltyAfterQualifyingHasEndedIsNotShownOnTheNextLap(t *testing.T) {
	g := newRig(t)
	g.drive(0, 9900, always(`"kind":"qualifying","gates":1`), always(who("a")))
	g.at(10_000, who("a", `"gate":{"n":1,"lap":1}`))
	g.drive(10_100, 14_900, always(who("a")))
	g.at(15_000, `"phase":"finished"`, who("a", `"gate":{"n":1,"lap":2,"t_ms":15400}`, `"penalty_ms":3000`))
	assert.Nil(t, g.row("a").Penalty)
}

func TestALapReportedBeforeAnUntimedLineHasNoNegativePenalty(t *testing.T) {
	g := newRig(t)
	g.at(20_000, `"gates":2`, car("a", 0.97))
	g.at(20_100, car("a", 0.97, `"penalty_ms":2000`))
	g.at(20_200, car("a", 1.5))
	g.drive(20_300, 20_500, always(car("a", 1.5)))
	g.at(20_600, car("a", 1.5, `"gate":{"n":2,"lap":2,"t_ms":20050}`))
	assert.Zero(t, g.row("a").Penalty.InLastLapMs)
}
