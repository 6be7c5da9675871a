package tests

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/internal/game/acc/acctest"
	"github.com/racefeedd/racefeedd/internal/ingest"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/tests/harness"
	"github.com/racefeedd/racefeedd/tests/toy"
)

// racingCompetizione is a stand-in game whose race starts as soon as it is asked.
func racingCompetizione(t *testing.T, track string) *competizione {
	script := acctest.Sprint(0)
	script.Track, script.From = track, 0
	return serveCompetizione(t, &acctest.Game{Script: script, Password: accPassword})
}

func postCompetizione(d *harness.Daemon, addr any) harness.Response {
	return d.Steer(http.MethodPost, "/v1/games", fmt.Sprintf(`{"game":"acc","host":"%s","password":%q}`, addr, accPassword))
}

func addCompetizione(t *testing.T, d *harness.Daemon, addr any) (added ingest.ListedGame) {
	answer := postCompetizione(d, addr)
	require.Equal(t, http.StatusCreated, answer.Status, answer.Body)
	require.NoError(t, json.Unmarshal([]byte(answer.Body), &added))
	return added
}

func gamesOf(d *harness.Daemon) ingest.Listing {
	return harness.JSON[ingest.Listing](d, "/v1/games?key="+d.Key())
}

func awaitTrack(d *harness.Daemon, feed, track string) {
	harness.Await(d, "/v1/state?feed="+feed, func(m state.Message) bool { return m.Live && m.Race.Track == track && len(m.Standings) > 0 })
}

func TestAnAddedGameIsTimedAndConnectedAgainAfterARestartUntilItIsRemoved(t *testing.T) {
	t.Parallel()
	dir, game := t.TempDir(), racingCompetizione(t, "Quarry")
	start := func() *harness.Daemon { return harness.Start(t, "serve", "--record", dir, "--overlays", dir) }
	d := start()
	added := addCompetizione(t, d, game.addr)
	awaitTrack(d, "", "Quarry")
	// A kill in the first second would leave an empty recording, which cannot be searched for the password.
	harness.Until(t, "the recording is written", func() bool {
		return slices.ContainsFunc(recordingsIn(t, dir), func(path string) bool {
			info, err := os.Stat(path)
			return err == nil && info.Size() > 0
		})
	})
	d.Stop(os.Kill)
	shown := d.Greeting() + d.Log()

	d = start()
	awaitTrack(d, added.Feed, "Quarry")
	listed := gamesOf(d).Games
	require.Len(t, listed, 1)
	assert.Equal(t, []any{added.ID, game.addr, ""}, []any{listed[0].ID, listed[0].Addr, listed[0].Problem})
	assert.NotNil(t, listed[0].AgoMs)

	shown += postCompetizione(d, game.addr).Body
	for _, route := range strings.Fields("/v1/games /v1/control /v1/ingest /v1/state /v1/feeds /metrics /custom/.games.json /custom/") {
		shown += d.Steer(http.MethodGet, route, "").Body
	}
	assert.NotContains(t, shown, accPassword)
	assert.Equal(t, []string{".games.json"}, filesWith(t, dir, accPassword))
	if info, err := os.Stat(filepath.Join(dir, ".games.json")); assert.NoError(t, err) && runtime.GOOS != "windows" {
		assert.Equal(t, fs.FileMode(0o600), info.Mode())
	}

	before := game.goodbyes()
	require.Equal(t, http.StatusNoContent, d.Steer(http.MethodDelete, "/v1/games/"+added.ID, "").Status)
	harness.Until(t, "the daemon has said goodbye", func() bool { return game.goodbyes() > before })
	assert.Empty(t, harness.JSON[state.Ingest](d, "/v1/ingest").Connections)
	assert.Equal(t, http.StatusNotFound, d.Steer(http.MethodDelete, "/v1/games/"+added.ID, "").Status)
	assert.Empty(t, filesWith(t, dir, accPassword))
	if runtime.GOOS != "windows" {
		require.Zero(t, d.Stop(os.Interrupt))
		assertKeepsSecret(t, d, dir, accPassword)
	}
	d.Stop(os.Kill)
	assert.Empty(t, gamesOf(start()).Games)
}

// filesWith names the files of a folder that hold a text.
func filesWith(t *testing.T, dir, text string) (names []string) {
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	for _, entry := range entries {
		// A folder, or a file that has just gone, holds nothing.
		if content, _ := os.ReadFile(filepath.Join(dir, entry.Name())); strings.Contains(string(content), text) {
			names = append(names, entry.Name())
		}
	}
	return names
}

func TestAddingAndRemovingAGameLeavesTheOneOnAirAlone(t *testing.T) {
	t.Parallel()
	first, second := racingCompetizione(t, "Quarry"), racingCompetizione(t, "Harbour")
	d := first.daemon(t, accPassword, t.TempDir())
	awaitTrack(d, "", "Quarry")
	viewer := d.Watch("")
	onAir, goodbyes := viewer.Next(), first.goodbyes()

	added := addCompetizione(t, d, second.addr)
	awaitTrack(d, added.Feed, "Harbour")
	require.Equal(t, http.StatusNoContent, d.Steer(http.MethodDelete, "/v1/games/"+added.ID, "").Status)
	removedAt := *harness.JSON[state.Message](d, "/v1/state").Race.TMs
	viewer.Until(func(m state.Message) bool {
		require.Equal(t, []any{onAir.Feed, onAir.Race.Key, true}, []any{m.Feed, m.Race.Key, m.Live})
		return *m.Race.TMs > removedAt+time.Second.Milliseconds()
	})
	assert.Equal(t, goodbyes, first.goodbyes())
}

func TestAGameOfTheFlagIsShownAndStaysAndTheFolderRemembersItsOwn(t *testing.T) {
	t.Parallel()
	dir, game := t.TempDir(), racingCompetizione(t, "Quarry")
	d := harness.Start(t, "serve", "--record", dir)
	added := addCompetizione(t, d, game.addr)
	d.Stop(os.Kill)

	d = game.daemon(t, accPassword, dir)
	listed := gamesOf(d).Games
	require.Len(t, listed, 1)
	assert.True(t, listed[0].Fixed)
	refused := d.Steer(http.MethodDelete, "/v1/games/"+listed[0].ID, "")
	assert.Equal(t, http.StatusConflict, refused.Status)
	assert.Contains(t, refused.Body, "--connect")
	assert.Equal(t, http.StatusConflict, postCompetizione(d, strings.Replace(game.addr, "127.0.0.1", "localhost", 1)).Status)
	other := addCompetizione(t, d, toy.Listen(t, 0).Addr)
	d.Stop(os.Kill)

	listed = gamesOf(harness.Start(t, "serve", "--record", dir)).Games
	require.Len(t, listed, 2)
	assert.Equal(t, []any{added.ID, false, other.ID}, []any{listed[0].ID, listed[0].Fixed, listed[1].ID})
}

func TestADaemonThatKeepsNothingConnectsAGameAndSaysThatItIsNotKept(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	addCompetizione(t, harness.Start(t, "serve", "--record", dir), toy.Listen(t, 0).Addr)
	kept, err := os.ReadFile(filepath.Join(dir, ".games.json"))
	require.NoError(t, err)
	for flag, reason := range map[string]string{"--no-record": "--no-record", "--record=" + dir: "another racefeedd"} {
		d := harness.Start(t, "serve", flag, "--control-key", "open")
		assert.Empty(t, gamesOf(d).Games)
		addCompetizione(t, d, racingCompetizione(t, "Quarry").addr)
		awaitTrack(d, "", "Quarry")
		assert.Contains(t, gamesOf(d).NotKept, reason)
	}
	now, err := os.ReadFile(filepath.Join(dir, ".games.json"))
	require.NoError(t, err)
	assert.Equal(t, kept, now)
}

func TestAWrongGameIsRefusedWithTheReasonAndWithoutThePassword(t *testing.T) {
	t.Parallel()
	d, game := harness.Start(t, "serve", "--token", "viewer"), toy.Listen(t, 0).Addr
	file := fmt.Sprintf("%q", filepath.Join(t.TempDir(), "s3cret"))
	for _, c := range []struct {
		body   string
		status int
		says   string
	}{
		{`{"game":"s3cret"}`, 400, "use one of ac, acc, iracing"},
		{`{"game":"acc","password":"s3cret"}`, 400, "the host is missing"},
		{`{"game":"acc","host":"acc://:s3cret@GAME"}`, 400, "the host or the port is wrong"},
		{`{"game":"acc","host":"127.0.0.1","port":0}`, 400, "from 1 to 65535"},
		{`{"game":"acc","host":"127.0.0.1","port":70000}`, 400, "up to 65535"},
		{`{"game":"acc","host":"GAME","password":s3cret}`, 400, "send one JSON object"},
		{`{"game":"acc","host":"GAME","listen":0}`, 400, "has no listen port"},
		{`{"game":"ac","host":"GAME","listen":0,"password":"s3cret"}`, 400, "takes no password"},
		{`{"game":"acc","host":"GAME","password":"` + strings.Repeat("s3cret", 50) + `"}`, 400, "limit of 256 bytes"},
		{`{"game":"acc","host":"GAME"}` + strings.Repeat(" ", limits.GameSettings), 413, "over the limit"},
		{`{"game":"acc","host":"` + d.UDP + `"}`, 409, "own UDP port"},
		{`{"game":"iracing","path":` + file + `}`, 400, "only these fields"},
		{`{"game":"iracing","host":` + file + `}`, 400, "has no host"},
	} {
		answer := d.Steer(http.MethodPost, "/v1/games", strings.ReplaceAll(c.body, "GAME", game.String()))
		assert.Equal(t, c.status, answer.Status, c.body)
		assert.Contains(t, answer.Body, c.says)
		assert.NotContains(t, answer.Body, "s3cret")
	}
	for method, route := range map[string]string{http.MethodGet: "/v1/games", http.MethodPost: "/v1/games", http.MethodDelete: "/v1/games/1"} {
		assert.Equal(t, http.StatusUnauthorized, d.Do(method, route+"?token=viewer", "").Status, method)
	}
	assert.Empty(t, gamesOf(d).Games)
	assert.NotContains(t, d.Log(), "s3cret")
}

func TestAReplaySaysThatItConnectsToNoGame(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "race.jsonl")
	require.NoError(t, os.WriteFile(file, []byte(`{"t_ms":0,"racers":[{"id":"a","dist":0}]}`+"\n"), 0o600))
	answer := harness.Start(t, "replay", file).Steer(http.MethodGet, "/v1/games", "")
	assert.Equal(t, http.StatusNotFound, answer.Status)
	assert.Contains(t, answer.Body, "this is a replay")
}
