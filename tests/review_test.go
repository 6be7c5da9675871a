package tests

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	natsd "github.com/nats-io/nats-server/v2/server"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/tests/harness"
)

func reviewOf(d *harness.Daemon, key string, fromMs int64, more string) *harness.Viewer {
	return d.Watch(fmt.Sprintf("?race=%s&from=%d&key=%s%s", key, fromMs, d.Key(), more))
}

// refusalOf is the answer to a review that must be refused, which is the same on both routes.
func refusalOf(t *testing.T, d *harness.Daemon, query string) string {
	t.Helper()
	answer := statusAndBody(d.Steer("GET", "/ws?"+query, ""))
	require.NotContains(t, answer, "did not ask to upgrade", "the review was not refused")
	assert.Equal(t, answer, statusAndBody(d.Steer("GET", "/v1/stream?"+query, "")))
	return answer
}

func TestAnEarlierRaceIsReviewedWithItsNamesAndRulingsWhileTheNextIsOnAir(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	roster := filepath.Join(dir, "roster.csv")
	require.NoError(t, os.WriteFile(roster, []byte("id,name\na,Ada\n"), 0o600))
	d := harness.Start(t, "serve", "--record", dir)
	sendAll(d, duelFrames(0, 22_000, `"race_id":"heat"`))
	sendAll(d, duelFrames(0, 22_000, `"race_id":"semi"`))
	semi := harness.Await(d, "/v1/results", func(r state.Results) bool { return r.Race.ID == "semi" && r.Race.Phase == "finished" }).Race
	sendAll(d, duelFrames(0, 3000, `"race_id":"final"`))
	before := d.StateAt(3000)
	require.NoError(t, os.WriteFile(roster, []byte("id,name\na,Somebody Else\n"), 0o600))
	harness.Await(d, "/v1/state", func(m state.Message) bool { return m.Standings[0].Name == "Somebody Else" })
	require.Equal(t, http.StatusCreated, d.Steer("POST", "/v1/rulings?race="+semi.Key, `{"kind":"note","id":"b","reason":"contact"}`).Status)
	received := harness.JSON[state.Ingest](d, "/v1/ingest").Datagrams

	viewer := reviewOf(d, semi.Key, 12_000, "")
	m := viewer.Next()
	assert.Equal(t, []any{semi.Key, 2, true, int64(12_000)}, []any{m.Race.Key, m.Race.Run, m.Race.Replay, *m.Race.TMs})
	assert.Equal(t, "Ada", m.Standings[0].Name)
	assert.True(t, m.Standings[1].Investigation)
	assert.NotNil(t, m.Standings[0].Timing)
	assert.Equal(t, m.Epoch, viewer.Until(harness.ClockAt(22_000)).Epoch, "it plays on to the end")

	slow := reviewOf(d, semi.Key, 0, "&view=tower&hz=2.5")
	first, second := slow.Next(), slow.Next()
	assert.Nil(t, first.Standings[0].Timing)
	assert.Equal(t, []int64{1, 1}, []int64{first.Seq % 2, second.Seq % 2})

	after := harness.JSON[state.Message](d, "/v1/state")
	assert.Equal(t, []any{before.Epoch, before.Race}, []any{after.Epoch, after.Race})
	assert.Equal(t, received, harness.JSON[state.Ingest](d, "/v1/ingest").Datagrams)
}

func TestThePresentRaceIsReviewedAsAStreamBeforeAnythingIsTimedAndAsItGoesOn(t *testing.T) {
	t.Parallel()
	d := harness.Start(t, "serve", "--record", t.TempDir())
	sendAll(d, duelFrames(0, 1000))
	key := d.StateAt(1000).Race.Key
	response, err := http.Get(d.URL("/v1/stream?race=" + key + "&from=1000&key=" + d.Key()))
	require.NoError(t, err)
	defer response.Body.Close()
	require.Equal(t, http.StatusOK, response.StatusCode)
	sendAll(d, duelFrames(2000, 12_000))

	lines := bufio.NewScanner(response.Body)
	var m state.Message
	harness.Until(t, "the review shows what was sent after it began", func() bool {
		require.True(t, lines.Scan())
		if text, isData := strings.CutPrefix(lines.Text(), "data: "); isData {
			require.NoError(t, json.Unmarshal([]byte(text), &m))
		}
		return harness.ClockAt(12_000)(m)
	})
	assert.True(t, m.Race.Replay)
}

func TestARaceIsReviewedOnBothSidesOfARestart(t *testing.T) {
	t.Parallel()
	for name, inOneFile := range map[string]bool{"rebuilt from its recording": true, "gone on in a new recording": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			d := harness.Start(t, "serve", "--record", dir)
			sendAll(d, duelFrames(0, 12_000, `"race_id":"r"`))
			key := d.StateAt(12_000).Race.Key
			require.Zero(t, d.Stop(os.Interrupt))
			files, _ := filepath.Glob(filepath.Join(dir, "*.pcap.gz"))
			away := filepath.Join(t.TempDir(), "away")
			if !inOneFile {
				require.NoError(t, os.Rename(files[0], away))
			}
			d = harness.Start(t, "serve", "--record", dir)
			sendAll(d, duelFrames(13_000, 18_000, `"race_id":"r"`))
			require.Equal(t, key, d.StateAt(18_000).Race.Key)
			assert.EqualValues(t, 16_000, *reviewOf(d, key, 16_000, "").Next().Race.TMs)
			if !inOneFile {
				require.NoError(t, os.Rename(away, files[0]))
			}
			viewer := reviewOf(d, key, 5000, "")
			assert.EqualValues(t, 5000, *viewer.Next().Race.TMs)
			assert.Equal(t, key, viewer.Until(harness.ClockAt(18_000)).Race.Key)
		})
	}
}

func TestEachRaceOfAFileThatWasCopiedInIsReviewedUntilTheFileIsDeleted(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	path := filepath.Join(dir, "night.jsonl")
	frames := append(duelFrames(0, 22_000, `"race_id":"heat"`), duelFrames(0, 22_000, `"race_id":"final"`)...)
	require.NoError(t, os.WriteFile(path, []byte(strings.Join(frames, "\n")), 0o600))
	d := harness.Start(t, "serve", "--record", dir)
	races := harness.Await(d, "/v1/races", func(list raceList) bool { return len(list.Races) == 2 }).Races
	for _, race := range races {
		m := reviewOf(d, race.Key, 15_000, "").Next()
		assert.Equal(t, []any{race.Key, race.ID, race.Run, int64(15_000)}, []any{m.Race.Key, m.Race.ID, m.Race.Run, *m.Race.TMs})
	}
	second := harness.Start(t, "serve", "--record", dir)
	sendAll(second, duelFrames(0, 1000))
	assert.Regexp(t, `^404 .*another racefeedd is using`, refusalOf(t, second, "race="+second.StateAt(1000).Race.Key))

	require.NoError(t, os.Remove(path))
	assert.Regexp(t, `^404 .*night.jsonl, is no longer in the data folder`, refusalOf(t, d, "race="+races[0].Key))
}

func TestAReviewNeedsTheKeyAndSaysWhatIsWrongWithARequest(t *testing.T) {
	t.Parallel()
	d := harness.Start(t, "serve", "--record", t.TempDir(), "--token", "viewers")
	sendAll(d, duelFrames(0, 12_000))
	race := "race=" + harness.Await(d, "/v1/state?token=viewers", harness.ClockAt(12_000)).Race.Key
	for _, route := range []string{"/ws", "/v1/stream", "/v1/review/track"} {
		assert.Regexp(t, `^401 .*control key`, statusAndBody(d.Get(route+"?token=viewers&from=0&"+race)))
	}
	var imported struct{ Race state.Race }
	require.NoError(t, json.Unmarshal([]byte(d.Steer("POST", "/v1/races?name=Heat", "pos,name\n1,Ada\n").Body), &imported))
	for query, want := range map[string]string{
		race + "&from=soon":         `^400 .*use milliseconds on the race clock`,
		race + "&from=NaN":          `^400 .*use milliseconds on the race clock`,
		race + "&from=":             `^400 .*use milliseconds on the race clock`,
		race + "&from=12001":        `^400 .*only gets as far as t_ms 12000`,
		race + "&delay=5":           `^400 .*a review has no delay`,
		race + "&view=wide":         `^400 .*use full or tower`,
		"from=0":                    `^400 .*a review needs race`,
		"race=":                     `^400 .*race is empty`,
		"race=unknown":              `^404 .*no race has the key`,
		"race=" + imported.Race.Key: `^404 .*was imported`,
	} {
		assert.Regexp(t, want, refusalOf(t, d, query), query)
	}

	var viewers []*harness.Viewer
	for range limits.Reviews {
		viewers = append(viewers, d.Watch("?"+race+"&key="+d.Key()))
	}
	assert.Regexp(t, `^503 .*4 reviews are running`, refusalOf(t, d, race))
	viewers[0].Close()
	harness.Until(t, "a place is free", func() bool { return d.Steer("GET", "/ws?"+race, "").Status != http.StatusServiceUnavailable })
}

func TestADaemonWithNoRecordingsToReviewSaysWhy(t *testing.T) {
	t.Parallel()
	unkept := harness.Start(t, "serve", "--no-record")
	sendAll(unkept, duelFrames(0, 12_000))
	assert.Regexp(t, `^404 .*--no-record`, refusalOf(t, unkept, "race="+unkept.StateAt(12_000).Race.Key))

	demo := harness.Start(t, "demo", "--record", t.TempDir())
	key := harness.Await(demo, "/v1/state", func(m state.Message) bool { return m.Race.Key != "" }).Race.Key
	assert.Regexp(t, `^404 .*the demo's races are not recorded`, refusalOf(t, demo, "race="+key))

	replay := harness.Start(t, "replay", saved(t, duelFrames(0, 12_000)...))
	assert.Regexp(t, `^404 .*POST /v1/replay`, refusalOf(t, replay, "race=any"))

	edge := harness.Start(t, "edge", "--nats", broker(t, &natsd.Options{}).ClientURL())
	assert.Regexp(t, `^404 .*this is an edge`, statusAndBody(edge.Get("/ws?race=any&from=0")))
}
