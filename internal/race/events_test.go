package race_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/racefeedd/racefeedd/internal/state"
)

func TestARaceTellsItsStoryInOrder(t *testing.T) {
	g := newRig(t)
	c := steady("c", 30_000, 5000)
	g.drive(-200, 5000, always(`"laps":1,"track_status":"green"`), a, b, c)
	g.drive(5100, 6000, always(`"track_status":"yellow"`), a, steady("b", 30_000, 2000, `"pit":true`), c)
	g.drive(6100, 33_000, a, steady("b", 30_000, 2000, `"pit":false`), always(who("c", `"status":"retired"`)))
	assert.Equal(t, []state.Event{
		{N: 1, Type: "race_start"},
		{N: 2, Type: "track_status", TMs: 5100, Status: "yellow"},
		{N: 3, Type: "pit_in", TMs: 5100, ID: "b"},
		{N: 4, Type: "pit_out", TMs: 6100, ID: "b"},
		{N: 5, Type: "retired", TMs: 6100, ID: "c"},
		{N: 6, Type: "lap", TMs: 30_000, ID: "a", Lap: 1, Ms: 30_000},
		{N: 7, Type: "fastest_lap", TMs: 30_000, ID: "a", Lap: 1, Ms: 30_000},
		{N: 8, Type: "finished", TMs: 30_000, ID: "a", Pos: 1, Ms: 30_000},
		{N: 9, Type: "lap", TMs: 32_000, ID: "b", Lap: 1, Ms: 32_000},
		{N: 10, Type: "finished", TMs: 32_000, ID: "b", Pos: 2, Ms: 32_000},
	}, g.Summary().Events())

	g.drive(-200, 0, a)
	assert.Equal(t, []state.Event{{N: 11, Type: "race_start"}}, g.Summary().Events(), "numbers go on rising in the next race")
}

func TestAnEventStaysInTheStateForThreeSeconds(t *testing.T) {
	g := newRig(t)
	g.drive(-100, 2900, a)
	assert.Len(t, g.state().Events, 1)
	g.wait(100)
	assert.Empty(t, g.state().Events)
}

func TestAChangeOfPlaceIsAnEventOnceItHasHeldForASecond(t *testing.T) {
	g := newRig(t)
	// It draws level at 10.05 s.
	faster := steady("b", 24_000, 2010)
	g.drive(0, 11_000, a, faster)
	assert.Equal(t, "b a", g.order())
	assert.Empty(t, g.events("overtake"))
	g.drive(11_100, 15_000, a, faster)
	assert.Equal(t, []state.Event{{TMs: 10_100, ID: "b", Passed: "a", Pos: 1}}, g.events("overtake"))
	assert.Equal(t, []state.Event{{TMs: 10_100, ID: "b", Passed: "a"}}, g.events("lead_change"))
}

func TestCarsSideBySideRaiseNoOvertakes(t *testing.T) {
	g := newRig(t)
	g.drive(0, 20_000, a, func(clock float64) string { return car("b", (clock-20*math.Cos(clock/250))/30_000) })
	assert.Empty(t, g.events("overtake"))
	assert.Empty(t, g.events("lead_change"))
}

func TestPassingACarInThePitsIsNoOvertake(t *testing.T) {
	g := newRig(t)
	g.drive(0, 5000, a, b)
	g.drive(5100, 9000, always(car("a", 0.17, `"pit":true`)), b)
	assert.Empty(t, g.events("overtake"))
	assert.Len(t, g.events("lead_change"), 1)
}

func TestASpinShorterThanATickRaisesOneEvent(t *testing.T) {
	g := newRig(t)
	for clock := 0; clock < 4000; clock += 10 {
		physics := gripping
		if clock == 1010 || clock == 1250 || clock == 3010 {
			physics = sliding
		}
		g.at(float64(clock), who("a", physics))
	}
	assert.Equal(t, []state.Event{{TMs: 1010, ID: "a", Lap: 1}, {TMs: 3010, ID: "a", Lap: 1}}, g.events("spin"))
}

func TestEventsAreBounded(t *testing.T) {
	g := newRig(t)
	for n := range 20_101 {
		g.at(float64(n), who("a", fmt.Sprintf(`"pit":%v`, n%2 == 1)))
	}
	assert.Len(t, g.Summary().Events(), 20_000)
	assert.EqualValues(t, 101, g.DroppedEvents())
	assert.Len(t, g.state().Events, 256)
	assert.EqualValues(t, 20_101, g.state().Events[255].N)
}

func TestAnIncidentHasItsRacersLapAndTheTimeOfDay(t *testing.T) {
	g := newRig(t)
	frame := func(ms int, phase string, dist float64, warnings int) state.Instant {
		g.wait(1000)
		g.send(fmt.Sprintf(`{"t_ms":%d,"laps":2,"phase":%q,"racers":[{"id":"a","dist":%v},{"id":"b","dist":%v,"warnings":%d}]}`,
			ms, phase, 1.2*dist, dist, warnings))
		return state.Instant(g.now.UnixMilli())
	}
	for s := range 9 {
		frame(1000*s, "running", float64(s)/10, 0)
	}
	behindTheLeader := frame(9000, "running", 0.9, 1)
	for s := 10; s < 70; s++ {
		frame(1000*s, "paused", 1, 1)
	}
	frame(70_000, "running", 1.1, 1)
	afterThePause := frame(71_000, "running", 1.2, 2)
	for s := 13; s <= 21; s++ {
		frame(59_000+1000*s, "running", float64(s)/10, 2)
	}
	afterTheFlag := frame(81_000, "running", 2.2, 3)

	var laps []int
	var times []state.Instant
	for _, e := range g.Summary().Events() {
		if e.Type == "warning" {
			laps, times = append(laps, e.Lap), append(times, e.At)
		} else {
			assert.Zero(t, e.At, "other events have no time of day")
		}
	}
	assert.Equal(t, []int{1, 2, 2}, laps)
	assert.Equal(t, []state.Instant{behindTheLeader, afterThePause, afterTheFlag}, times)
}

func TestInputWithoutRealDatesGivesNoTimeOfDay(t *testing.T) {
	g := newRig(t)
	g.now = time.Unix(0, 0)
	g.drive(0, 1000, steady("a", 30_000, 0, `"warnings":0`))
	g.drive(1100, 1200, steady("a", 30_000, 0, `"warnings":1`))
	assert.Equal(t, state.Event{N: 2, Type: "warning", TMs: 1100, ID: "a", Lap: 1}, g.Summary().Events()[1])
}

func TestAnIncidentMovesToTheNextLapIfTheLineIsReportedLate(t *testing.T) {
	g := newRig(t)
	g.send(`{"t_ms":0,"gates":1,"racers":[{"id":"a","warnings":0}]}`)
	g.wait(30_200)
	g.send(`{"t_ms":30200,"racers":[{"id":"a","warnings":1}]}`)
	g.wait(100)
	g.send(`{"t_ms":30250,"racers":[{"id":"a"}]}`)
	assert.Equal(t, 1, g.events("warning")[0].Lap)
	g.wait(100)
	g.send(`{"t_ms":30300,"racers":[{"id":"a","gate":{"lap":1,"n":1,"t_ms":30000}}]}`)
	assert.Equal(t, 2, g.events("warning")[0].Lap)
}

func TestALapThatEndedJustShortOfTheLineIsAnnouncedOnceThroughARewind(t *testing.T) {
	g := newRig(t)
	drive := func(fromMs, untilMs float64) {
		for ms := fromMs; ms <= untilMs; ms += 500 {
			status := map[bool]string{false: `"status":"running"`, true: `"status":"finished"`}[ms >= 20_000]
			g.at(ms, `"finish":"sender"`, car("a", min(ms, 20_000)/10_020, status), car("b", ms/40_000))
		}
	}
	drive(0, 30_000)
	drive(27_000, 45_000)
	var laps []string
	for _, e := range g.events(state.EventLap) {
		laps = append(laps, fmt.Sprint(e.ID, e.Lap))
	}
	assert.Equal(t, []string{"a1", "a2", "b1"}, laps)
}
