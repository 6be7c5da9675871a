package tests

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/internal/league/races"
	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/tests/harness"
)

// weekend sends one short session after another.
type weekend struct {
	*harness.Daemon
	t        *testing.T
	sessions int
}

// qualifier is a racer's fields, with its best lap.
func qualifier(name string, bestMs int) string {
	return fmt.Sprintf(`"name":%q,"result":{"best_lap_ms":%d}`, name, bestMs)
}

// session gives the racers the ids 0, 1 and so on, drives a lap and a half, and returns the session's key.
func (w *weekend) session(frame string, racers ...string) string {
	w.sessions++
	for step := range 16 {
		var rows []string
		for id, racer := range racers {
			rows = append(rows, fmt.Sprintf(`{"id":"%d","dist":%g,%s}`, id, float64(step)/10, racer))
		}
		w.Sendf(`{"race_id":%d,"t_ms":%d,%s,"racers":[%s]}`, w.sessions, step*4000, frame, strings.Join(rows, ","))
	}
	return harness.Await(w.Daemon, "/v1/state", func(m state.Message) bool {
		return m.Race.Run == w.sessions && m.Race.TMs != nil && *m.Race.TMs == 60_000
	}).Race.Key
}

func (w *weekend) times(key string) map[string]int64 {
	return harness.JSON[races.Grid](w.Daemon, "/v1/grid?race="+key).QualifyingMs
}

func (w *weekend) rule(key string, ruling map[string]any) {
	body, err := json.Marshal(ruling)
	require.NoError(w.t, err)
	answer := w.Steer(http.MethodPost, "/v1/rulings?race="+key, string(body), "Content-Type", "application/json")
	require.Equal(w.t, http.StatusCreated, answer.Status, answer.Body)
}

const (
	qualifyingAtSpa = `"kind":"qualifying","track":"Spa"`
	raceAtSpa       = `"kind":"race","track":"Spa","laps":1`
)

func TestGridHasEachRacersTimeFromItsLastQualifyingSession(t *testing.T) {
	t.Parallel()
	w := &weekend{Daemon: harness.Start(t, "serve"), t: t}
	w.session(qualifyingAtSpa, qualifier("Ada", 30_100), qualifier("Ben", 30_200), qualifier("Cy", 30_300),
		qualifier("Dee", 30_400)+`,"team":"Kestrel","number":"7"`, qualifier("Player", 30_500), qualifier("Player", 30_600))
	last := w.session(qualifyingAtSpa, qualifier("Ben", 30_900), qualifier("Ada", 29_800))
	w.session(`"kind":"practice","track":"Spa"`, qualifier("Cy", 28_000))
	race := w.session(raceAtSpa, `"name":"CY"`, `"name":"Eve","team":"Kestrel","number":"7"`, `"name":"Ada"`, `"name":"Ben"`, `"name":"Player"`, `"name":"Newcomer"`)
	assert.Equal(t, map[string]int64{"0": 30_300, "1": 30_400, "2": 29_800, "3": 30_900}, w.times(race))

	w.rule(last, map[string]any{"kind": "disqualify", "id": "1"})
	w.rule(race, map[string]any{"kind": "identify", "id": "3", "name": "Somebody Else"})
	assert.Equal(t, map[string]int64{"0": 30_300, "1": 30_400}, w.times(race))
}

func TestGridHasNoTimesFromAnotherRacesQualifying(t *testing.T) {
	t.Parallel()
	w := &weekend{Daemon: harness.Start(t, "serve"), t: t}
	w.session(qualifyingAtSpa, qualifier("Ada", 30_100))
	abandoned := w.session(`"kind":"race","track":"Spa","laps":9`, `"name":"Ada"`)
	restarted, second := w.session(raceAtSpa, `"name":"Ada"`), w.session(raceAtSpa, `"name":"Ada"`)
	w.session(qualifyingAtSpa, qualifier("Ada", 30_200))
	elsewhere := w.session(`"kind":"race","track":"Monza"`, `"name":"Ada"`)

	assert.Equal(t, map[string]int64{"0": 30_100}, w.times(abandoned))
	assert.Equal(t, map[string]int64{"0": 30_100}, w.times(restarted))
	assert.Empty(t, w.times(second))
	assert.JSONEq(t, "{}", w.Get("/v1/grid?race="+elsewhere).Body)
	assert.Equal(t, http.StatusNotFound, w.Get("/v1/grid?race=unknown").Status)
}
