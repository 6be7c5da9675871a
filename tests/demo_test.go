package tests

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/racefeedd/racefeedd/internal/game/sim"
	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/tests/harness"
)

func TestTheDemoRunsTheSameRaceAsSimWithTimeToReadTheGridAndTheResult(t *testing.T) {
	t.Parallel()
	usual, demo := sim.New(sim.Config{Seed: 1, Cars: 4, Laps: 1}), sim.New(sim.Config{Seed: 1, Cars: 4, Laps: 1, Demo: true})
	assert.Equal(t, -5*time.Second, demo.Begins())
	var at time.Duration
	for ; !usual.Over(); at += time.Second {
		require.Equal(t, usual.Frame(at).Samples, demo.Frame(at).Samples)
	}
	demo.Frame(at + 23*time.Second)
	assert.False(t, demo.Over())
	demo.Frame(at + 24*time.Second)
	assert.True(t, demo.Over())
}

func TestTheDemosRacesAndRulingsAreStoredNowhereAndAGamesAre(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	d := harness.Start(t, "demo", "--record", dir, "--laps", "1", "--speed", "60")
	simulated := harness.Await(d, "/v1/races", func(list raceList) bool { return len(list.Races) > 1 }).Races[0]
	winner := harness.JSON[state.Results](d, "/v1/results?race="+simulated.Key).Results[0].ID
	rule(t, d, "race="+simulated.Key, winner, `"kind":"disqualify"`)
	assert.NotEqual(t, winner, harness.JSON[state.Results](d, "/v1/results?race="+simulated.Key).Results[0].ID)

	sendAll(d, duelFrames(0, 12_000))
	assert.Len(t, harness.Await(d, "/v1/state", func(m state.Message) bool { return m.Race.ID == "" && harness.ClockAt(12_000)(m) }).Standings, 2)
	assert.Len(t, harness.JSON[raceList](d, "/v1/races").Races, 1)
	require.Zero(t, d.Stop(os.Interrupt))

	files := recordingsIn(t, dir)
	require.Len(t, files, 1)
	assert.Len(t, resultsOf(t, files[0]).Results, 2)
	assert.Equal(t, []int{1}, racesIn(t, dir).runs())
	stored, err := os.ReadFile(filepath.Join(dir, "races.db"))
	require.NoError(t, err)
	assert.NotContains(t, string(stored), simulated.Key)
}

func TestTheDemoRunsUntilAGameSendsAndThatGamesRaceGoesOn(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	d := harness.Start(t, "serve", "--record", dir)
	sendAll(d, duelFrames(0, 12_000))
	before := d.StateAt(12_000).Race
	require.Zero(t, d.Stop(os.Interrupt))

	d = harness.Start(t, "demo", "--record", dir)
	harness.Await(d, "/v1/state", func(m state.Message) bool { return m.Live && len(m.Standings) == 20 })
	sendAll(d, duelFrames(13_000, 13_000))
	after := harness.Await(d, "/v1/state", func(m state.Message) bool { return len(m.Standings) == 2 && harness.ClockAt(13_000)(m) })
	assert.Equal(t, []any{before.Key, before.Run, before.FastestLap}, []any{after.Race.Key, after.Race.Run, after.Race.FastestLap})
	require.Zero(t, d.Stop(os.Interrupt))
	assert.Len(t, recordingsIn(t, dir), 1)
}

func TestTheDemoHasASeasonUntilAGameSends(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	d := harness.Start(t, "demo", "--record", dir)
	standings := func() string { return d.Get("/v1/standings").Body }
	harness.Until(t, "the demo's season", func() bool { return gjson.Get(standings(), "standings.#").Int() == 20 })
	assert.Equal(t, `["counted","counted","counted","counted"]`, gjson.Get(standings(), "rounds.#.sessions.0.state").Raw)
	assert.Len(t, gjson.Get(standings(), "standings.0.country").Str, 2)
	assert.Len(t, gjson.Get(d.Get("/v1/grid").Body, "qualifying_ms").Map(), 20)
	assert.NotEmpty(t, harness.JSON[state.Message](d, "/v1/state").Standings[0].Country)

	sendAll(d, duelFrames(0, 12_000))
	harness.Until(t, "the season to go", func() bool { return d.Get("/v1/seasons").Body == `{"seasons":[]}`+"\n" })
	require.Zero(t, d.Stop(os.Interrupt))
	assert.Equal(t, []int{1}, racesIn(t, dir).runs())
}
