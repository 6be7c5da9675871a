package tests

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	natsd "github.com/nats-io/nats-server/v2/server"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/racefeedd/racefeedd/internal/league/season"
	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/tests/harness"
	"github.com/racefeedd/racefeedd/tests/realdata"
)

// imported stores a table as a race, and returns its key.
func imported(t *testing.T, d *harness.Daemon, table string) string {
	t.Helper()
	made := d.Steer("POST", "/v1/races?started_at=2025-06-01", table)
	require.Equal(t, http.StatusCreated, made.Status, made.Body)
	return gjson.Get(made.Body, "race.key").Str
}

func seasonOf(keys ...string) string {
	var rounds []string
	for _, key := range keys {
		rounds = append(rounds, fmt.Sprintf(`{"sessions":[{"race":%q}]}`, key))
	}
	return `{"rounds":[` + strings.Join(rounds, ",") + `]}`
}

// table is such as "1 a 25; 2 b 18".
func table(d *harness.Daemon, route string) string {
	var lines []string
	for _, r := range gjson.Get(d.Get(route).Body, "standings").Array() {
		lines = append(lines, fmt.Sprint(r.Get("pos"), " ", r.Get("name"), " ", r.Get("points")))
	}
	return strings.Join(lines, "; ")
}

func TestRealSeasonsGiveTheOfficialStandingsAfterEveryRound(t *testing.T) {
	t.Parallel()
	everyone, scorers, nobody := func(string) bool { return true }, func(points string) bool { return points != "0" }, func(string) bool { return false }
	for year, hasPosition := range map[string]func(points string) bool{"2024": everyone, "2021": scorers, "2020": everyone, "1988": nobody} {
		t.Run(year, func(t *testing.T) {
			t.Parallel()
			folder := "seasons/f1-" + year + "/"
			results, err := os.ReadFile(realdata.Path(t, folder+"results.csv"))
			require.NoError(t, err)
			text, err := os.ReadFile(realdata.Path(t, folder+"season.json"))
			require.NoError(t, err)
			lines, sessions := strings.Split(strings.TrimSpace(string(results)), "\n"), map[string]string{}
			for _, line := range lines[1:] {
				session, _, _ := strings.Cut(line, ",")
				sessions[session] += "\n" + line
			}
			d, document := harness.Start(t, "serve"), string(text)
			for session, rows := range sessions {
				document = strings.Replace(document, `"`+session+`"`, `"`+imported(t, d, lines[0]+rows)+`"`, 1)
			}
			require.Equal(t, http.StatusCreated, d.Steer("PUT", "/v1/seasons/"+year, document).Status)

			tables := map[string][]*season.Row{}
			for _, want := range official(t, folder+"standings.csv") {
				route := fmt.Sprintf("/v1/seasons/%s/standings?of=%s&after=%s", year, want["of"], want["after"])
				if tables[route] == nil {
					tables[route] = harness.JSON[season.Standings](d, route).Standings
				}
				i := slices.IndexFunc(tables[route], func(r *season.Row) bool { return r.Name == want["name"] })
				require.GreaterOrEqual(t, i, 0, want)
				assert.Equal(t, want["points"], fmt.Sprint(tables[route][i].Points), want)
				if hasPosition(want["points"]) {
					assert.Equal(t, want["pos"], fmt.Sprint(tables[route][i].Pos), want)
				}
			}
		})
	}
}

func TestALateRulingMovesTheStandingsUntilItIsWithdrawn(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	d := harness.Start(t, "serve", "--record", dir)
	finishDuel(d, "first")
	first := harness.JSON[state.Results](d, "/v1/results").Race.Key
	finishDuel(d, "second")
	steer(t, d, "PUT", "/v1/seasons/cup", seasonOf(first, imported(t, d, "pos,name\n1,B\n2,a")))
	d.Stop(os.Kill)

	d = harness.Start(t, "serve", "--record", dir)
	const route = "/v1/seasons/cup/standings"
	everything := func() []string {
		return append(everyFormat(d, "&race="+first), d.Get(route).Body, d.Get(route+"?format=csv").Body, d.Get("/v1/laps?race="+first).Body, d.Get("/v1/races?feed=*&before=2").Body)
	}
	before := everything()
	assert.Equal(t, "1 B 43; 1 a 43", table(d, route))
	assert.Contains(t, before[0], `"points":25}`)
	for ruling, want := range map[string]string{
		`"id":"a","kind":"time","ms":5000`:            "1 B 50; 2 a 36",
		`"id":"a","kind":"status","status":"retired"`: "1 B 50; 2 a 18",
		`"id":"a","kind":"identify","name":"Cy"`:      "1 B 43; 2 Cy 25; 3 a 18",
		`"kind":"void"`:                               "1 B 25; 2 a 18",
		`"kind":"declare","lap":1`:                    "1 B 43; 1 a 43",
		`"id":"a","kind":"strike","lap":1`:            "1 B 43; 1 a 43",
		`"kind":"rename","name":"Opener"`:             "1 B 43; 1 a 43",
	} {
		made := steer(t, d, "POST", "/v1/rulings?race="+first, "{"+ruling+"}")
		assert.Equal(t, want, table(d, route), ruling)
		assert.NotEqual(t, before, everything(), ruling)
		steer(t, d, "DELETE", "/v1/rulings/"+gjson.Get(made, "n").Raw, "")
		assert.Equal(t, before, everything(), ruling)
	}
}

func TestACrashedRaceScoresOnceItsResultIsDeclared(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	d := harness.Start(t, "serve", "--record", dir)
	sendAll(d, duelFrames(0, 14_000, `"race_id":"crashed"`))
	crashed := d.StateAt(14_000).Race.Key
	steer(t, d, "PUT", "/v1/seasons/cup", seasonOf(crashed))
	finishDuel(d, "next")
	const route = "/v1/seasons/cup/standings"
	assert.Equal(t, `["abandoned",[]]`, gjson.Get(d.Get(route).Body, "[rounds.0.sessions.0.state,standings]").Raw)
	assert.Equal(t, http.StatusNotFound, d.Get("/v1/seasons/%25zz/standings").Status)

	steer(t, d, "POST", "/v1/rulings?race="+crashed, `{"kind":"declare","lap":1}`)
	assert.Equal(t, "1 a 25; 2 b 18", table(d, route))
	served := d.Get("/v1/results?race=" + crashed).Body
	d.Stop(os.Interrupt)
	for _, from := range [][]string{{dir, "--race", crashed}, {recordingsIn(t, dir)[0]}} {
		printed := output(t, append([]string{"results", "--format", "json"}, from...)...)
		assert.JSONEq(t, gjson.Get(served, "results").Raw, gjson.Get(printed, "results").Raw, from)
	}
}

// testdata/fourth-archive was written by the release that made version 4 of the archive, and fourth-archive.json has that release's answers.
func TestTheFourthArchiveOpensWholeAndTakesCorrectionsAndSeasons(t *testing.T) {
	t.Parallel()
	dir := copied(t, "fourth-archive")
	assert.Equal(t, "b a c", sheet(resultsOf(t, dir)), "before it is migrated")
	d := harness.Start(t, "serve", "--record", dir)
	for route, was := range gjson.Parse(source(t, "tests/testdata/fourth-archive.json")).Map() {
		assert.JSONEq(t, was.Raw, d.Get(route).Body, route)
	}
	key := resultsOf(t, dir).Race.Key
	made := steer(t, d, "POST", "/v1/rulings?race="+key, `{"id":"a","kind":"disqualify"}`)
	assert.JSONEq(t, `{"id":"b","lap":1,"ms":11000}`, gjson.Get(d.Get("/v1/races?feed=*").Body, "races.0.fastest_lap").Raw)
	steer(t, d, "DELETE", "/v1/rulings/"+gjson.Get(made, "n").Raw, "")
	steer(t, d, "PUT", "/v1/seasons/cup", seasonOf(key))
	assert.EqualValues(t, 4, gjson.Get(steer(t, d, "POST", "/v1/rulings?race="+key, `{"kind":"declare","lap":1}`), "n").Int())
	d.Stop(os.Kill)
	// After one lap the others are 1 s and 2 s behind Ann Moss, who has a penalty of 4 s.
	assert.Equal(t, "1 Bo Lind 25; 2 Cy Çelik 18; 3 Ann Moss 15", table(harness.Start(t, "serve", "--record", dir), "/v1/seasons/cup/standings"))
}

func TestCorrectionsAreInTicksAndListsAndOutlastARestart(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "roster.csv"), []byte("name,country\nSam Okafor,NG\n"), 0o600))
	d := harness.Start(t, "serve", "--record", dir)
	sendAll(d, duelFrames(0, 14_000))
	d.StateAt(14_000)
	for _, ruling := range []string{`"kind":"declare","lap":1`, `"kind":"identify","id":"b","name":"Sam Okafor","number":7`, `"kind":"rename","name":"Heat"`} {
		steer(t, d, "POST", "/v1/rulings", "{"+ruling+"}")
	}
	for range 2 {
		m := harness.Await(d, "/v1/state", func(m state.Message) bool { return m.Race.Name == "Heat" && m.Race.Phase == state.PhaseFinished })
		assert.Equal(t, state.Identity{ID: "b", Name: "Sam Okafor", Number: "7", Country: "NG"}, m.Standings[1].Identity)
		assert.Equal(t, []any{new(int64(11_500)), new(int64(1500)), 1}, []any{m.Standings[1].FinishMs, m.Standings[1].GapMs, m.Standings[1].Lap})
		assert.Regexp(t, `"name":"Heat".*"declared":true`, d.Get("/v1/races?driver=sam+okafor").Body)
		assert.Equal(t, `["declare"]`, gjson.Get(d.Get("/v1/events?type=ruling").Body, "events.#.kind").Raw)
		d.Stop(os.Kill)
		d = harness.Start(t, "serve", "--record", dir)
	}
}

func TestASeasonWithAMistakeOrFromAnOldVersionIsRefusedWhole(t *testing.T) {
	t.Parallel()
	d := harness.Start(t, "serve")
	key := imported(t, d, "pos,name\n1,Ada")
	assert.Equal(t, http.StatusUnauthorized, d.Do("PUT", "/v1/seasons/cup", seasonOf(key)).Status)
	made := d.Steer("PUT", "/v1/seasons/cup", seasonOf(key), "If-None-Match", "*")
	require.Equal(t, http.StatusCreated, made.Status)
	version := d.Get("/v1/seasons/cup").Header.Get("ETag")

	assert.Regexp(t, "^400 .*round 2: no race has the key", statusAndBody(d.Steer("PUT", "/v1/seasons/cup", seasonOf(key, "typo"))))
	assert.Regexp(t, "^400 .*cannot name a season", statusAndBody(d.Steer("PUT", "/v1/seasons/a%2Fb", seasonOf())))
	assert.Equal(t, http.StatusPreconditionFailed, d.Steer("PUT", "/v1/seasons/cup", seasonOf(), "If-None-Match", "*").Status)
	assert.JSONEq(t, seasonOf(key), d.Get("/v1/seasons/cup").Body)

	assert.Equal(t, http.StatusOK, d.Steer("PUT", "/v1/seasons/cup", seasonOf(), "If-Match", version).Status)
	assert.Equal(t, http.StatusPreconditionFailed, d.Steer("PUT", "/v1/seasons/cup", seasonOf(key), "If-Match", version).Status)
	assert.Equal(t, http.StatusPreconditionFailed, d.Steer("DELETE", "/v1/seasons/cup", "", "If-Match", version).Status)
	assert.Equal(t, http.StatusNoContent, d.Steer("DELETE", "/v1/seasons/cup", "").Status)
	assert.Equal(t, http.StatusNotFound, d.Get("/v1/seasons/cup/standings").Status)
}

func TestASeasonIsWrittenBackToAnArchiveThatWasRemoved(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	d := harness.Start(t, "serve", "--record", dir)
	steer(t, d, "PUT", "/v1/seasons/cup", seasonOf(imported(t, d, "pos,name\n1,Ada")))
	require.NoError(t, os.Remove(filepath.Join(dir, "races.db")))
	steer(t, d, "PUT", "/v1/seasons/other", seasonOf())
	d.Stop(os.Kill)
	assert.Equal(t, "1 Ada 25", table(harness.Start(t, "serve", "--record", dir), "/v1/seasons/cup/standings"))
}

func TestStandingsAsTheyStandFollowADelayAndReachAnEdge(t *testing.T) {
	t.Parallel()
	url := broker(t, &natsd.Options{}).ClientURL()
	origin, edge := harness.Start(t, "serve", "--nats", url), harness.Start(t, "edge", "--nats", url)
	earlier := imported(t, origin, "pos,name\n1,b\n2,c\n3,a")
	sendAll(origin, duelFrames(0, 12_000))
	running := origin.StateAt(12_000).Race.Key
	steer(t, origin, "PUT", "/v1/seasons/cup", seasonOf(earlier, running))

	const route = "/v1/seasons/cup/standings"
	harness.Until(t, "the edge to answer", func() bool { return edge.Get(route).Status == http.StatusOK })
	for _, d := range []*harness.Daemon{origin, edge} {
		assert.Equal(t, "1 b 25; 2 c 18; 3 a 15", table(d, route))
		assert.Equal(t, "1 b 43; 2 a 40; 3 c 18", table(d, route+"?live=true"))
		assert.Equal(t, "[[18,25,0],[0,1,-1]]", gjson.Get(d.Get(route+"?live=true").Body, "[standings.#.points_change,standings.#.pos_change]").Raw)
		assert.Equal(t, "1 b 25; 2 c 18; 3 a 15", table(d, route+"?live=true&delay=120"))
		assert.Regexp(t, "^404 .*no such season", statusAndBody(d.Get("/v1/seasons/other/standings")))
	}
	assert.Equal(t, origin.Get(route+"?format=csv").Body, edge.Get(route+"?format=csv").Body)

	// A minute into the race, automatic direction gives them a turn beside the tower.
	origin.Send(`{"t_ms":61000,"laps":20,"racers":[{"id":"a","dist":1.5},{"id":"b","dist":1.1}]}`)
	harness.Until(t, "the standings' turn", func() bool {
		return gjson.Get(edge.Get("/v1/show").Body, "graphics.[standings.on,tower.on]").Raw == "[true,true]"
	})
}
