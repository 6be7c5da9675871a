package race_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/racefeedd/racefeedd/internal/state"
)

func TestALapLongerThanTheRaceHasRunIsTimedFromGoInstead(t *testing.T) {
	g := newRig(t)
	g.at(0, `"gates":1`, who("a"), who("b"))
	g.at(40_000, who("a", `"gate":{"lap":1,"n":1,"t_ms":40000,"lap_ms":580000,"sector_ms":580000}`))
	g.at(41_000, who("b", `"penalty_ms":5000`))
	g.at(42_000, who("b", `"gate":{"lap":1,"n":1,"t_ms":42000,"lap_ms":47003}`))
	assert.Equal(t, []int{40_000}, g.lapTimes("a"))
	assert.Equal(t, []int{40_000}, g.splits("a"))
	assert.Equal(t, []int{47_003}, g.lapTimes("b"), "a lap time has its penalties in it")
}

func TestADistanceThatNeverMovesIsLeftOutAndTheGatesCarryOn(t *testing.T) {
	g := newRig(t)
	stuck := func(id string, lapMs float64) mover {
		return func(ms float64) string {
			if lap := int(ms / lapMs); lap > 0 {
				return gate(id, lap, 1, float64(lap)*lapMs, `"dist":0`)
			}
			return car(id, 0)
		}
	}
	g.drive(0, 30_000, always(`"gates":1`), stuck("b", 42_000), stuck("a", 40_000))
	assert.True(t, g.state().Race.Unordered)
	assert.Equal(t, [2]int{absent, absent}, g.gaps("a"))
	g.drive(30_100, 90_000, stuck("b", 42_000), stuck("a", 40_000))
	assert.Equal(t, "a b", g.order())
	assert.Equal(t, [2]int{4000, 4000}, g.gaps("b"))
	assert.Equal(t, []int{42_000, 42_000}, g.lapTimes("b"))
}

func TestAResultWithoutAFinishTimeInventsNone(t *testing.T) {
	t.Run("of racers who were never seen on the track", func(t *testing.T) {
		g := newRig(t)
		g.at(0, who("a"), who("b"))
		g.at(90_000, who("a", `"status":"finished","result":{"pos":2}`), who("b", `"status":"finished","result":{"pos":1,"laps_completed":3}`))
		assert.Equal(t, "b a", g.order())
		assert.Equal(t, []int{absent, absent, absent}, []int{val(g.result("a").FinishMs), val(g.result("b").FinishMs), val(g.result("a").GapMs)})
	})
	t.Run("with more laps than were seen", func(t *testing.T) {
		g := newRig(t)
		g.drive(0, 70_000, a, b)
		g.at(70_100, who("a", `"status":"finished","result":{"pos":1,"laps_completed":5}`), who("b", `"status":"finished","result":{"pos":2,"laps_completed":2}`))
		assert.Equal(t, []int{absent, 62_000}, []int{val(g.result("a").FinishMs), val(g.result("b").FinishMs)})
		assert.Nil(t, g.row("a").Timing.RaceMs)
	})
}

func TestAFewMillisecondsOfPenaltyCountButAreNoNews(t *testing.T) {
	g := newRig(t)
	g.at(0, car("a", 0))
	for i, ms := range []int{17, 31, 36, 536} {
		g.at(float64(i+1)*100, car("a", 0.01, fmt.Sprintf(`"finish_penalty_ms":%d,"penalty_ms":%[1]d`, ms)))
	}
	assert.Equal(t, []state.Event{{TMs: 400, ID: "a", Lap: 1, Ms: 500}, {TMs: 400, ID: "a", Lap: 1, Ms: 500, AtFinish: true}}, g.events(state.EventPenalty))
	assert.Equal(t, []int64{536, 536}, []int64{g.row("a").Penalty.AtFinishMs, g.row("a").Penalty.TotalMs})
}

func TestEveryoneHasFinishedAQualifyingThatIsOver(t *testing.T) {
	for name, end := range map[string]func(*rig){
		"by the game's word":         func(g *rig) { g.at(70_100, `"phase":"finished"`) },
		"and the game sends no more": func(g *rig) { g.Close() },
	} {
		g := newRig(t)
		g.drive(0, 70_000, always(`"kind":"qualifying","duration_ms":60000`), a, b, always(who("c", `"status":"disqualified"`)))
		assert.Equal(t, "running", g.result("a").Status, name)
		end(g)
		assert.Equal(t, []string{"finished", "finished", "disqualified"}, []string{g.result("a").Status, g.row("b").Status, g.row("c").Status}, name)
	}
}
