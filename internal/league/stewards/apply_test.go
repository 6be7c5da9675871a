package stewards

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racefeedd/racefeedd/internal/state"
)

// finisher is a row that completed ten laps.
func finisher(id string, finishMs int64) state.Row {
	return state.Row{Identity: state.Identity{ID: id}, Status: "finished", Lap: 10, FinishMs: &finishMs}
}

// finish numbers rows, and gives those on the winner's lap their gaps.
func finish(rows ...state.Row) *state.Message {
	for i := range rows {
		if rows[i].Pos = i + 1; i > 0 && rows[i].Lap == rows[0].Lap && rows[i].FinishMs != nil {
			rows[i].GapMs, rows[i].IntMs = new(max(0, *rows[i].FinishMs-*rows[0].FinishMs)), new(max(0, *rows[i].FinishMs-*rows[i-1].FinishMs))
		}
	}
	return &state.Message{Race: state.Race{Kind: "race", Phase: state.PhaseFinished}, Standings: rows}
}

func ruled(m *state.Message, rulings ...state.Ruling) []state.Row {
	after := *m
	applyToState(&after, nil, rulings)
	return after.Standings
}

// sheet is such as "b; a 4763/4763", with each racer's gap and interval.
func sheet(rows []state.Row) string {
	var lines []string
	for _, r := range rows {
		line := r.ID
		if r.GapMs != nil && r.IntMs != nil {
			line += fmt.Sprintf(" %d/%d", *r.GapMs, *r.IntMs)
		}
		if r.LapsDown > 0 {
			line += fmt.Sprintf(" %dL", r.LapsDown)
		}
		if r.Status == "disqualified" {
			line += " DSQ"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func addMs(id string, ms int64) state.Ruling { return state.Ruling{ID: id, Kind: "time", Ms: ms} }
func places(id string, n int) state.Ruling   { return state.Ruling{ID: id, Kind: "places", Places: n} }
func exclude(id string) state.Ruling         { return state.Ruling{ID: id, Kind: "disqualify"} }

func TestRulingsReorderAFinishedRace(t *testing.T) {
	lapped, retired := finisher("d", 100_100), state.Row{Identity: state.Identity{ID: "e"}, Status: "retired", Lap: 3, LapsDown: 7}
	lapped.Lap, lapped.LapsDown = 9, 1
	race := finish(finisher("a", 100_000), finisher("b", 100_237), finisher("c", 108_000), lapped, retired)
	for want, rulings := range map[string][]state.Ruling{
		"b; a 4763/4763; c 7763/3000; d 1L; e 7L":   {addMs("a", 5000)},
		"a; b 0/0; c 7763/7763; d 1L; e 7L":         {addMs("a", 237)},
		"b; c 7763/7763; a 59763/52000; d 1L; e 7L": {addMs("a", 30_000), addMs("a", 30_000)},
		"c; a 2000/2000; b 2237/237; d 1L; e 7L":    {addMs("c", -10_000)},
		"b; c 7763/7763; d 1L; e 7L; a DSQ":         {exclude("a"), places("a", -2)},
		"a; b 237/237; c 8000/7763; d 1L; e 7L":     {{ID: "a", Kind: "note"}, addMs("e", 5000), exclude("nobody"), addMs("d", -90_000)},
		// Time puts c first and the disqualification takes b out, before c loses its place, though that was ruled first.
		"a; c; d 1L; e 7L; b DSQ":      {places("c", 1), exclude("b"), addMs("c", -10_000)},
		"d; e 6L; a DSQ; b DSQ; c DSQ": {exclude("c"), exclude("b"), exclude("a")},
	} {
		assert.Equal(t, want, sheet(ruled(race, rulings...)), rulings)
	}
	order := func(rulings ...state.Ruling) (ids string) {
		for _, r := range ruled(race, rulings...) {
			ids += r.ID
		}
		return ids
	}
	assert.Equal(t, "bcdae", order(places("a", 99)), "a finisher stays ahead of a retirement")
	assert.Equal(t, "abcde", order(places("a", 1), places("b", 1)))
	assert.Equal(t, "cabde", order(places("b", 1), places("a", 1)))
	assert.Equal(t, "a; b 237/237; c 8000/7763; d 1L; e 7L", sheet(race.Standings), "what was given has not changed")
}

func TestTimeLeavesAPlacePenaltyOfTheGamesAlone(t *testing.T) {
	race := finish(finisher("a", 100_000), finisher("b", 105_000), finisher("demoted", 101_000), finisher("d", 106_000))
	assert.Equal(t, "a; b 5000/5000; demoted 1000/0; d 7000/6000", sheet(ruled(race, addMs("d", 1000))))
}

func TestARacerMovedBehindALappedOneHasNoInterval(t *testing.T) {
	lapped := finisher("c", 100_100)
	lapped.Lap, lapped.LapsDown, lapped.GapMs, lapped.IntMs = 9, 1, new(int64(11_000)), new(int64(10_000))
	moved := ruled(finish(finisher("a", 100_000), finisher("b", 101_000), lapped), places("b", 1))[2]
	assert.Equal(t, []any{"b", int64(1000), (*int64)(nil)}, []any{moved.ID, *moved.GapMs, moved.IntMs})
}

func TestBehindANewLeaderTheGapIsTheOneThatResultsCanWorkOutToo(t *testing.T) {
	race := finish(finisher("a", 0), finisher("b", 1500), finisher("c", 4200))
	for i := range race.Standings {
		race.Standings[i].Status, race.Standings[i].FinishMs = "running", nil
	}
	// An interval is measured at another point of the track than the gap of the racer ahead.
	race.Standings[2].IntMs = new(int64(2650))
	assert.Equal(t, "b; c 2700/2700; a DSQ", sheet(ruled(race, exclude("a"))))
}

func TestClassPositionsAndGapsFollow(t *testing.T) {
	race := finish(finisher("p1", 100_000), finisher("g1", 101_000), finisher("p2", 102_000), finisher("g2", 104_000))
	for i, class := range []string{"P", "G", "P", "G"} {
		r := &race.Standings[i]
		if r.Class, r.ClassPos = class, i/2+1; i > 1 {
			r.ClassGapMs = new(*r.FinishMs - *race.Standings[i-2].FinishMs)
			r.ClassIntMs = r.ClassGapMs
		}
	}
	var got []any
	for _, r := range ruled(race, addMs("g1", 5000)) {
		got = append(got, r.ID, r.ClassPos, r.ClassGapMs)
	}
	none := (*int64)(nil)
	assert.Equal(t, []any{"p1", 1, none, "p2", 2, new(int64(2000)), "g2", 1, none, "g1", 2, new(int64(2000))}, got)
}

func TestDuringTheRaceOnlyADisqualificationMovesAnyone(t *testing.T) {
	race := finish(finisher("a", 0), finisher("b", 1500), finisher("c", 4200), finisher("d", 5000))
	race.Race.Phase = state.PhaseRunning
	for i := range race.Standings {
		race.Standings[i].Status, race.Standings[i].FinishMs = "running", nil
	}
	race.Standings[1].Forecast = &state.Forecast{CatchLaps: 2, Rejoin: &state.Rejoin{Pos: 3, Behind: "c"}}
	assert.Equal(t, sheet(race.Standings), sheet(ruled(race, addMs("a", 5000), places("b", 2))))
	rows := ruled(race, exclude("a"))
	assert.Equal(t, "b; c 2700/2700; d 3500/800; a DSQ", sheet(rows))
	assert.Equal(t, &state.Forecast{Rejoin: &state.Rejoin{Pos: 2, Behind: "c"}}, rows[0].Forecast)
	assert.Equal(t, "a; c 4200/4200; d 5000/800; b DSQ", sheet(ruled(race, exclude("b"))))
}

func TestAnInvestigationLastsUntilTheNextRuling(t *testing.T) {
	race, note := finish(finisher("a", 1)), state.Ruling{ID: "a", Kind: "note"}
	assert.True(t, ruled(race, addMs("a", 1), note)[0].Investigation)
	assert.False(t, ruled(race, note, addMs("a", 1))[0].Investigation)
	assert.False(t, ruled(race, note, state.Ruling{ID: "a", Kind: "note", Closes: true})[0].Investigation)
}

func TestStandingsAndResultsAgreeWithANaiveClassification(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var rows []state.Row
		var ids []string
		times := map[string]int64{}
		for i, ms := range slices.Sorted(slices.Values(rapid.SliceOfNDistinct(rapid.Int64Range(100, 130), 1, 8, rapid.ID).Draw(t, "times"))) {
			ids = append(ids, fmt.Sprint(i))
			// The id in the last digits keeps any two times apart.
			times[ids[i]] = 1000*ms + int64(i)
			rows = append(rows, finisher(ids[i], times[ids[i]]))
		}
		rulings := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) state.Ruling {
			id, n := rapid.SampledFrom(ids).Draw(t, "id"), rapid.IntRange(-9, 9).Draw(t, "n")
			return rapid.SampledFrom([]state.Ruling{addMs(id, 1000*int64(n)), places(id, n), exclude(id)}).Draw(t, "kind")
		}), 1, 8).Draw(t, "rulings")

		for _, r := range rulings {
			times[r.ID] += r.Ms
		}
		want := slices.SortedFunc(slices.Values(ids), func(a, b string) int { return int(times[a] - times[b]) })
		want = slices.DeleteFunc(want, func(id string) bool { return slices.Contains(rulings, exclude(id)) })
		for _, r := range rulings {
			if i := slices.Index(want, r.ID); i >= 0 {
				want = slices.Delete(want, i, i+1)
				want = slices.Insert(want, min(max(i+r.Places, 0), len(want)), r.ID)
			}
		}

		race := finish(rows...)
		results := &state.Results{Race: race.Race}
		for _, r := range race.Standings {
			results.Results = append(results.Results, state.Result{Pos: r.Pos, Identity: r.Identity, Status: r.Status, LapsCompleted: r.Lap, FinishMs: r.FinishMs, GapMs: r.GapMs})
		}
		standings, classified := ruled(race, rulings...), applyToResults(results, nil, rulings).Results
		for i, row := range standings {
			r := classified[i]
			require.Equal(t, []any{i + 1, row.ID, row.Status, row.FinishMs, row.GapMs, row.Rulings}, []any{r.Pos, r.ID, r.Status, r.FinishMs, r.GapMs, r.Rulings})
			if require.Equal(t, i >= len(want), row.Status == "disqualified"); i < len(want) {
				require.Equal(t, []any{want[i], times[want[i]]}, []any{row.ID, *row.FinishMs})
			}
			if i > 0 && i < len(want) {
				behind := func(ahead string) *int64 {
					if times[want[i]] < times[ahead] {
						return nil
					}
					return new(times[want[i]] - times[ahead])
				}
				require.Equal(t, []*int64{behind(want[0]), behind(want[i-1])}, []*int64{row.GapMs, row.IntMs})
			}
		}
	})
}

func TestWithoutFinishTimesAPenaltyGoesByTheClassGapAndStepsOverRacersWithNoGap(t *testing.T) {
	racer := func(id, class string, classPos int, gap, classGap *int64) state.Result {
		return state.Result{Identity: state.Identity{ID: id, Class: class}, Status: "running", ClassPos: classPos, GapMs: gap, ClassGapMs: classGap}
	}
	ms := func(n int64) *int64 { return &n }
	results := &state.Results{Race: state.Race{Kind: "race"}, Results: []state.Result{
		racer("a", "P", 1, nil, nil), racer("b", "GT", 1, nil, nil), racer("c", "GT", 2, nil, nil), racer("d", "GT", 3, nil, ms(1800)),
		racer("e", "P", 2, ms(40_000), ms(40_000)), racer("f", "GT", 4, nil, ms(60_000)),
	}}
	for want, ruling := range map[string]state.Ruling{"acdbef": addMs("b", 30_000), "bcdeaf": addMs("a", 41_000), "adbcef": addMs("d", -2000), "abcdef": addMs("b", 1800)} {
		var order string
		for _, r := range applyToResults(results, nil, []state.Ruling{ruling}).Results {
			order += r.ID
		}
		assert.Equal(t, want, order, ruling)
	}
}
