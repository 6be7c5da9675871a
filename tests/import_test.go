package tests

import (
	"encoding/json"
	"net/http"
	"net/url"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/tests/harness"
)

const importedHeat = "pos,name,laps,time\n1,Ann,20,30:00\n2,Bob,20,+1.5\nDNF,Cy,3,\n"

func importHeat(t *testing.T, d *harness.Daemon, query string) state.Race {
	t.Helper()
	answer := d.Steer("POST", "/v1/races?"+query, importedHeat)
	require.Equal(t, http.StatusCreated, answer.Status, answer.Body)
	var made state.Results
	require.NoError(t, json.Unmarshal([]byte(answer.Body), &made))
	return made.Race
}

func racesOfEveryFeed(d *harness.Daemon, query string) []state.ListedRace {
	return harness.JSON[struct{ Races []state.ListedRace }](d, "/v1/races?feed=*"+query).Races
}

func TestAnImportOutlastsACrashAndTakesRulings(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	d := harness.Start(t, "serve", "--record", dir)
	race := importHeat(t, d, "name=Heat+1&track=Spa&started_at=1988-04-03T16:00:00Z")
	d.Stop(os.Kill)

	d = harness.Start(t, "serve", "--record", dir)
	assert.Equal(t, []state.ListedRace{{Race: race, Feed: "imported"}}, racesOfEveryFeed(d, ""))
	assert.Equal(t, time.Date(1988, 4, 3, 16, 0, 0, 0, time.UTC), race.StartedAt)
	before := everyFormat(d, "&race="+race.Key)
	require.Equal(t, http.StatusCreated, d.Steer("POST", "/v1/rulings?race="+race.Key, `{"id":"1","kind":"time","ms":5000}`).Status)
	second := harness.JSON[state.Results](d, "/v1/results?race="+race.Key).Results[1]
	assert.Equal(t, []any{"Ann", int64(3500)}, []any{second.Name, *second.GapMs})
	d.Steer("DELETE", "/v1/rulings/1", "")
	assert.Equal(t, before, everyFormat(d, "&race="+race.Key))
	assert.Equal(t, 2, importHeat(t, d, "started_at=1988-04-03T16:00:00Z").Run)
}

func TestImportsThatShareAStartAreEachARaceOfTheList(t *testing.T) {
	t.Parallel()
	for _, store := range [][]string{{"--no-record"}, {"--record", t.TempDir()}} {
		d := harness.Start(t, append([]string{"serve"}, store...)...)
		var made, paged []string
		for _, query := range []string{"started_at=2025-06-01", "started_at=2025-06-01", "started_at=2025-06-01", "name=&started_at=", ""} {
			made = append(made, importHeat(t, d, query).Key)
		}
		for page := racesOfEveryFeed(d, "&limit=1"); len(page) > 0 && len(paged) <= len(made); {
			paged = append([]string{page[0].Key}, paged...)
			page = racesOfEveryFeed(d, "&limit=1&before="+url.QueryEscape(page[0].StartedAt.Format(time.RFC3339Nano)))
		}
		assert.Equal(t, made, paged)
	}
}

func TestAPreviewAndARefusedImportStoreNothing(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	d := harness.Start(t, "serve", "--record", dir)
	assert.Regexp(t, `^200 .*"name":"Bob".*"gap_ms":1500`, statusAndBody(d.Steer("POST", "/v1/races?preview=true", importedHeat)))
	assert.Regexp(t, `^400 .*line 5`, statusAndBody(d.Steer("POST", "/v1/races", importedHeat+"2,Di,20,")))
	for _, query := range []string{"dry_run=true", "preview=maybe", "kind=sprint", "started_at=yesterday"} {
		assert.Equal(t, http.StatusBadRequest, d.Steer("POST", "/v1/races?"+query, importedHeat).Status, query)
	}
	assert.Equal(t, http.StatusUnauthorized, d.Do("POST", "/v1/races", importedHeat).Status)
	second := harness.Start(t, "serve", "--record", dir)
	assert.Regexp(t, `^409 .*is refused because it would be lost`, statusAndBody(second.Steer("POST", "/v1/races", importedHeat)))
	assert.Empty(t, racesOfEveryFeed(d, ""))
	assert.Empty(t, racesOfEveryFeed(second, ""))
}

func TestAnImportLeavesARaceThatIsRunningAloneEvenInAFeedOfItsName(t *testing.T) {
	t.Parallel()
	for _, feed := range []string{"default", "imported"} {
		dir, fields := t.TempDir(), `"feed":"`+feed+`","race_id":"live"`
		d := harness.Start(t, "serve", "--record", dir)
		sendAll(d, duelFrames(0, 12_000, fields))
		live := d.StateAt(12_000).Race
		imported := importHeat(t, d, "")
		before := everyFormat(d, "&race="+imported.Key)
		assert.Equal(t, live.Key, harness.JSON[state.Results](d, "/v1/results").Race.Key)
		d.Stop(os.Interrupt)

		d = harness.Start(t, "serve", "--record", dir)
		sendAll(d, duelFrames(13_000, 23_000, fields))
		harness.Await(d, "/v1/state", func(m state.Message) bool { return m.Race.Phase == state.PhaseFinished })
		results := harness.JSON[state.Results](d, "/v1/results?race="+live.Key)
		assert.Equal(t, []any{1, new(int64(20_000))}, []any{results.Race.Run, results.Results[0].FinishMs}, feed)
		assert.Equal(t, before, everyFormat(d, "&race="+imported.Key), feed)
		assert.Len(t, racesOfEveryFeed(d, ""), 2, feed)
	}
}

func TestAnImportIsNotTheRaceThatARequestMeansWhileThereIsAnother(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	d := harness.Start(t, "serve", "--record", dir)
	finishDuel(d, "live")
	importHeat(t, d, "")
	d.Stop(os.Interrupt)
	assert.Contains(t, output(t, "results", dir, "--format", "json"), `"id":"live"`)
}
