package tests

import (
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"io"
	"math"
	"os"
	"slices"
	"sort"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/tests/harness"
	"github.com/racefeedd/racefeedd/tests/realdata"
)

const (
	austria   = "races/f1-2024-austria/"
	australia = "races/f1-2025-australia/"
	sebring   = "races/imsa-2025-sebring-12h/"
)

// official reads a table of official figures, one map for each row.
func official(t *testing.T, name string) (rows []map[string]string) {
	file, err := os.Open(realdata.Path(t, name))
	require.NoError(t, err)
	defer file.Close()
	var text io.Reader = file
	if strings.HasSuffix(name, ".gz") {
		text, err = gzip.NewReader(file)
		require.NoError(t, err)
	}
	records, err := csv.NewReader(text).ReadAll()
	require.NoError(t, err)
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, title := range records[0] {
			row[title] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func whole(t *testing.T, s string) int64 {
	n, err := strconv.ParseInt(s, 10, 64)
	require.NoError(t, err)
	return n
}

func quantile(values []float64, q float64) float64 {
	slices.Sort(values)
	return values[int(math.Ceil(q*float64(len(values))))-1]
}

func resultsOf(t *testing.T, path string, args ...string) (results state.Results) {
	t.Helper()
	exit := harness.Run(t, nil, append([]string{"results", path, "--format", "json"}, args...)...)
	require.Zero(t, exit.Status, exit.Stderr)
	require.NoError(t, json.Unmarshal([]byte(exit.Stdout), &results))
	return results
}

// towerTick is as much of a tick as comparing gaps needs, since there are 30,000 in a race.
type towerTick struct {
	Race struct {
		TMs int64 `json:"t_ms"`
	}
	Standings []struct {
		ID    string
		GapMs *int64 `json:"gap_ms"`
		IntMs *int64 `json:"int_ms"`
	}
}

func TestGapsMatchFormulaOnesOwnTower(t *testing.T) {
	for _, race := range []string{austria, australia} {
		t.Run(race, func(t *testing.T) {
			t.Parallel()
			exit := harness.Run(t, nil, "replay", realdata.Path(t, race+"frames.jsonl.gz"), "--print", "--view", "tower")
			require.Zero(t, exit.Status, exit.Stderr)
			lines := strings.Split(strings.TrimSpace(exit.Stdout), "\n")
			ticks := make([]towerTick, len(lines))
			for i, line := range lines {
				require.NoError(t, json.Unmarshal([]byte(line), &ticks[i]))
			}
			tower := official(t, race+"official_gaps.csv.gz")
			for column, p99 := range map[string]float64{"gap_to_leader": 450, "interval": 600} {
				errs, absent := compareWithTower(t, ticks, tower, column)
				share := float64(absent) / float64(absent+len(errs))
				t.Logf("%s: %d values, median %.0f ms, p99 %.0f ms, %.2f%% absent",
					column, absent+len(errs), quantile(errs, 0.5), quantile(errs, 0.99), 100*share)
				assert.Greater(t, len(errs), 10_000)
				assert.LessOrEqual(t, quantile(errs, 0.5), 80.0)
				assert.LessOrEqual(t, quantile(errs, 0.99), p99)
				assert.Less(t, share, 0.01)
			}
		})
	}
}

// compareWithTower takes each new numeric value on the official tower, and
// compares it with the last tick at or before that moment.
func compareWithTower(t *testing.T, ticks []towerTick, tower []map[string]string, column string) (errs []float64, absent int) {
	shown := map[string]string{}
	for _, row := range tower {
		text, at := row[column], whole(t, row["elapsed_ms"])
		changed := text != shown[row["car"]]
		shown[row["car"]] = text
		seconds, err := strconv.ParseFloat(text, 64)
		i := sort.Search(len(ticks), func(i int) bool { return ticks[i].Race.TMs > at })
		if !changed || err != nil || at < 0 || i == 0 || i == len(ticks) {
			continue
		}
		var ours *int64
		for _, s := range ticks[i-1].Standings {
			if s.ID == row["car"] {
				ours = map[string]*int64{"gap_to_leader": s.GapMs, "interval": s.IntMs}[column]
			}
		}
		if ours == nil {
			absent++
		} else {
			errs = append(errs, math.Abs(float64(*ours)-1000*seconds))
		}
	}
	return errs, absent
}

func requireOfficialOrder(t *testing.T, race string, results state.Results) []map[string]string {
	classification := official(t, race+"result.csv")
	require.Len(t, results.Results, len(classification))
	for i, row := range classification {
		require.Equal(t, row["car"], results.Results[i].ID, "position %d", i+1)
		require.EqualValues(t, whole(t, row["laps"]), results.Results[i].LapsCompleted, "car %s", row["car"])
	}
	return classification
}

func TestAustriaEndsInTheOfficialClassification(t *testing.T) {
	t.Parallel()
	results := resultsOf(t, realdata.Path(t, austria+"frames.jsonl.gz"))
	var finishErrs, lapErrs []float64
	byCar := map[string]state.Result{}
	for i, row := range requireOfficialOrder(t, austria, results) {
		ours := results.Results[i]
		if byCar[ours.ID] = ours; row["reason"] != "" {
			assert.Equal(t, "retired", ours.Status)
			continue
		}
		finishErrs = append(finishErrs, math.Abs(float64(*ours.FinishMs-whole(t, row["total_ms"]))))
	}
	for _, row := range official(t, austria+"crossings.csv") {
		if row["lap_ms"] != "" {
			ours := byCar[row["car"]].LapTimesMs[whole(t, row["lap"])-1]
			require.NotNil(t, ours, "car %s lap %s", row["car"], row["lap"])
			lapErrs = append(lapErrs, math.Abs(float64(*ours-whole(t, row["lap_ms"]))))
		}
	}
	t.Logf("finish: worst %.0f ms of %d; laps: median %.0f ms, p99 %.0f ms of %d",
		slices.Max(finishErrs), len(finishErrs), quantile(lapErrs, 0.5), quantile(lapErrs, 0.99), len(lapErrs))
	assert.LessOrEqual(t, slices.Max(finishErrs), 300.0)
	assert.LessOrEqual(t, quantile(lapErrs, 0.99), 300.0)

	albon, tsunoda := byCar["23"], byCar["22"]
	assert.Less(t, *albon.FinishMs-albon.Penalty.AtFinishMs, *tsunoda.FinishMs, "ahead on the road")
	assert.Equal(t, tsunoda.Pos+1, albon.Pos, "and behind for his penalty")
}

func TestSebringIsExactToTheMillisecond(t *testing.T) {
	t.Parallel()
	path := realdata.Path(t, sebring+"frames.jsonl.gz")
	results := resultsOf(t, path)
	finishers := 0
	for i, row := range requireOfficialOrder(t, sebring, results) {
		ours, total := results.Results[i], whole(t, row["total_ms"])
		var sum int64
		for _, lap := range ours.LapTimesMs {
			require.NotNil(t, lap, "car %s", ours.ID)
			sum += *lap
		}
		assert.Equal(t, total, sum, "car %s", ours.ID)
		// The official table also gives a time to cars that stopped before the flag.
		if total >= *results.Results[0].FinishMs {
			finishers++
			assert.Equal(t, &total, ours.FinishMs, "car %s", ours.ID)
		} else {
			assert.Equal(t, "retired", ours.Status, "car %s", ours.ID)
		}
	}

	d := harness.Options{Plain: true}.Start(t, "replay", path, "--from", "13h")
	harness.Await(d, "/v1/replay", func(r state.Replay) bool { return r.Ended })
	type key struct {
		car       string
		lap, gate int64
	}
	sectors, laps := map[key]int64{}, map[key]int64{}
	for _, racer := range harness.JSON[state.Laps](d, "/v1/laps").Racers {
		for _, lap := range racer.Laps {
			for _, split := range lap.Splits {
				sectors[key{racer.ID, int64(lap.Lap), int64(split.Sector)}] = split.Ms
			}
			if lap.Ms != nil {
				laps[key{racer.ID, int64(lap.Lap), 3}] = *lap.Ms
			}
		}
	}
	wantSectors, wantLaps := map[key]int64{}, map[key]int64{}
	for _, row := range official(t, sebring+"crossings.csv") {
		k := key{row["car"], whole(t, row["lap"]), whole(t, row["gate"])}
		if row["sector_ms"] != "" {
			wantSectors[k] = whole(t, row["sector_ms"])
		}
		if row["lap_ms"] != "" {
			wantLaps[k] = whole(t, row["lap_ms"])
		}
	}
	t.Logf("%d finishers, %d laps, %d sectors", finishers, len(wantLaps), len(wantSectors))
	for k, want := range wantSectors {
		require.Equal(t, want, sectors[k], "sector %+v", k)
	}
	for k, want := range wantLaps {
		require.Equal(t, want, laps[k], "lap %+v", k)
	}
	assert.Equal(t, len(wantSectors), len(sectors), "no split is made up")
}

func TestAtSebringNoRunningCarsLapsDownIsTwoShort(t *testing.T) {
	t.Parallel()
	lines := map[string][]int64{}
	for _, row := range official(t, sebring+"crossings.csv") {
		if row["gate"] == "3" {
			lines[row["car"]] = append(lines[row["car"]], whole(t, row["elapsed_ms"]))
		}
	}
	ticks, rows, most := ticksOf(t, realdata.Path(t, sebring+"frames.jsonl.gz"), "--every", "1m"), 0, 0
	require.Greater(t, len(ticks), 700)
	for _, m := range ticks {
		completed := func(car string) int {
			return sort.Search(len(lines[car]), func(i int) bool { return lines[car][i] > *m.Race.TMs })
		}
		for _, row := range m.Standings {
			if row.Status == "running" {
				rows, most = rows+1, max(most, row.LapsDown)
				behind := completed(m.Standings[0].ID) - completed(row.ID)
				require.Contains(t, []int{behind, behind - 1}, row.LapsDown, "car %s at %d ms", row.ID, *m.Race.TMs)
			}
		}
	}
	t.Logf("%d rows of running cars, up to %d laps down", rows, most)
}
