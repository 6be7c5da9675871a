package race_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/state"
)

func TestAFinishIsCorrectedWhenALaterFinisherTakesThePlace(t *testing.T) {
	g := newRig(t)
	g.drive(0, 35_000, always(`"laps":1`), steady("a", 30_000, 0, `"finish_penalty_ms":5000`), steady("b", 31_000, 0))
	assert.Equal(t, []state.Event{{TMs: 30_000, ID: "a", Pos: 2, Ms: 35_000}, {TMs: 31_000, ID: "b", Pos: 1, Ms: 31_000}}, g.events("finished"))
}

func TestPenaltyEventsAddUpToWhatIsLeftOfThePenalties(t *testing.T) {
	g := newRig(t)
	given := func() (ms []int64) {
		for _, e := range g.events("penalty") {
			ms = append(ms, e.Ms)
		}
		return ms
	}
	for i, total := range []int{0, 3000, 8000, 18_000, 15_000} {
		g.drive(float64(3000*i), float64(3000*i+2900), steady("a", 30_000, 0, fmt.Sprintf(`"finish_penalty_ms":%d`, total)))
	}
	assert.Equal(t, []int64{5000, 10_000}, given())
	g.drive(15_000, 15_000, steady("a", 30_000, 0, `"finish_penalty_ms":4000`))
	assert.Equal(t, []int64{4000}, given())
	g.drive(10_000, 10_100, a)
	assert.Equal(t, []int64{3000, 5000, 10_000}, given(), "a rewind undoes the withdrawal")
}

func TestLapEventsPushOutNoOthers(t *testing.T) {
	g := newRig(t)
	g.at(0, `"gates":1`)
	for lap := 1; lap <= limits.LapEvents+10; lap++ {
		g.at(float64(2000*lap), gate("a", lap, 1, float64(2000*lap)))
	}
	assert.Len(t, g.events("lap"), limits.LapEvents)
	assert.Len(t, g.events("race_start"), 1)
	assert.EqualValues(t, 10, g.DroppedEvents())
}

func TestEachClassHasItsOwnOvertakesLeadChangesAndFastestLaps(t *testing.T) {
	g := newRig(t)
	g.drive(0, 45_000, always(`"laps":1`), steady("p", 30_000, 0, `"class":"P"`),
		steady("x", 40_000, 0, `"class":"GT"`), steady("y", 36_000, 1055, `"class":"GT"`))
	assert.Equal(t, []state.Event{{TMs: 10_600, ID: "y", Passed: "x", Pos: 2, Class: "GT", ClassPos: 1}}, g.events("overtake"))
	assert.Equal(t, []state.Event{{TMs: 10_600, ID: "y", Passed: "x", Pos: 2, Class: "GT", ClassPos: 1, ClassOnly: true}}, g.events("lead_change"))
	assert.Equal(t, []state.Event{
		{TMs: 30_000, ID: "p", Lap: 1, Ms: 30_000, Class: "P", ClassPos: 1},
		{TMs: 37_055, ID: "y", Lap: 1, Ms: 37_055, Class: "GT", ClassPos: 1, ClassOnly: true},
	}, g.events("fastest_lap"))
	assert.Equal(t, 2945, val(g.result("x").ClassGapMs))
}

func TestResultsCountLapsDownWithinAClass(t *testing.T) {
	g := newRig(t)
	g.drive(0, 90_000, always(`"laps":6`), steady("p", 10_000, 0, `"class":"P"`),
		steady("x", 16_000, 0, `"class":"GT"`), steady("y", 40_000, 0, `"class":"GT"`))
	assert.Equal(t, [2]int{4, 2}, [2]int{g.result("y").LapsDown, g.result("y").ClassLapsDown})
	assert.Zero(t, g.result("x").ClassLapsDown)
}

func TestQualifyingAnnouncesNoStartAndNoLeaderWithoutATime(t *testing.T) {
	g := newRig(t)
	settings := always(`"kind":"qualifying"`)
	g.drive(-500, 5000, settings, steady("a", 30_000, 1000, `"pos":1`), steady("b", 28_000, 5000, `"pos":2`))
	g.drive(5100, 20_000, steady("a", 30_000, 1000, `"pos":2`), steady("b", 28_000, 5000, `"pos":1`))
	assert.Empty(t, g.Summary().Events())
	g.drive(20_100, 40_000, steady("a", 30_000, 1000, `"pos":null`), steady("b", 28_000, 5000, `"pos":null`))
	assert.Equal(t, []state.Event{{TMs: 33_000, ID: "b", Passed: "a"}}, g.events("lead_change"))
}

func TestWhileAFeedIsNotLiveMomentaryThingsAreLeftOut(t *testing.T) {
	g := newRig(t)
	g.drive(0, 1000, func(ms float64) string {
		return who("a", fmt.Sprintf(`"x":%v,"y":0,"speed_mps":50,"lat_mps":25,"yaw_rad_s":3`, ms/100))
	}, always(who("b", `"x":50,"y":0`)))
	require.Equal(t, "cut", g.row("a").Guard.State)
	require.Equal(t, "closing", g.row("a").Rival.Trend)
	g.wait(2000)
	assert.Nil(t, g.row("a").Guard)
	assert.Equal(t, &state.Rival{ID: "b", DistM: 40}, g.row("a").Rival)
}

func TestAControlOutOfRangeIsReportedOnceAndAFaultSaysWhy(t *testing.T) {
	g := newRig(t)
	g.drive(0, 1000, always(who("a", `"speed_mps":50,"lat_mps":0,"yaw_rad_s":0,"throttle":1.02`)))
	assert.Equal(t, 1.0, *g.row("a").Guard.Throttle)
	assert.Equal(t, []frame.Cause{frame.OutOfRange}, g.causes)
	g.at(1100, `"reply":true`, who("a", `"speed_mps":50,"lat_mps":0,"throttle":1`))
	assert.Equal(t, "yaw_rad_s is missing", g.row("a").Guard.Reason)
	assert.Contains(t, g.answer, `"reason":"yaw_rad_s is missing"`)
}

func TestWarningsCollisionsAndReasonsBecomeEvents(t *testing.T) {
	g := newRig(t)
	g.at(1000, who("a", `"warnings":1,"collisions":4`), who("b"))
	g.at(2000, who("a", `"warnings":2,"warning_reason":"track limits","collisions":5,"collided_with":"b"`))
	g.at(2100, who("b", `"collisions":1,"collided_with":"a","penalty_count":1,"penalty_reason":"drive-through"`))
	g.at(9000, who("b", `"collisions":2,"finish_penalty_ms":5000,"penalty_reason":"speeding"`))
	assert.Equal(t, []state.Event{{TMs: 2000, ID: "a", Lap: 1, Reason: "track limits"}}, g.events("warning"))
	assert.Equal(t, []state.Event{{TMs: 2000, ID: "a", Lap: 1, With: "b"}, {TMs: 9000, ID: "b", Lap: 1}}, g.events("collision"))
	assert.Equal(t, []state.Event{{TMs: 2100, ID: "b", Lap: 1, Reason: "drive-through"}, {TMs: 9000, ID: "b", Lap: 1, Ms: 5000, AtFinish: true, Reason: "speeding"}}, g.events("penalty"))
}

func TestTheSessionsNameWeatherAndEachCrewAreShownAsSent(t *testing.T) {
	g := newRig(t)
	g.at(0, `"name":"Q2","weather":{"sky":"rain","air_c":0,"rain_pct":80}`, who("a", `"driver":"Ada","tyre_laps":0,"run_state":"out_lap"`))
	g.at(100, who("a"))
	assert.Equal(t, "Q2", g.state().Race.Name)
	assert.Equal(t, &state.Weather{Sky: "rain", AirC: new(0.0), RainPct: new(80.0)}, g.state().Race.Weather)
	assert.Equal(t, []any{"Ada", new(0), "out_lap"}, []any{g.row("a").Driver, g.row("a").TyreLaps, g.row("a").RunState})
}
