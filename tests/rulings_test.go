package tests

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	_ "modernc.org/sqlite"

	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/tests/harness"
)

func statusAndBody(r harness.Response) string { return fmt.Sprint(r.Status, " ", r.Body) }

// finishDuel runs a race that a wins by 1.5 s.
func finishDuel(d *harness.Daemon, id string) {
	sendAll(d, duelFrames(0, 23_000, `"race_id":"`+id+`"`))
	harness.Await(d, "/v1/state", func(m state.Message) bool { return m.Race.ID == id && m.Race.Phase == state.PhaseFinished })
}

func everyFormat(d *harness.Daemon, query string) (texts []string) {
	for _, format := range []string{"json", "csv", "table"} {
		texts = append(texts, d.Get("/v1/results?format="+format+query).Body)
	}
	return texts
}

func TestARulingOnAnArchivedRaceIsInEveryFormatUntilWithdrawn(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	d := harness.Start(t, "serve", "--record", dir)
	finishDuel(d, "first")
	finishDuel(d, "second")
	before, second := everyFormat(d, "&run=1"), everyFormat(d, "&run=2")
	steer(t, d, "POST", "/v1/show/results/on?run=1", "")

	const reason = "=1+1, \"cut\" <b>\x1b[2J"
	made := d.Steer("POST", "/v1/rulings?run=1", `{"id":"a","kind":"time","ms":5000,"reason":"=1+1, \"cut\" <b>\u001b[2J"}`)
	assert.Regexp(t, `^201 {"n":1,"id":"a","kind":"time","ms":5000,.*"feed":"default","run":1,`, statusAndBody(made))
	assert.JSONEq(t, `{"rulings":[`+made.Body+`]}`, d.Get("/v1/rulings?run=1").Body)
	assert.JSONEq(t, `{"rulings":[]}`, d.Get("/v1/rulings").Body)
	assert.Regexp(t, `"results":\[{"pos":1,"id":"b"`, d.Get("/v1/state?show=true").Body)
	assert.Equal(t, second, everyFormat(d, "&run=2"))

	loser, after := harness.JSON[state.Results](d, "/v1/results?run=1").Results[1], everyFormat(d, "&run=1")
	assert.Equal(t, []any{"a", int64(25_000), int64(3500), reason}, []any{loser.ID, *loser.FinishMs, *loser.GapMs, loser.Rulings[0].Reason})
	records, err := csv.NewReader(strings.NewReader(after[1])).ReadAll()
	require.NoError(t, err)
	assert.Equal(t, []string{"stints", "ruling_ms", "ruling_places", "rulings"}, records[0][21:25])
	assert.Equal(t, []string{"5000", "", "time +5 s: " + reason}, records[2][22:25])
	assert.Contains(t, after[2], "RULINGS\na  time +5 s: =1+1, \"cut\" <b> [2J\n")
	events := harness.JSON[struct{ Events []state.Event }](d, "/v1/events?run=1&type=ruling").Events
	require.Len(t, events, 1)
	assert.Equal(t, []any{"a", "time", reason}, []any{events[0].ID, events[0].Kind, events[0].Reason})

	d.Stop(os.Kill)
	for i, format := range []string{"json", "csv", "table"} {
		assert.Equal(t, after[i], output(t, "results", dir, "--run", "1", "--format", format))
	}
	d = harness.Start(t, "serve", "--record", dir)
	assert.Equal(t, after, everyFormat(d, "&run=1"))
	assert.Equal(t, http.StatusNoContent, d.Steer("DELETE", "/v1/rulings/1", "").Status)
	assert.Equal(t, before, everyFormat(d, "&run=1"))
	assert.Equal(t, http.StatusNotFound, d.Steer("DELETE", "/v1/rulings/1", "").Status)
	assert.Contains(t, steer(t, d, "POST", "/v1/rulings?run=1", `{"id":"b","kind":"note"}`), `"n":2,`)
}

func TestARulingIsAnnouncedOutlastsAFlashbackAndEndsWithItsRace(t *testing.T) {
	t.Parallel()
	d := harness.Start(t, "serve")
	viewer, highest, types := d.Watch("?view=tower"), int64(0), []string{}
	until := func(condition func(state.Message) bool) state.Message {
		return viewer.Until(func(m state.Message) bool {
			for _, e := range m.Events {
				if e.N > highest {
					highest, types = e.N, append(types, e.Type)
				}
			}
			return condition(m)
		})
	}
	sendAll(d, duelFrames(0, 15_000, `"race_id":1`))
	until(harness.ClockAt(15_000))
	steer(t, d, "POST", "/v1/rulings", `{"id":"a","kind":"time","ms":5000}`)
	assert.Equal(t, "a", until(func(m state.Message) bool { return m.Standings[0].Rulings != nil }).Standings[0].ID)
	sendAll(d, duelFrames(8000, 23_000, `"race_id":1,"dt_ms":16`))
	assert.Equal(t, "b", until(harness.ClockAt(23_000)).Standings[0].ID)
	assert.Regexp(t, "lap ruling rewind .*finished", strings.Join(types, " "))
	listed := harness.JSON[struct{ Events []state.Event }](d, "/v1/events").Events
	assert.Equal(t, highest, listed[len(listed)-1].N)

	sendAll(d, duelFrames(0, 2000, `"race_id":2`))
	assert.Empty(t, until(harness.ClockAt(2000)).Standings[0].Rulings)
}

func TestARulingOnTheGridIsForTheRaceThatIsAboutToStart(t *testing.T) {
	t.Parallel()
	d := harness.Start(t, "serve")
	finishDuel(d, "first")
	d.Send(`{"race_id":"second","t_ms":-5000,"racers":[{"id":"a","dist":0},{"id":"b","dist":0}]}`)
	d.StateAt(-5000)
	assert.Contains(t, steer(t, d, "POST", "/v1/rulings", `{"id":"a","kind":"time","ms":5000}`), `"run":2,`)
	assert.Contains(t, d.Get("/v1/rulings").Body, `"run":2,`)
	assert.Equal(t, "a", harness.JSON[state.Results](d, "/v1/results?run=1").Results[0].ID)
}

func TestABadRulingSaysWhyAndChangesNothing(t *testing.T) {
	t.Parallel()
	d := harness.Start(t, "serve")
	assert.Regexp(t, "^404 .*no race yet", statusAndBody(d.Steer("POST", "/v1/rulings", `{"id":"a","kind":"note"}`)))
	d.Send(`{"t_ms":1000,"racers":[{"id":3,"number":"14","name":"Ada","dist":0.1}]}`)
	d.StateAt(1000)
	for body, says := range map[string]string{
		``: "400 .*send such as", `{"id":"3","kind":"ban"}`: "400 .*use one of .*places.*time", `{"id":"3","kind":"time"}`: "400 .*ms is 0",
		`{"id":"3","kind":"time","ms":"5000"}`: "400 .*ms cannot be string", `{"id":"3","kind":"time","ms":1e30}`: "400 .*ms cannot be",
		`{"id":"3","kind":"time","ms":86400001}`: "400 .*limit", `{"id":"3","kind":"places","places":257}`: "400 .*limit",
		`{"id":"3","kind":"note","ms":1}`: "400 .*takes no ms", `{"id":"3","kind":"time","seconds":5}`: "400 .*seconds", `{"kind":"note"}`: "400 .*no racer",
		`{"id":"14","kind":"note"}`: `400 .*the id of Ada is \\"3`, `{"id":"3","kind":"note"}{}`: "400 .*more after", "{\"id\":\"3\",\"kind\":\"note\",\"reason\":\"\xe9\"}": "400 .*UTF-8",
		`{"id":"3","kind":"note","reason":"` + strings.Repeat("x", 201) + `"}`: "400 .*limit of 200", strings.Repeat(" ", 5000): "413 ",
	} {
		assert.Regexp(t, says, statusAndBody(d.Steer("POST", "/v1/rulings", body)), body)
	}
	for query, says := range map[string]string{"run=9": "404 ", "feed=x": "404 ", "run=x": "400 ", "race=1": "404 .*key", "heat=1": "400 .*feed and run", "run=": "400 ", "run=0": "400 ", "race=": "400 "} {
		assert.Regexp(t, says, statusAndBody(d.Steer("POST", "/v1/rulings?"+query, `{"id":"3","kind":"note"}`)), query)
	}
	assert.JSONEq(t, `{"rulings":[]}`, d.Get("/v1/rulings").Body)
	assert.Contains(t, steer(t, d, "POST", "/v1/rulings", `{"id":3,"kind":"note"}`), `{"n":1,"id":"3",`)
}

func TestARulingThatCannotBeStoredIsNotMade(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	d := harness.Start(t, "serve", "--record", dir)
	finishDuel(d, "first")
	before := everyFormat(d, "")
	unlock := lockArchive(t, dir)
	assert.Regexp(t, "^503 .*nothing was changed.*locked", statusAndBody(d.Steer("POST", "/v1/rulings", `{"id":"a","kind":"disqualify"}`)))
	assert.Contains(t, steer(t, d, "POST", "/v1/show/map/on", ""), `"map":{"on":true`)
	assert.Contains(t, d.Steer("GET", "/v1/control", "").Body, "would not survive a restart")
	unlock()
	assert.Equal(t, before, everyFormat(d, ""))
	harness.Until(t, "the show is stored", func() bool { return !strings.Contains(d.Steer("GET", "/v1/control", "").Body, "restart") })
}

func TestAnArchiveFromBeforeRulingsIsReadAsItIsAndCanBeRuledOn(t *testing.T) {
	t.Parallel()
	dir := copied(t, "first-archive")
	original, err := os.ReadFile(filepath.Join(dir, "races.db"))
	require.NoError(t, err)
	before := output(t, "results", dir, "--format", "json")
	read, err := os.ReadFile(filepath.Join(dir, "races.db"))
	require.NoError(t, err)
	assert.Equal(t, original, read, "a command that only reads")

	d := harness.Start(t, "serve", "--record", dir)
	assert.Equal(t, before, d.Get("/v1/results").Body)
	winner := harness.JSON[state.Results](d, "/v1/results").Results[0].ID
	steer(t, d, "POST", "/v1/rulings", `{"id":"`+winner+`","kind":"disqualify"}`)
	assert.NotEqual(t, winner, harness.JSON[state.Results](d, "/v1/results").Results[0].ID)
}
