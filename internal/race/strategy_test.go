package race_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/internal/state"
)

// stopper laps in lapMs and stands for a while just past the line that ends a
// lap. It is in the pit lane from 1 s before the line to 1 s after it drives on.
type stopper struct {
	id            string
	lapMs, lateMs float64
	lap           int
	standMs       float64
	// before and after are further fields, until it stands and from then on.
	before, after string
}

func (s stopper) at(ms float64) (dist float64, fields []string) {
	line := s.lateMs + float64(s.lap)*s.lapMs
	fields = []string{fmt.Sprintf(`"pit":%v`, s.lap > 0 && ms >= line-1000 && ms < line+s.standMs+1000)}
	if more := map[bool]string{true: s.before, false: s.after}[s.lap == 0 || ms < line+500]; more != "" {
		fields = append(fields, more)
	}
	return (ms - s.lateMs - min(max(ms-line-200, 0), s.standMs)) / s.lapMs, fields
}

func (s stopper) byDist(ms float64) string {
	dist, fields := s.at(ms)
	return car(s.id, dist, fields...)
}

// byGates reports each third of a lap in the first frame after it, with its exact time.
func (s stopper) byGates(ms float64) string {
	dist, fields := s.at(ms)
	thirds := int(math.Floor(3*dist + 1e-9))
	if thirds < 1 {
		return who(s.id, fields...)
	}
	at := s.lateMs + float64(thirds)*s.lapMs/3
	if s.lap > 0 && thirds > 3*s.lap {
		at += s.standMs
	}
	return gate(s.id, (thirds+2)/3, (thirds+2)%3+1, math.Round(at), fields...)
}

// eitherWay runs a test with senders of distance, and with senders of gates alone.
func eitherWay(t *testing.T, test func(t *testing.T, field func(...stopper) []mover)) {
	for name, way := range map[string]func(stopper, float64) string{"dist": stopper.byDist, "gates": stopper.byGates} {
		t.Run(name, func(t *testing.T) {
			test(t, func(stoppers ...stopper) (movers []mover) {
				for _, s := range stoppers {
					movers = append(movers, func(ms float64) string { return way(s, ms) })
				}
				return movers
			})
		})
	}
}

func (g *rig) forecast(id string) state.Forecast {
	if f := g.row(id).Forecast; f != nil {
		return *f
	}
	return state.Forecast{}
}

var swap = stopper{id: "a", lapMs: 30_000, lap: 2, standMs: 10_000, before: `"tyre":"soft","driver":"Ann"`, after: `"tyre":"hard","driver":"Bob"`}

func TestAStopEndsAStintAndRenamesNoEarlierLap(t *testing.T) {
	eitherWay(t, func(t *testing.T, field func(...stopper) []mover) {
		g, cars := newRig(t), field(swap, stopper{id: "b", lapMs: 30_000, lateMs: 3000})
		g.drive(0, 55_000, cars...)
		assert.Equal(t, new(1), g.row("a").TyreLaps)
		g.drive(55_100, 135_000, cars...)
		want := []state.Stint{{FromLap: 1, Laps: 2, Tyre: "soft", Driver: "Ann"}, {FromLap: 3, Laps: 2, Tyre: "hard", Driver: "Bob", PitMs: 12_000}}
		assert.Equal(t, want, g.row("a").Stints)
		assert.Equal(t, want, g.result("a").Stints)
		assert.Equal(t, []any{new(2), int64(12_000)}, []any{g.row("a").TyreLaps, g.row("a").LastPitMs})
		var marks []state.LapMarks
		for _, lap := range g.Summary().Laps().Racers[1].Laps[:4] {
			marks = append(marks, lap.LapMarks)
		}
		// The car stands after the line. Gates do not show that, so with them a visit is a stop from its start.
		seenToStand := strings.HasSuffix(t.Name(), "/dist")
		assert.Equal(t, []state.LapMarks{
			{Pos: 1, Tyre: "soft", Driver: "Ann"}, {Pos: 1, Tyre: "soft", Driver: "Ann", PitIn: true, PitStop: !seenToStand},
			{Pos: 2, Tyre: "hard", Driver: "Bob", PitStop: seenToStand, PitOut: true}, {Pos: 2, Tyre: "hard", Driver: "Bob"},
		}, marks)
	})
}

func TestAStrayCourseAtThePitEntryDoesNotMoveTheStint(t *testing.T) {
	const course = `"start_dist":0,"gates":3`
	for _, stray := range []string{`"start_dist":1`, `"start_dist":0.6`, `"gates":1`} {
		t.Run(stray, func(t *testing.T) {
			eitherWay(t, func(t *testing.T, field func(...stopper) []mover) {
				clean, strayed, car := newRig(t), newRig(t), field(swap)[0]
				clean.drive(0, 135_000, always(course), car)
				strayed.drive(0, 58_900, always(course), car)
				strayed.at(59_000, stray, car(59_000))
				strayed.drive(59_100, 135_000, always(course), car)
				assert.Equal(t, clean.result("a").Stints, strayed.result("a").Stints)
				assert.Equal(t, clean.Summary().Laps(), strayed.Summary().Laps())
			})
		})
	}
}

func TestAStraySettingDuringAStopDoesNotChangeItsLoss(t *testing.T) {
	settings := always(`"start_dist":0,"kind":"race"`)
	// The car is slow on its way to the start line, so that stretch is not its usual pace. It is in the lane from 41 s to 53 s.
	car := func(ms float64) string {
		return stopper{id: "a", lapMs: 30_000, lateMs: 12_000, lap: 1, standMs: 10_000}.byDist(max(ms, 6000+ms/2))
	}
	for _, stray := range []string{`"start_dist":1`, `"start_dist":-0.5`, `"kind":"practice"`} {
		for _, at := range []float64{41_000, 53_000, 60_000, 84_900, 85_000, 86_000, 86_100, 86_200} {
			g := newRig(t)
			g.drive(0, at-100, settings, car)
			g.at(at, stray, car(at))
			g.drive(at+100, 90_000, settings, car)
			assert.EqualValues(t, 10_000, g.state().Race.PitLossMs, "%s at %v ms", stray, at)
		}
	}
}

func TestAStopMeasuredInAStrayFrameCountsIfTheCarThenRetires(t *testing.T) {
	g, gates, stopping := newRig(t), always(`"gates":3`), stopper{id: "a", lapMs: 30_000, lap: 2, standMs: 10_000}.byDist
	g.drive(0, 73_900, gates, stopping)
	g.at(74_000, `"gates":2`, stopping(74_000))
	g.drive(74_100, 74_100, gates, stopping)
	g.drive(74_200, 75_000, gates, always(who("a", `"status":"retired"`)))
	assert.EqualValues(t, 10_000, g.state().Race.PitLossMs)
}

func TestTheGetawayIsNotTheUsualPaceForAStopJustAfterTheLine(t *testing.T) {
	g := newRig(t)
	// The car starts just past the line and takes 5 s longer over its first tenth of a lap. It stands for 10 s at 39.1 s.
	g.drive(0, 100_000, func(ms float64) string {
		dist := 0.01 + ms*0.09/7700
		if ms > 7700 {
			dist = (ms - 4700 - min(max(ms-39_100, 0), 10_000)) / 30_000
		}
		return car("a", dist, fmt.Sprintf(`"pit":%v`, ms >= 38_700 && ms < 50_000))
	})
	assert.EqualValues(t, 10_000, g.state().Race.PitLossMs)
}

func TestAStopIsNotMeasuredAcrossTheStartOrTheFinish(t *testing.T) {
	for name, cars := range map[string][]mover{
		"start": {func(ms float64) string {
			return car("a", (ms-min(max(ms-4000, 0), 1000))/30_000, fmt.Sprintf(`"pit":%v`, ms >= 3500 && ms < 5500))
		}},
		"finish": {always(`"laps":3`), stopper{id: "a", lapMs: 30_000, lap: 3, standMs: 2000}.byDist},
	} {
		g := newRig(t)
		g.drive(0, 110_000, cars...)
		assert.Zero(t, g.state().Race.PitLossMs, name)
	}
}

func TestARewindUndoesAStopAndItsLoss(t *testing.T) {
	g := newRig(t)
	g.drive(0, 130_000, swap.byDist)
	require.Len(t, g.row("a").Stints, 2)
	require.EqualValues(t, 10_000, g.state().Race.PitLossMs)
	g.wait(2000)
	g.drive(50_000, 95_000, stopper{id: "a", lapMs: 30_000}.byDist)
	assert.Equal(t, []state.Stint{{FromLap: 1, Laps: 3, Tyre: "soft", Driver: "Ann"}}, g.row("a").Stints)
	assert.Zero(t, g.state().Race.PitLossMs)
}

func TestWhatMakesAStint(t *testing.T) {
	for name, c := range map[string]struct {
		racer mover
		from  float64
		want  []state.Stint
		age   *int
	}{
		"a game that tells of no stops has none": {racer: steady("a", 30_000, 0)},
		"a change of tyre without the pit flag": {racer: func(ms float64) string {
			return car("a", ms/30_000, map[bool]string{true: `"tyre":"wet"`, false: `"tyre":"dry"`}[ms < 58_000])
		}, want: []state.Stint{{FromLap: 1, Laps: 2, Tyre: "wet"}, {FromLap: 3, Laps: 1, Tyre: "dry"}}, age: new(1)},
		"a visit that the game does not count as a stop": {
			racer: stopper{id: "a", lapMs: 30_000, lap: 1, before: `"stops":0`}.byDist, want: []state.Stint{{FromLap: 1, Laps: 3}},
		},
		"a late join does not know the tyres' age": {
			racer: steady("a", 30_000, 0, `"tyre":"soft"`), from: 40_000, want: []state.Stint{{FromLap: 2, Laps: 2, Tyre: "soft"}},
		},
		"the game's own age rules": {
			racer: steady("a", 30_000, 0, `"tyre":"soft","tyre_laps":9`), want: []state.Stint{{FromLap: 1, Laps: 3, Tyre: "soft"}}, age: new(9),
		},
		"a start from the pit lane is no stop": {
			racer: func(ms float64) string { return car("a", ms/30_000, fmt.Sprintf(`"pit":%v`, ms < 4000)) }, want: []state.Stint{{FromLap: 1, Laps: 3}},
		},
	} {
		g := newRig(t)
		g.drive(c.from, 100_000, c.racer)
		assert.Equal(t, c.want, g.row("a").Stints, name)
		assert.Equal(t, c.age, g.row("a").TyreLaps, name)
	}
}

func TestPitLossIsTheMedianOfGreenFlagStops(t *testing.T) {
	eitherWay(t, func(t *testing.T, field func(...stopper) []mover) {
		stop := func(id string, lap int, standMs float64) stopper {
			return stopper{id: id, lapMs: 30_000, lap: lap, standMs: standMs}
		}
		g, cars := newRig(t), field(stop("a", 1, 8000), stop("b", 3, 9000), stop("c", 3, 20_000), stop("d", 6, 1000))
		g.drive(0, 20_000, append(cars, always(`"pit_loss_ms":25000`))...)
		assert.EqualValues(t, 25_000, g.state().Race.PitLossMs, "the sender's")
		g.PitLoss = 22 * time.Second
		assert.EqualValues(t, 22_000, g.state().Race.PitLossMs, "the operator's")
		g.drive(20_100, 85_000, cars...)
		assert.EqualValues(t, 8000, g.state().Race.PitLossMs, "a stop on lap 1 is measured against lap 2")
		g.drive(85_100, 170_000, cars...)
		g.drive(170_100, 220_000, append(cars, always(`"track_status":"safety_car"`))...)
		assert.EqualValues(t, 9000, g.state().Race.PitLossMs)
		assert.Nil(t, g.forecast("b").Rejoin, "the track is not green")
	})
}

func TestRejoinIsBetweenTheCarsOnEitherSideOfTheLoss(t *testing.T) {
	eitherWay(t, func(t *testing.T, field func(...stopper) []mover) {
		at := func(id string, lateMs float64) stopper { return stopper{id: id, lapMs: 30_000, lateMs: lateMs} }
		g, cars := newRig(t), field(at("a", 0), at("b", 2000), at("c", 7000), at("d", 13_000))
		g.drive(0, 58_000, cars...)
		assert.Nil(t, g.forecast("a").Rejoin, "no loss is known")
		g.PitLoss = 10 * time.Second
		assert.Equal(t, &state.Rejoin{Pos: 3, Behind: "c", GapMs: new(int64(3000)), AheadOf: "d", MarginMs: new(int64(3000)), LossMs: 10_000}, g.forecast("a").Rejoin)
		assert.Equal(t, &state.Rejoin{Pos: 4, Behind: "c", GapMs: new(int64(16_000)), LossMs: 10_000}, g.forecast("d").Rejoin)
	})
}

func TestACarInTheLaneIsChargedTheRestOfItsStop(t *testing.T) {
	g := newRig(t)
	g.PitLoss = 10 * time.Second
	g.drive(0, 96_000, steady("a", 30_000, 0), stopper{id: "b", lapMs: 30_000, lateMs: 2000, lap: 3, standMs: 10_000}.byDist)
	assert.Equal(t, &state.Rejoin{Pos: 1, AheadOf: "b", MarginMs: new(int64(2000)), LossMs: 10_000}, g.forecast("a").Rejoin)
	assert.Nil(t, g.row("b").Forecast)
}

func TestEachClassHasItsOwnPitLoss(t *testing.T) {
	g := newRig(t)
	g.drive(0, 140_000, stopper{id: "a", lapMs: 30_000, lap: 3, standMs: 6000, before: `"class":"GT3"`}.byDist,
		stopper{id: "b", lapMs: 30_000, lap: 3, standMs: 14_000, before: `"class":"GT4"`}.byDist, steady("c", 30_000, 16_000, `"class":"GT4"`))
	assert.EqualValues(t, 10_000, g.state().Race.PitLossMs)
	assert.Equal(t, []int64{6000, 14_000}, []int64{g.forecast("a").Rejoin.LossMs, g.forecast("c").Rejoin.LossMs})
	assert.Equal(t, []int{1, 3, 2}, []int{g.forecast("a").Rejoin.Pos, g.forecast("b").Rejoin.Pos, g.forecast("b").Rejoin.ClassPos})
}

func TestCatchingNeedsThreeCleanLapsAndMustFallInsideTheRace(t *testing.T) {
	eitherWay(t, func(t *testing.T, field func(...stopper) []mover) {
		// b gains 0.6 s a lap, but its first lap has its 5 s on the grid in it. After four it is 2.6 s behind.
		a, b := stopper{id: "a", lapMs: 30_600}, stopper{id: "b", lapMs: 30_000, lateMs: 5000}
		after := func(ms float64, movers ...mover) state.Forecast {
			g := newRig(t)
			g.drive(0, ms, movers...)
			return g.forecast("b")
		}
		assert.Zero(t, after(124_000, field(a, b)...).CatchLaps)
		assert.Equal(t, state.Forecast{CatchLaps: 3, IntRateMs: new(int64(-600))}, after(126_000, field(a, b)...))
		assert.Zero(t, after(126_000, append(field(a, b), always(`"laps":6`))...).CatchLaps)
		assert.Zero(t, after(126_000, append(field(a, b), always(`"duration_ms":170000`))...).CatchLaps)
		yellow := func(ms float64) string {
			return fmt.Sprintf(`"track_status":%q`, map[bool]string{true: "virtual_safety_car", false: "green"}[ms > 40_000 && ms < 50_000])
		}
		assert.Zero(t, after(126_000, append(field(a, b), yellow)...).CatchLaps)
		a.lap = 1
		assert.Zero(t, after(126_000, field(a, b)...).CatchLaps, "the car ahead went through the pit lane")
		a.lap, a.lapMs = 0, 30_090
		assert.Zero(t, after(126_000, field(a, stopper{id: "b", lapMs: 30_000, lateMs: 1500})...).CatchLaps, "the gain is under 0.1 s")
	})
}

func TestTheRateIsNeverAgainstWhatTheIntervalHasJustDone(t *testing.T) {
	// b loses 6 s early in lap 2 of 100 s, and then gains 2% on the road.
	g, intervals, closing := newRig(t), map[float64]int{}, 0
	b := func(ms float64) string {
		return car("b", (ms-1000-min(max(ms-110_000, 0), 6000)+0.02*max(ms-116_000, 0))/100_000)
	}
	for ms := 0.0; ms <= 190_000; ms += 200 {
		g.at(ms, steady("a", 100_000, 0)(ms), b(ms))
		intervals[ms] = g.gaps("b")[1]
		if rate := g.forecast("b").IntRateMs; rate != nil {
			require.GreaterOrEqual(t, int(*rate)*(intervals[ms]-intervals[ms-10_000]), 0, "at %v", ms)
			if *rate < 0 {
				closing++
			}
		}
	}
	assert.InDelta(t, -1961, val(g.forecast("b").IntRateMs), 2, "100 s less 100/1.02 s")
	assert.Greater(t, closing, 200)
}
