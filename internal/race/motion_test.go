package race_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/internal/state"
)

const (
	gripping = `"speed_mps":30,"lat_mps":0,"yaw_rad_s":0,"throttle":0.9,"steer":0.1,"brake":false`
	sliding  = `"speed_mps":30,"lat_mps":15,"yaw_rad_s":2,"throttle":0.9,"steer":0.1,"brake":false`
	reply    = `"reply":true`
)

func forward(mps float64) string { return fmt.Sprintf(`"fwd_mps":%v`, mps) }

func TestALaunchNeedsACountdownAndNoBreakBeforeItsCapture(t *testing.T) {
	for name, c := range map[string]struct {
		from      float64
		meanwhile func(*rig)
		want      state.Launch
	}{
		"undisturbed":  {-100, func(*rig) {}, state.Launch{State: "captured", Ms: ms(3050), Interpolated: true}},
		"no countdown": {0, func(*rig) {}, state.Launch{State: "invalid"}},
		"a pause":      {-100, func(g *rig) { g.at(3000, `"phase":"paused"`) }, state.Launch{State: "captured", Ms: ms(3100)}},
		"a recovery":   {-100, func(g *rig) { g.at(3000, who("a", `"recoveries":1`)) }, state.Launch{State: "invalid"}},
		"a rewind":     {-100, func(g *rig) { g.drive(1500, 3000, always(car("a", 0, forward(0)))) }, state.Launch{State: "invalid"}},
	} {
		t.Run(name, func(t *testing.T) {
			g := newRig(t)
			g.drive(c.from, 3000, always(car("a", 0, forward(0))), always(car("silent", 0)))
			c.meanwhile(g)
			g.at(3100, car("a", 0, forward(10/3.6)))
			assert.Equal(t, &c.want, g.row("a").Launch)
			assert.Nil(t, g.row("silent").Launch)
		})
	}
}

func TestTheGuardAnswersForRacingCarsThatSendItsInputs(t *testing.T) {
	g := newRig(t)
	g.at(-100, reply, car("a", 0, gripping))
	assert.JSONEq(t, `{"t_ms":-100,"racers":[]}`, g.answer)
	g.at(0.5, reply, car("a", 0, sliding), car("b", 0, `"speed_mps":30`))
	assert.JSONEq(t, `{"t_ms":0.5,"racers":[{"id":"a","state":"cut","limit":0,"throttle":0,"steer":0.1,"brake":0}]}`, g.answer)
	assert.Nil(t, g.row("b").Guard)
	g.at(50, reply, who("a", `"name":"Ann"`))
	assert.JSONEq(t, `{"t_ms":50,"racers":[]}`, g.answer)
	g.at(100, car("a", 0, gripping))
	assert.Empty(t, g.answer, "it was not asked for")
	assert.Equal(t, "hold", g.row("a").Guard.State)
	g.at(100, reply, `"phase":"paused"`, car("a", 0, sliding))
	assert.JSONEq(t, `{"t_ms":100,"racers":[]}`, g.answer)
}

func TestLateAndDuplicateFramesGetNoAnswer(t *testing.T) {
	g := newRig(t)
	g.at(500, reply, car("a", 0, gripping))
	g.at(500, reply, car("a", 0, gripping))
	assert.Empty(t, g.answer)
	g.at(400, reply, car("b", 0, gripping))
	assert.Empty(t, g.answer)
}

func TestAnAnswerIsAtMostThreeTimesItsRequest(t *testing.T) {
	g := newRig(t)
	parts := []string{reply}
	for i := range 100 {
		parts = append(parts, fmt.Sprintf(`{"id":%d,"lat_mps":0}`, i))
	}
	g.at(0, parts...)
	assert.LessOrEqual(t, len(g.answer), 3*len(text(0, parts...)))
	assert.InDelta(t, 90, strings.Count(g.answer, "fault"), 9)
}

func TestBreaksClearTheHoldAndExcuseTheFrameTime(t *testing.T) {
	for name, c := range map[string]struct {
		meanwhile func(*rig)
		next      float64
		want      string
	}{
		"no break":       {func(*rig) {}, 5100, "hold"},
		"a long frame":   {func(*rig) {}, 5300, "fault"},
		"a pause":        {func(g *rig) { g.at(5000, `"phase":"paused"`) }, 5100, "clear"},
		"a longer pause": {func(g *rig) { g.at(5000, `"phase":"paused"`) }, 5900, "clear"},
		"a recovery":     {func(g *rig) { g.at(5050, who("a", `"recoveries":1`)) }, 5100, "clear"},
		"a rewind":       {func(g *rig) { g.at(3000) }, 3100, "clear"},
	} {
		t.Run(name, func(t *testing.T) {
			g := newRig(t)
			g.drive(0, 5000, steady("a", 30_000, 0, sliding))
			c.meanwhile(g)
			g.at(c.next, steady("a", 30_000, 0, gripping)(c.next))
			assert.Equal(t, c.want, g.row("a").Guard.State)
		})
	}
}

func TestADriverIsAnsweredEvenWhileItsRewindIsHeld(t *testing.T) {
	g := newRig(t)
	g.drive(0, 5000, steady("a", 30_000, 0, sliding))
	g.at(2000, reply, car("a", 0.06, gripping))
	assert.Contains(t, g.answer, `"state":"clear"`)
}

func TestTheGuardStopsAtTheFinish(t *testing.T) {
	g := newRig(t)
	g.drive(0, 30_100, always(reply+`,"laps":1`), steady("a", 30_000, 0, sliding))
	assert.JSONEq(t, `{"t_ms":30100,"racers":[]}`, g.answer)
	assert.Nil(t, g.row("a").Guard)
}

// placed moves along the x axis, from a position at a speed.
func placed(id string, x, mps float64, fields ...string) mover {
	return func(clock float64) string {
		return who(id, append([]string{fmt.Sprintf(`"x":%v,"y":0`, x+mps*clock/1000)}, fields...)...)
	}
}

func TestTheRivalIsTheNearestUntilAnotherIsAFifthNearer(t *testing.T) {
	g := newRig(t)
	field := []mover{placed("a", 0, 0), placed("b", 50, 0), placed("c", -60, 10), placed("out", 1, 0, `"status":"retired"`), placed("far", 151, 0)}
	g.drive(0, 1900, field...)
	assert.Equal(t, &state.Rival{ID: "b", DistM: 50}, g.row("a").Rival)
	assert.Nil(t, g.row("far").Rival)
	g.drive(2000, 2300, field...)
	assert.Equal(t, &state.Rival{ID: "c", DistM: 37}, g.row("a").Rival, "a change of rival starts the trend again")
	g.drive(2400, 4500, field...)
	assert.Equal(t, &state.Rival{ID: "c", DistM: 15, Near: true, Trend: "closing", RateMps: 10}, g.row("a").Rival)
}

func TestANamedRivalIsWatchedWhileInRange(t *testing.T) {
	g := newRig(t)
	field := []mover{placed("a", 0, 0, `"rival":"c"`), placed("b", 5, 0), placed("c", 90, 10)}
	g.drive(0, 1000, field...)
	assert.Equal(t, &state.Rival{ID: "c", DistM: 100, Trend: "separating", RateMps: 10}, g.row("a").Rival)
	g.drive(1100, 1100, field...)
	assert.Nil(t, g.row("a").Rival)
}

func TestBreaksDropTheRivalsTrend(t *testing.T) {
	me, other := placed("a", 0, 0), placed("b", 90, -5)
	for name, meanwhile := range map[string]func(*rig){
		"a pause":            func(g *rig) { g.at(3000, `"phase":"paused"`) },
		"the other recovers": func(g *rig) { g.at(3000, who("b", `"recoveries":1`)) },
		"it is airborne":     func(g *rig) { g.at(3050, me(3050), placed("b", 90, -5, `"grounded":false`)(3050)) },
		"no physics":         func(g *rig) { g.at(3050, placed("a", 0, 0, `"physics_ready":false`)(3050), other(3050)) },
		"no position":        func(g *rig) { g.at(3050, me(3050), who("b", `"x":NaN,"y":0`)) },
		"a rewind":           func(g *rig) { g.drive(3100, 5000, me, other) },
	} {
		t.Run(name, func(t *testing.T) {
			g := newRig(t)
			g.drive(0, 3000, me, other)
			require.Equal(t, "closing", g.row("a").Rival.Trend)
			meanwhile(g)
			g.drive(3100, 3400, me, other)
			assert.Empty(t, g.row("a").Rival.Trend)
			g.drive(3500, 3500, me, other)
			assert.Equal(t, "closing", g.row("a").Rival.Trend)
		})
	}
}

func TestThereIsNoRivalInTimeAttack(t *testing.T) {
	g := newRig(t)
	g.drive(0, 1000, always(`"kind":"time_attack"`), placed("a", 0, 0), placed("b", 5, 0))
	assert.Nil(t, g.row("a").Rival)
}

func TestRivalsMayBeSentInSeparateDatagramsOrAtTheirOwnInstants(t *testing.T) {
	for _, offset := range []float64{0, 40} {
		g := newRig(t)
		for clock := 0.0; clock <= 1000; clock += 100 {
			g.at(clock, placed("a", 0, 60)(clock))
			g.at(clock+offset, placed("b", 30, 55)(clock+offset))
		}
		assert.Equal(t, &state.Rival{ID: "b", DistM: 25, Trend: "closing", RateMps: 5}, g.row("a").Rival)
	}
}

func TestPoliciesAgreeAtAnySampleRate(t *testing.T) {
	const slideEnds, closingBegins = 5000, 7000
	for _, hz := range []float64{5, 30, 60, 144} {
		g, step := newRig(t), 1000/hz
		var cleared, confirmed float64
		for n := -3.0; n*step < 9000; n++ {
			clock, physics := n*step, gripping
			if clock > 4000 && clock <= slideEnds {
				physics = sliding
			}
			// From rest at 0.3 s, at 4 m/s².
			g.at(clock, who("a", physics, forward(math.Max(0, 4*(clock-300)/1000)), `"x":0,"y":0`),
				who("b", fmt.Sprintf(`"x":%v,"y":0`, 50-5*math.Max(0, clock-closingBegins)/1000)))
			if row := g.row("a"); cleared == 0 && clock > slideEnds && row.Guard.State == "clear" {
				cleared = clock
			} else if confirmed == 0 && row.Rival != nil && row.Rival.Trend != "" {
				confirmed = clock
			}
		}
		assert.InDelta(t, 300+5/3.6/4*1000, val(g.row("a").Launch.Ms), 1, "%v Hz", hz)
		assert.InDelta(t, slideEnds+160, cleared, step, "%v Hz", hz)
		assert.InDelta(t, closingBegins+400, confirmed, step, "%v Hz", hz)
	}
}
