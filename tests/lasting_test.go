package tests

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/racefeedd/racefeedd/internal/race/track"
	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/tests/harness"
)

// These tests are about a ruling staying with its race and its racer, whatever befalls the daemon or its archive.

const disqualify = `"kind":"disqualify"`

func ruling(id, fields string) string { return fmt.Sprintf(`{"id":%q,%s}`, id, fields) }

// rule makes a ruling that must be accepted, and returns its number.
func rule(t *testing.T, d *harness.Daemon, query, id, fields string) int64 {
	t.Helper()
	return gjson.Get(steer(t, d, "POST", "/v1/rulings?"+query, ruling(id, fields)), "n").Int()
}

// sheet is such as "b a!", where a is disqualified.
func sheet(results state.Results) string {
	var rows []string
	for _, r := range results.Results {
		rows = append(rows, r.ID+map[string]string{"disqualified": "!", "retired": "-"}[r.Status])
	}
	return strings.Join(rows, " ")
}

func towerSheet(m state.Message) string {
	var results state.Results
	for _, row := range m.Standings {
		results.Results = append(results.Results, state.Result{Identity: row.Identity, Status: row.Status})
	}
	return sheet(results)
}

// answered waits out a recovery.
func answered[T any](t *testing.T, d *harness.Daemon, route string) T {
	t.Helper()
	harness.Until(t, route+" is answered", func() bool { return d.Get(route).Status != http.StatusServiceUnavailable })
	return harness.JSON[T](d, route)
}

func sheetOf(t *testing.T, d *harness.Daemon, query string) string {
	t.Helper()
	return sheet(answered[state.Results](t, d, "/v1/results?"+query))
}

// lockArchive holds another app's lock on a folder's database, until the function that it returns is called.
func lockArchive(t *testing.T, dir string) (unlock func()) {
	other, err := sql.Open("sqlite", filepath.Join(dir, "races.db")+"?_pragma=busy_timeout(30000)&_txlock=exclusive")
	require.NoError(t, err)
	lock, err := other.Begin()
	require.NoError(t, err)
	unlock = sync.OnceFunc(func() { assert.NoError(t, errors.Join(lock.Rollback(), other.Close())) })
	t.Cleanup(unlock)
	return unlock
}

// replaceArchive puts a copy of a folder's database in its place, as a backup or synchronising tool does.
func replaceArchive(t *testing.T, dir string, with []byte) {
	path := filepath.Join(dir, "races.db")
	require.NoError(t, os.WriteFile(path+".copy", with, 0o600))
	require.NoError(t, os.Rename(path+".copy", path))
}

func archiveBytes(t *testing.T, dir string) []byte {
	// The lock keeps the copy from catching a write half-way. It lasts until the file is closed.
	defer lockArchive(t, dir)()
	data, err := os.ReadFile(filepath.Join(dir, "races.db"))
	require.NoError(t, err)
	return data
}

func TestARulingOnTheGridOutlastsAnyStopAndCountsOnce(t *testing.T) {
	t.Parallel()
	for _, signal := range []os.Signal{os.Interrupt, os.Kill} {
		dir := t.TempDir()
		d := harness.Start(t, "serve", "--record", dir)
		d.Send(`{"race_id":"r","t_ms":-5000,"laps":2,"racers":[{"id":"a","dist":-0.01},{"id":"b","dist":-0.15}]}`)
		key := d.StateAt(-5000).Race.Key
		rule(t, d, "", "a", `"kind":"time","ms":5000`)
		d.Stop(signal)

		d = harness.Start(t, "serve", "--record", dir)
		finishDuel(d, "r")
		for range 2 {
			results := answered[state.Results](t, d, "/v1/results")
			assert.Equal(t, []any{key, 1, "b a", int64(25_000)}, []any{results.Race.Key, results.Race.Run, sheet(results), *results.Results[1].FinishMs})
			harness.Await(d, "/v1/state", func(m state.Message) bool { return towerSheet(m) == "b a" })
			assert.Equal(t, results.Results, resultsOf(t, dir).Results)
			d.Stop(signal)
			d = harness.Start(t, "serve", "--record", dir)
		}
	}
}

func TestWithTheArchiveLockedAtTheStartNoRulingMovesToAnotherRace(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	d := harness.Start(t, "serve", "--record", dir)
	finishDuel(d, "last week")
	rule(t, d, "", "a", disqualify)
	d.Stop(os.Interrupt)
	require.NoError(t, os.Remove(recordingsIn(t, dir)[0]))

	unlock := lockArchive(t, dir)
	d = harness.Start(t, "serve", "--record", dir)
	finishDuel(d, "tonight")
	tonight := harness.JSON[state.Message](d, "/v1/state")
	assert.Equal(t, []any{2, "a b"}, []any{tonight.Race.Run, towerSheet(tonight)})
	assert.Equal(t, http.StatusServiceUnavailable, d.Steer("POST", "/v1/rulings", ruling("b", disqualify)).Status)
	unlock()
	rule(t, d, "", "b", disqualify)
	d.Stop(os.Kill)
	assert.Equal(t, "b a!", sheet(resultsOf(t, dir, "--run", "1")))
	assert.Equal(t, "a b!", sheet(resultsOf(t, dir, "--race", tonight.Race.Key)))
}

func TestADamagedOrForeignArchiveRefusesRulings(t *testing.T) {
	t.Parallel()
	for says, spoil := range map[string]func(dir string){
		"damaged": func(dir string) {
			data := archiveBytes(t, dir)
			clear(data[len(data)-4096:])
			replaceArchive(t, dir, data)
		},
		"another program's": func(dir string) {
			replaceArchive(t, dir, nil)
			other, err := sql.Open("sqlite", filepath.Join(dir, "races.db"))
			require.NoError(t, err)
			defer other.Close()
			_, err = other.Exec("CREATE TABLE races (horse TEXT); PRAGMA user_version = 1")
			require.NoError(t, err)
		},
	} {
		dir := t.TempDir()
		d := harness.Start(t, "serve", "--record", dir)
		finishDuel(d, "first")
		d.Stop(os.Interrupt)
		spoil(dir)
		before := archiveBytes(t, dir)
		d = harness.Start(t, "serve", "--record", dir)
		finishDuel(d, "second")
		assert.Regexp(t, "^503 .*nothing was changed.*"+says, statusAndBody(d.Steer("POST", "/v1/rulings", ruling("a", disqualify))))
		assert.Equal(t, "a b", sheetOf(t, d, ""))
		d.Stop(os.Interrupt)
		assert.Equal(t, before, archiveBytes(t, dir))
	}
}

func TestAnArchiveThatIsReplacedOrRemovedLosesNoRuling(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(dir string, older []byte){
		"its own copy":  func(dir string, _ []byte) { replaceArchive(t, dir, archiveBytes(t, dir)) },
		"an older copy": func(dir string, older []byte) { replaceArchive(t, dir, older) },
		"removed":       func(dir string, _ []byte) { require.NoError(t, os.Remove(filepath.Join(dir, "races.db"))) },
	} {
		dir := t.TempDir()
		d := harness.Start(t, "serve", "--record", dir)
		older := archiveBytes(t, dir)
		finishDuel(d, "first")
		rule(t, d, "", "a", disqualify)
		finishDuel(d, "second")
		change(dir, older)
		rule(t, d, "", "b", disqualify)
		d.Stop(os.Kill)
		assert.Equal(t, []string{"b a!", "a b!"}, []string{sheet(resultsOf(t, dir, "--run", "1")), sheet(resultsOf(t, dir, "--run", "2"))}, name)
	}
}

func TestARaceGoesOnWithItsRulingsAfterALongOutage(t *testing.T) {
	t.Parallel()
	for _, recorded := range []bool{true, false} {
		dir := t.TempDir()
		file := recordedAgo(t, dir, 31*time.Minute, duelFrames(0, 12_000, `"race_id":"r"`))
		d := harness.Start(t, "serve", "--record", dir)
		key := harness.Await(d, "/v1/races", func(list raceList) bool { return len(list.Races) == 1 }).Races[0].Key
		rule(t, d, "race="+key, "a", disqualify)
		d.Stop(os.Kill)
		if !recorded {
			require.NoError(t, os.Remove(file))
		}

		d = harness.Start(t, "serve", "--record", dir)
		sendAll(d, duelFrames(13_000, 23_000, `"race_id":"r"`))
		end := harness.Await(d, "/v1/state", func(m state.Message) bool { return m.Race.Phase == state.PhaseFinished })
		assert.Equal(t, []any{key, 1, "b a!"}, []any{end.Race.Key, end.Race.Run, towerSheet(end)})
		assert.Equal(t, "b a!", sheetOf(t, d, ""))
		d.Stop(os.Interrupt)
		assert.Equal(t, []int{1}, racesIn(t, dir).runs())
		assert.Equal(t, int64(10_000), *resultsOf(t, dir).Results[1].LapTimesMs[0], "the lap from before the outage")
	}
}

func TestATimePenaltyActsWithoutFinishTimes(t *testing.T) {
	t.Parallel()
	qualifying := func(ms int) string {
		return fmt.Sprintf(`{"kind":"qualifying","t_ms":%d,"racers":[{"id":"a","dist":%v},{"id":"b","dist":%v}]}`, ms, float64(ms)/10_000, float64(ms)/11_500)
	}
	for name, c := range map[string]struct {
		frame func(ms int) string
		until int
	}{
		"a race that crashed":           {func(ms int) string { return duel(ms) }, 15_000},
		"a game that stops at the flag": {func(ms int) string { return duel(ms) }, 21_000},
		"a race with no length":         {func(ms int) string { return strings.Replace(duel(ms), `"laps":2,`, "", 1) }, 25_000},
		"qualifying":                    {qualifying, 25_000},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			d := harness.Start(t, "serve", "--record", dir)
			for ms := 0; ms <= c.until; ms += 1000 {
				d.Send(c.frame(ms))
			}
			d.StateAt(int64(c.until))
			require.Equal(t, "a b", sheetOf(t, d, ""))
			rule(t, d, "", "a", `"kind":"time","ms":5000`)
			check := func(results state.Results) {
				assert.Equal(t, []any{"b a", new(int64(3500))}, []any{sheet(results), results.Results[1].GapMs})
			}
			check(harness.JSON[state.Results](d, "/v1/results"))
			tower := harness.Await(d, "/v1/state", func(m state.Message) bool { return towerSheet(m) == "b a" })
			assert.EqualValues(t, 3500, *tower.Standings[1].GapMs)
			d.Stop(os.Interrupt)
			check(resultsOf(t, dir))
			check(resultsOf(t, recordingsIn(t, dir)[0]))
		})
	}
}

func TestAGameThatStopsAtTheWinnersFlagRetiresNobody(t *testing.T) {
	t.Parallel()
	d := harness.Start(t, "serve")
	sendAll(d, duelFrames(0, 21_000))
	second := harness.Await(d, "/v1/state", func(m state.Message) bool { return m.Race.Phase == state.PhaseFinished }).Standings[1]
	assert.Equal(t, []any{"finished", new(int64(1500)), (*int64)(nil), 0}, []any{second.Status, second.GapMs, second.FinishMs, second.LapsDown})
	result := harness.JSON[state.Results](d, "/v1/results").Results[1]
	assert.Equal(t, []any{"finished", new(int64(1500)), (*int64)(nil), 0}, []any{result.Status, result.GapMs, result.FinishMs, result.LapsDown})
}

func TestAPenaltyThatWouldDoNothingIsRefused(t *testing.T) {
	t.Parallel()
	d := harness.Start(t, "serve")
	sendAll(d, duelFrames(0, 5000))
	d.Send(`{"t_ms":6000,"racers":[{"id":"a","dist":0.6},{"id":"b","dist":0.45,"status":"retired"}]}`)
	d.StateAt(6000)
	assert.Regexp(t, "^400 .*has retired", statusAndBody(d.Steer("POST", "/v1/rulings", ruling("b", `"kind":"time","ms":5000`))))
}

func TestADisqualifiedRacerHoldsNoFastestLap(t *testing.T) {
	t.Parallel()
	d := harness.Start(t, "serve")
	finishDuel(d, "first")
	holder := harness.JSON[state.Results](d, "/v1/results").Race.FastestLap.ID
	rule(t, d, "", holder, disqualify)
	other := map[string]string{"a": "b", "b": "a"}[holder]
	harness.Await(d, "/v1/state", func(m state.Message) bool { return m.Race.FastestLap.ID == other })
	finishDuel(d, "second")
	for route, path := range map[string]string{"results?run=1": "race", "laps?run=1": "race", "races": "races.0"} {
		assert.Equal(t, other, gjson.Get(d.Get("/v1/"+route).Body, path+".fastest_lap.id").Str, route)
	}
}

func TestARecordingShowsTheKeyNamesAndRulingsOfTheArchiveBesideIt(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	d := harness.Start(t, "serve", "--record", dir, "--roster", saved(t, "id,name", "a,Ann", "b,Bob"))
	finishDuel(d, "first")
	finishDuel(d, "second")
	rule(t, d, "", "a", disqualify)
	live, events := harness.JSON[state.Results](d, "/v1/results"), d.Get("/v1/events").Body
	d.Stop(os.Interrupt)
	file, before := recordingsIn(t, dir)[1], archiveBytes(t, dir)

	fromFile := resultsOf(t, file)
	assert.Equal(t, []any{live.Race.Key, live.Results}, []any{fromFile.Race.Key, fromFile.Results})
	assert.Equal(t, "Bo", resultsOf(t, file, "--roster", saved(t, "id,name", "b,Bo")).Results[0].Name)
	ticks := printed(t, file)
	assert.Equal(t, "b a!", towerSheet(ticks[len(ticks)-1]))

	replay := harness.Start(t, "replay", file)
	end := harness.Await(replay, "/v1/state", func(m state.Message) bool { return m.Race.Phase == state.PhaseFinished })
	assert.Equal(t, []any{live.Race.Key, "b a!", "Bob"}, []any{end.Race.Key, towerSheet(end), end.Standings[0].Name})
	assert.Equal(t, live.Results, harness.JSON[state.Results](replay, "/v1/results?race="+live.Race.Key).Results)
	assert.Equal(t, events, replay.Get("/v1/events").Body)
	assert.Regexp(t, "^409 .*racefeedd --record", statusAndBody(replay.Steer("POST", "/v1/rulings", ruling("b", disqualify))))
	assert.Equal(t, http.StatusConflict, replay.Steer("DELETE", "/v1/rulings/1", "").Status)

	trial := harness.Start(t, "replay", file, "--no-record")
	harness.Await(trial, "/v1/state", func(m state.Message) bool { return m.Race.Phase == state.PhaseFinished })
	steer(t, trial, "DELETE", "/v1/rulings/1", "")
	assert.Equal(t, "a b", sheetOf(t, trial, ""))
	assert.Equal(t, before, archiveBytes(t, dir))
}

// testdata/third-archive was written by the release that made version 3 of the archive, and third-archive.json has that release's answers.
func TestAFolderWithTheThirdArchiveOpensWhole(t *testing.T) {
	t.Parallel()
	addedSince := regexp.MustCompile(`"(key|race)":"\w+",|"standby":true,|"standings":{"on":false,"auto":true,"place":"right","options":{}},`)
	for _, recorded := range []bool{true, false} {
		dir := copied(t, "third-archive")
		for _, file := range recordingsIn(t, dir) {
			if !recorded {
				require.NoError(t, os.Remove(file))
			}
		}
		assert.Equal(t, "a b c!", sheet(resultsOf(t, dir)), "before it is migrated")
		for range 2 {
			d := harness.Start(t, "serve", "--record", dir)
			for route, was := range gjson.Parse(source(t, "tests/testdata/third-archive.json")).Map() {
				// With its recording, the last race may still be recent enough to be the present one, and to be on air.
				if route != "/v1/show" || !recorded {
					assert.JSONEq(t, was.Raw, addedSince.ReplaceAllString(string(answered[json.RawMessage](t, d, route)), ""), route)
				}
			}
			harness.Await(d, "/v1/state?show=true", func(m withShow) bool { return gjson.GetBytes(m.Show.Results, "results.0.id").Str == "b" })
			assert.Len(t, harness.JSON[raceList](d, "/v1/races?driver=cy+%C3%A7elik").Races, 2)
			d.Stop(os.Interrupt)
		}
		d := harness.Start(t, "serve", "--record", dir)
		d.Send(`{"feed":"league","race_id":"next","track":"Oval","t_ms":-5000,"racers":[{"id":"a","dist":0,"x":200,"y":0}]}`)
		assert.Equal(t, 3, harness.Await(d, "/v1/state?feed=league", harness.ClockAt(-5000)).Race.Run)
		harness.Await(d, "/v1/track?feed=league", func(r track.Report) bool { return r.Run == 3 && r.Whole })
		assert.EqualValues(t, 5, rule(t, d, "feed=league", "a", `"kind":"note"`))
	}
}

func TestARaceWhoseRecordingIsShortOrMissingIsNeitherCutNorSplitByARestart(t *testing.T) {
	t.Parallel()
	for _, short := range []bool{true, false} {
		dir := t.TempDir()
		d := harness.Start(t, "serve", "--record", dir)
		finishDuel(d, "first")
		sendAll(d, duelFrames(0, 3000, `"race_id":"second"`))
		onDisk(t, dir, `"t_ms":3000`)
		file := recordingsIn(t, dir)[1]
		early, err := os.ReadFile(file)
		require.NoError(t, err)
		harness.Await(d, "/v1/state", func(m state.Message) bool { return !m.Live })
		harness.Until(t, "the silence is long", func() bool { return harness.JSON[state.Ingest](d, "/v1/ingest").Senders[0].AgoMs > 2500 })
		sendAll(d, duelFrames(4000, 12_000, `"race_id":"second"`))
		d.StateAt(12_000)
		rule(t, d, "", "a", disqualify)
		d.Stop(os.Interrupt)
		require.NoError(t, os.Remove(file))
		if short {
			require.NoError(t, os.WriteFile(file, early, 0o600))
		}

		harness.Start(t, "serve", "--record", dir).Stop(os.Interrupt)
		assert.Equal(t, 1, resultsOf(t, dir).Results[0].LapsCompleted)
		d = harness.Start(t, "serve", "--record", dir)
		sendAll(d, duelFrames(13_000, 23_000, `"race_id":"second"`))
		end := d.StateAt(23_000)
		assert.Equal(t, []any{2, "b a!"}, []any{end.Race.Run, towerSheet(end)})
	}
}
