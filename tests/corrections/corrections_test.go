// Package corrections takes whole races through the core, and then corrects them as stewards would.
package corrections

import (
	"compress/gzip"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/game/native"
	"github.com/racefeedd/racefeedd/internal/game/sim"
	"github.com/racefeedd/racefeedd/internal/league/archive"
	"github.com/racefeedd/racefeedd/internal/league/stewards"
	"github.com/racefeedd/racefeedd/internal/race/feed"
	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/tests/realdata"
)

// played is a race once its game has stopped sending: what was measured, and its last tick.
type played struct {
	*state.Summary
	tick *state.Message
}

func play(frames []string) played {
	var parser feed.Parser
	f, now := feed.New("test", nil), time.Unix(1e9, 0)
	for _, text := range frames {
		now = time.Unix(1e9, 0).Add(frame.Millis(gjson.Get(text, "t_ms").Float()))
		in := parser.Parse(frame.Datagram{At: now, Data: []byte(text)})
		f.Apply(&in)
	}
	f.Close()
	return played{f.Summary(), f.StateAt(now, 0)}
}

// with returns the results after rulings, each of which must be accepted. The tick must agree with them.
func (p played) with(t *testing.T, rulings ...state.Ruling) *state.Results {
	t.Helper()
	var stored []archive.Ruling
	for i, r := range rulings {
		require.NoError(t, stewards.Check(r, p.Summary, rulings[:i]))
		stored = append(stored, archive.Ruling{Ruling: r})
	}
	results, tick := stewards.Results(p.Summary, rulings), stewards.PastTick(p.tick, p.Summary, stored, time.Time{})
	for i, r := range results.Results {
		row := tick.Standings[i]
		require.Equal(t, []any{r.Identity, r.Status, r.FinishMs, r.GapMs, r.BestLapMs, r.ClassPos, r.Stops}, []any{row.Identity, row.Status, row.FinishMs, row.GapMs, row.BestLapMs, row.ClassPos, row.Stops})
	}
	require.Equal(t, results.Race.FastestLap, tick.Race.FastestLap)
	return results
}

func declared(lap int) state.Ruling {
	return state.Ruling{Kind: "declare", Correction: state.Correction{Lap: lap}}
}

func addMs(id string, ms int64) state.Ruling { return state.Ruling{ID: id, Kind: "time", Ms: ms} }

func correction(kind, id string, c state.Correction) state.Ruling {
	return state.Ruling{Kind: kind, ID: id, Correction: c}
}

var lengthOfRace = regexp.MustCompile(`^(\{[^\[]*)"(laps|duration_ms)":\d+`)

func assertDeclaredIsAsIfSent(t *testing.T, frames []string, lengths ...int) {
	whole := play(frames)
	for _, laps := range lengths {
		shorter := make([]string, len(frames))
		for i, text := range frames {
			shorter[i] = lengthOfRace.ReplaceAllString(text, fmt.Sprintf(`${1}"laps":%d`, laps))
		}
		want, got := play(shorter).Results(), whole.with(t, declared(laps))
		require.Equal(t, laps, want.Race.Laps)
		assert.Equal(t, []any{want.Race.Laps, want.Race.Lap, want.Race.Phase, want.Race.FastestLap}, []any{got.Race.Laps, got.Race.Lap, got.Race.Phase, got.Race.FastestLap})
		for i := range want.Results {
			wanted, _ := state.Marshal(want.Results[i])
			given, _ := state.Marshal(got.Results[i])
			assert.Equal(t, string(wanted), string(given), "declared at lap %d", laps)
		}
	}
}

func TestADeclaredRealRaceIsTheSameRaceSentWithThatLength(t *testing.T) {
	for race, lengths := range map[string][]int{"f1-2024-austria": {1, 23, 64, 71}, "f1-2025-australia": {45}, "imsa-2025-sebring-12h": {40}} {
		t.Run(race, func(t *testing.T) {
			t.Parallel()
			file, err := os.Open(realdata.Path(t, "races/"+race+"/frames.jsonl.gz"))
			require.NoError(t, err)
			defer file.Close()
			unzipped, err := gzip.NewReader(file)
			require.NoError(t, err)
			text, err := io.ReadAll(unzipped)
			require.NoError(t, err)
			assertDeclaredIsAsIfSent(t, strings.Split(strings.TrimSpace(string(text)), "\n"), lengths...)
		})
	}
}

func TestADeclaredSimulatedRaceIsTheSameRaceSentWithThatLength(t *testing.T) {
	for seed := range uint64(6) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			var frames []string
			for race, at := sim.New(sim.Config{Cars: 14, Laps: 9, Seed: seed, Number: 1}), sim.Start; !race.Over(); at += state.Tick {
				f := race.Frame(at)
				frames = append(frames, string(native.Encode(&f, math.MaxInt32)[0]))
			}
			assertDeclaredIsAsIfSent(t, frames, 1+int(seed), 1+int(seed+4)%8)
		})
	}
}

// laps is a session of some kind in which each racer, such as "a:GT", drives laps of the given seconds and then stops sending.
func laps(settings string, racers map[string][]int) played {
	var frames []string
	for second, anyone := 0, true; anyone; second++ {
		var samples []string
		for _, name := range []string{"a", "b", "c", "d", "a:GT", "b:GT", "c:P2", "d:P2"} {
			left := second
			for lap, took := range racers[name] {
				if left <= took {
					id, class, _ := strings.Cut(name, ":")
					samples = append(samples, fmt.Sprintf(`{"id":%q,"class":%q,"dist":%v}`, id, class, float64(lap)+float64(left)/float64(took)))
					break
				}
				left -= took
			}
		}
		anyone = len(samples) > 0
		frames = append(frames, fmt.Sprintf(`{%s,"t_ms":%d,"racers":[%s]}`, settings, second*1000, strings.Join(samples, ",")))
	}
	return play(frames)
}

// lines is such as "a finished 3 30000; b retired 2".
func lines(results *state.Results) string {
	var all []string
	for _, r := range results.Results {
		text := fmt.Sprintf("%s %s %d", r.ID, r.Status, r.LapsCompleted)
		if r.FinishMs != nil {
			text += fmt.Sprint(" ", *r.FinishMs)
		}
		if r.GapMs != nil {
			text += fmt.Sprint(" +", *r.GapMs)
		}
		all = append(all, text)
	}
	return strings.Join(all, "; ")
}

func TestALobbyThatCrashedIsDeclaredAndPenaltiesFollow(t *testing.T) {
	// The game stops at 31 s, when only a has completed its third lap.
	crashed := laps(`"laps":10`, map[string][]int{"a": {10, 10, 10, 10}, "b": {11, 11, 11}, "c": {12, 12, 12}})
	assert.Equal(t, "a finished 2 20000; b finished 2 22000 +2000; c finished 2 24000 +4000", lines(crashed.with(t, declared(2))))
	assert.Equal(t, "b finished 2 22000; a finished 2 23000 +1000; c finished 2 24000 +2000", lines(crashed.with(t, addMs("a", 3000), declared(2))))
	assert.ErrorContains(t, stewards.Check(declared(5), crashed.Summary, nil), "nobody has completed lap 5")
	assert.ErrorContains(t, stewards.Check(declared(1), crashed.Summary, []state.Ruling{declared(2)}), "withdraw")
}

func TestWhoeverHadNotReachedADeclaredFlagKeepsItsPlaceWithNoTime(t *testing.T) {
	var frames []string
	for s := range 32 {
		frames = append(frames, fmt.Sprintf(`{"laps":10,"t_ms":%d,"racers":[{"id":"a","dist":%v},{"id":"b","dist":%v}]}`, s*1000, float64(s)/10, float64(s-2)/10))
	}
	results := play(frames).with(t, declared(3))
	assert.Equal(t, "a finished 3 30000; b finished 2 +2000", lines(results))
	assert.Equal(t, []any{state.PhaseFinished, 0}, []any{results.Race.Phase, results.Results[1].LapsDown})
}

func TestAStatusClassifiesOrTakesOut(t *testing.T) {
	race := laps(`"laps":4`, map[string][]int{"a": {10, 10, 10, 10, 40}, "b": {11, 11, 11, 11}, "c": {9, 9}, "d": {10}})
	require.Equal(t, "a finished 4 40000; b finished 4 44000 +4000; c retired 2; d retired 1", lines(race.with(t)))
	status := func(id, status string) state.Ruling {
		return correction("status", id, state.Correction{Status: status})
	}
	assert.Equal(t, "a finished 4 40000; b finished 4 44000 +4000; c finished 2; d retired 1", lines(race.with(t, status("c", "finished"))))
	assert.Equal(t, "b finished 4 44000; a retired 4; c retired 2; d retired 1", lines(race.with(t, status("a", "retired"))))
	assert.Equal(t, "b finished 4 44000; c finished 2; a retired 4; d retired 1", lines(race.with(t, status("a", "retired"), status("c", "finished"))))
	assert.ErrorContains(t, stewards.Check(status("a", "finished"), race.Summary, nil), "already")
	assert.ErrorContains(t, stewards.Check(addMs("a", 1000), race.Summary, []state.Ruling{status("a", "retired")}), "has retired")
}

func TestAStruckLapCountsForNoBest(t *testing.T) {
	times, strike := map[string][]int{"a": {20, 10, 13}, "b": {20, 12, 11}, "c": {20, 14}}, func(id string, lap int) state.Ruling {
		return correction("strike", id, state.Correction{Lap: lap})
	}
	race := laps(`"laps":3`, times)
	results := race.with(t, strike("a", 2))
	assert.Equal(t, lines(race.with(t)), lines(results))
	assert.Equal(t, &state.FastestLap{ID: "b", Lap: 3, Ms: 11_000}, results.Race.FastestLap)
	assert.True(t, stewards.Laps(race.Summary, []state.Ruling{strike("a", 2)}).Racers[0].Laps[1].Invalid)

	qualifying := laps(`"kind":"qualifying"`, times)
	assert.Equal(t, "b running 3; a running 3 +2000; c running 2 +3000", lines(qualifying.with(t, strike("a", 2))))
	assert.ErrorContains(t, stewards.Check(strike("c", 3), qualifying.Summary, nil), "no time for lap 3")
	assert.ErrorContains(t, stewards.Check(strike("a", 2), qualifying.Summary, []state.Ruling{strike("a", 2)}), "already")
}

func TestARacerIsIdentifiedWithoutAnAnnouncementAndItsClassFollows(t *testing.T) {
	race := laps(`"laps":2`, map[string][]int{"a:GT": {10, 10, 30}, "b:GT": {11, 11}, "c:P2": {12, 12}, "d:P2": {13, 13}})
	ruling := correction("identify", "b", state.Correction{Name: "Sam Okafor", Class: "p2", Number: "7"})
	ruling.InRoster = &state.Identity{Name: "Sam Okafor", Team: "Kestrel", Color: "#e10600", Country: "NG"}
	results := race.with(t, ruling)
	b, c, d := results.Results[1], results.Results[2], results.Results[3]
	assert.Equal(t, state.Identity{ID: "b", Name: "Sam Okafor", Number: "7", Team: "Kestrel", Color: "#e10600", Class: "P2", Country: "NG"}, b.Identity)
	assert.Equal(t, []any{1, 2, int64(2000), 3, int64(4000)}, []any{b.ClassPos, c.ClassPos, *c.ClassGapMs, d.ClassPos, *d.ClassGapMs})
	assert.Empty(t, b.Rulings)
	assert.Nil(t, b.ClassGapMs)
}

// steady is a race of ten laps whose game stops at 45 s. A racer's laps take 10 s, from the second at which it starts. It is sent while seen says so.
func steady(starts map[string]int, seen func(id string, second int) bool) (frames []string) {
	for second := range 46 {
		var samples []string
		for _, id := range slices.Sorted(maps.Keys(starts)) {
			if seen(id, second) {
				samples = append(samples, fmt.Sprintf(`{"id":%q,"dist":%v}`, id, float64(second-starts[id])/10))
			}
		}
		frames = append(frames, fmt.Sprintf(`{"laps":10,"t_ms":%d,"racers":[%s]}`, second*1000, strings.Join(samples, ",")))
	}
	return frames
}

func TestWhoeverHadLeftALobbyBeforeItCrashedIsRetiredInTheDeclaredResult(t *testing.T) {
	frames := steady(map[string]int{"a": 0, "b": 2, "c": 3}, func(id string, second int) bool { return id != "c" || second < 16 })
	assert.Equal(t, "a finished 4 40000; b finished 4 42000 +2000; c retired 1", lines(play(frames).with(t, declared(4))))
	assertDeclaredIsAsIfSent(t, frames, 2, 3, 4)
}

func TestARacerWhoseCrossingWasMissedKeepsItsPlaceInTheDeclaredResult(t *testing.T) {
	// b is not seen from 15 s to 28 s, and so not as it completes lap 2.
	frames := steady(map[string]int{"a": 0, "b": 2, "c": 3}, func(id string, second int) bool { return id != "b" || second < 15 || second > 28 })
	results := play(frames).with(t, declared(2))
	assert.Equal(t, "a finished 2 20000; b finished 2; c finished 2 23000 +3000", lines(results))
	assert.Zero(t, results.Results[1].LapsDown)
}

func TestALapThatTheLeaderCompletedBeforeWeJoinedCannotBeDeclared(t *testing.T) {
	late := play(steady(map[string]int{"a": 0, "b": 4}, func(string, int) bool { return true })[22:])
	assert.ErrorContains(t, stewards.Check(declared(2), late.Summary, nil), "not known when the leader completed lap 2")
	assert.Equal(t, "a finished 3 30000; b finished 3 34000 +4000", lines(late.with(t, declared(3))))
}

func TestALateStartWinsNoDeclaredRace(t *testing.T) {
	// As in Assetto Corsa, the game reports each lap. It timed b's first from when b left the pits, 8 s after GO.
	frames := []string{`{"laps":10,"gates":1,"t_ms":0,"racers":[{"id":"a"},{"id":"b"}]}`}
	for _, lap := range [][]any{{10_000, "a", 1, 10_000}, {17_000, "b", 1, 9000}, {20_000, "a", 2, 10_000}, {26_000, "b", 2, 9000}, {30_000, "a", 3, 10_000}, {35_000, "b", 3, 9000}} {
		frames = append(frames, fmt.Sprintf(`{"laps":10,"t_ms":%d,"racers":[{"id":%q,"gate":{"n":1,"lap":%d,"t_ms":%[1]d,"lap_ms":%[4]d}}]}`, lap...))
	}
	assert.Equal(t, "a finished 2 20000; b finished 2 26000 +6000", lines(play(frames).with(t, declared(2))))
}

func TestOfEqualLapsInADeclaredRaceTheEarlierIsTheFastest(t *testing.T) {
	race := laps(`"laps":4`, map[string][]int{"a": {12, 11, 10, 9}, "b": {10, 14, 14, 14}})
	assert.Equal(t, &state.FastestLap{ID: "b", Lap: 1, Ms: 10_000}, race.with(t, declared(3)).Race.FastestLap)
}

func TestARacerWhoIsClassifiedGoesAheadOfTheRetiredWithAsManyLaps(t *testing.T) {
	race := laps(`"laps":4`, map[string][]int{"a": {10, 10, 10, 10, 40}, "b": {11, 11}, "c": {12, 12}})
	assert.Equal(t, "a finished 4 40000; c finished 2; b retired 2", lines(race.with(t, correction("status", "c", state.Correction{Status: "finished"}))))
}

func TestStrikingAnotherLapLeavesTheGamesOwnBestAlone(t *testing.T) {
	frames := steady(map[string]int{"a": 0}, func(string, int) bool { return true })
	race := play(append(frames, `{"t_ms":45500,"racers":[{"id":"a","result":{"best_lap_ms":9990}}]}`))
	assert.EqualValues(t, 9990, race.with(t, correction("strike", "a", state.Correction{Lap: 3})).Results[0].BestLapMs)
	assert.EqualValues(t, 10_000, race.with(t, correction("strike", "a", state.Correction{Lap: 1})).Results[0].BestLapMs)
}
