package tests

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/tests/harness"
)

// user is someone who runs racefeedd with no flags, and dir their data folder.
func user(t *testing.T) (_ harness.Options, dir string) {
	home := t.TempDir()
	return harness.Options{Env: []string{"XDG_DATA_HOME=" + home}}, filepath.Join(home, "racefeedd")
}

func TestWithNoFlagsResultsAndRulingsAreKept(t *testing.T) {
	t.Parallel()
	u, dir := user(t)
	assert.Zero(t, u.Run(t, "races").Status, "before there is a folder")
	d := u.Start(t, "serve")
	assert.Regexp(t, "Data folder +"+regexp.QuoteMeta(dir), d.Greeting())
	status := harness.JSON[state.Ingest](d, "/v1/ingest")
	assert.Equal(t, []string{dir, ""}, []string{status.DataFolder, status.NotKept})
	finishDuel(d, "first")
	rule(t, d, "", "a", disqualify)
	before := d.Get("/v1/results").Body
	d.Stop(os.Kill)

	assert.Equal(t, before, u.Run(t, "results", "--format", "json").Stdout)
	assert.Contains(t, u.Run(t, "races", "--driver", "B").Stdout, "first")
	assert.NotContains(t, u.Run(t, "races", "--driver", "nobody").Stdout, "first")
	again := u.Start(t, "serve")
	assert.Equal(t, "b a!", sheetOf(t, again, ""))
	assert.Equal(t, d.Key(), again.Key())
	assert.Equal(t, d.Key(), u.Start(t, "replay", recordingsIn(t, dir)[0]).Key())
}

func TestNoRecordWritesNothingAndSaysSo(t *testing.T) {
	t.Parallel()
	u, dir := user(t)
	u.Env = append(u.Env, "RACEFEEDD_RECORD="+dir)
	d := u.Start(t, "serve", "--no-record")
	finishDuel(d, "first")
	rule(t, d, "", "a", disqualify)
	assert.Equal(t, "b a!", sheetOf(t, d, ""))
	assert.Contains(t, d.Greeting(), "Nothing is kept")
	assert.Contains(t, gjson.Get(steer(t, d, "GET", "/v1/control", ""), "not_kept").Str, "--no-record")
	d.Stop(os.Interrupt)
	assert.NoDirExists(t, dir)
}

func TestASecondDaemonOnAFolderTimesRacesAndKeepsNothing(t *testing.T) {
	t.Parallel()
	u, dir := user(t)
	first, second := u.Start(t, "serve"), u.Start(t, "serve")
	warned(t, second, "nothing is being kept: another racefeedd is using")
	finishDuel(first, "first")
	finishDuel(second, "second")
	assert.Equal(t, "a b", sheetOf(t, second, ""))
	assert.Regexp(t, "^409 .*would be lost", statusAndBody(second.Steer("POST", "/v1/rulings", ruling("a", disqualify))))
	assert.Empty(t, harness.JSON[state.Ingest](first, "/v1/ingest").Warnings)
	first.Stop(os.Interrupt)
	second.Stop(os.Interrupt)
	assert.Len(t, recordingsIn(t, dir), 1)
	assert.Equal(t, "first", resultsOf(t, dir).Race.ID)
}

func TestWithoutAWritableFolderRacesAreStillTimed(t *testing.T) {
	t.Parallel()
	d := harness.Options{Env: []string{"XDG_DATA_HOME=" + saved(t, "a file")}}.Start(t, "serve")
	warned(t, d, "nothing is being kept")
	finishDuel(d, "first")
	assert.Equal(t, "a b", sheetOf(t, d, ""))
	assert.Equal(t, http.StatusConflict, d.Steer("POST", "/v1/rulings", ruling("a", disqualify)).Status)
}

// onSmallDisk runs racefeedd on a disk of its own, which has a copy of a folder and is then changed by a shell command.
func onSmallDisk(t *testing.T, dir, change string) *harness.Daemon {
	disk := t.TempDir()
	private := []string{"unshare", "--user", "--map-root-user", "--mount", "sh", "-ec"}
	if exec.CommandContext(t.Context(), private[0], append(private[1:], `mount -t tmpfs tmpfs "$0"`, disk)...).Run() != nil {
		t.Skip("this system lets no test mount a small disk")
	}
	script := `disk=$0 from=$1; shift; mount -t tmpfs -o size=4m tmpfs "$disk"; cp -r "$from"/. "$disk"; ` + change + `; exec "$@"`
	return harness.Options{Program: append(private, script, disk, dir, harness.Binary(t))}.Start(t, "serve", "--record", disk, "--control-key", "k")
}

func TestRacesStayReadableOnAFullOrReadOnlyDisk(t *testing.T) {
	t.Parallel()
	for _, change := range []string{`mount -o remount,ro "$disk"`, `cat /dev/zero >"$disk/full" || true`} {
		d := onSmallDisk(t, copied(t, "third-archive"), `rm "$disk"/*.gz; `+change)
		assert.Equal(t, "b c a", sheetOf(t, d, "feed=league&run=1"), change)
		finishDuel(d, "tonight")
		assert.Equal(t, "a b", sheetOf(t, d, "feed=default"), change)
		assert.GreaterOrEqual(t, d.Steer("POST", "/v1/rulings?feed=default", ruling("a", disqualify)).Status, 400, change)
		assert.Len(t, harness.JSON[raceList](d, "/v1/races?feed=*").Races, 3, change)
		assert.NotEmpty(t, harness.JSON[state.Ingest](d, "/v1/ingest").Warnings, change)
	}
}

func TestRecordingStopsWhileTheArchiveStillHasRoom(t *testing.T) {
	t.Parallel()
	d := onSmallDisk(t, t.TempDir(), `head -c 3800000 /dev/zero >"$disk/full"`)
	finishDuel(d, "tonight")
	warned(t, d, "saved for results and rulings")
	assert.Contains(t, d.Steer("POST", uploadSVG, blankSVG).Body, "saved for results and rulings", "an upload is refused too")
	rule(t, d, "", "a", disqualify)
}

func TestARosterAndOverlaysInTheFolderAreUsedWhenTheyAppear(t *testing.T) {
	t.Parallel()
	u, dir := user(t)
	d := u.Start(t, "serve")
	leads := func(name string) {
		harness.Await(d, "/v1/state", func(m state.Message) bool { return len(m.Standings) > 0 && m.Standings[0].Name == name })
	}
	d.Send(duel(1000))
	leads("a")
	assert.Equal(t, http.StatusNotFound, d.Get("/custom/").Status)
	require.NoError(t, os.CopyFS(dir, fstest.MapFS{"roster.csv": {Data: []byte("id,name\na,Ann\n")}, "overlays/index.html": {Data: []byte("mine")}}))
	leads("Ann")
	assert.Equal(t, "mine", d.Get("/custom/").Body)
	require.NoError(t, os.Remove(filepath.Join(dir, "roster.csv")))
	leads("a")
	assert.Empty(t, harness.JSON[state.Ingest](d, "/v1/ingest").Warnings)
}

func TestKeepDeletesOnlyOldRecordingsThatTheDaemonMadeAndNoResult(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	copiedIn := recordedAgo(t, dir, 48*time.Hour, duelFrames(0, 23_000))
	d := harness.Start(t, "serve", "--record", dir, "--keep", "1B")
	for _, id := range []string{"first", "second", "third"} {
		finishDuel(d, id)
	}
	harness.Until(t, "two recordings are deleted", func() bool { return strings.Count(d.Log(), "deleted an old recording") == 2 })
	d.Stop(os.Interrupt)
	files := recordingsIn(t, dir)
	require.Len(t, files, 2)
	assert.Equal(t, []string{copiedIn, "third"}, []string{files[0], resultsOf(t, files[1]).Race.ID})
	assert.Equal(t, []int{1, 2, 3, 4}, racesIn(t, dir).runs())
	assert.Equal(t, "a b", sheet(resultsOf(t, dir, "--run", "2")))
}

func TestTheKeyIsPrintedOnlyToATerminalOrWhereItCannotBeHadOtherwise(t *testing.T) {
	t.Parallel()
	u, _ := user(t)
	key := strings.TrimSpace(u.Run(t, "key").Stdout)
	require.Regexp(t, `^\w{20,}$`, key)
	d := u.Start(t, "serve")
	assert.NotContains(t, d.Greeting()+d.Log(), key)
	assert.Regexp(t, `^401 .*racefeedd key`, statusAndBody(d.Do("POST", "/v1/show/map/on", "")))
	assert.Equal(t, http.StatusOK, d.Do("POST", "/v1/show/map/on?key="+key, "").Status)
	d.Stop(os.Interrupt)
	if runtime.GOOS != "linux" {
		t.Skip("the rest needs Linux's script and systemd's variables")
	}

	u.Program = []string{"sh", "-c", `exec script -qfec "exec $0 $*" /dev/null`, harness.Binary(t)}
	terminal := u.Start(t, "serve")
	assert.Contains(t, terminal.Greeting(), "/control?key="+key)
	terminal.Stop(syscall.SIGTERM)

	u.Program = []string{"sh", "-c", `JOURNAL_STREAM=$(stat -L -c %d:%i /proc/$$/fd/1) exec "$0" "$@"`, harness.Binary(t)}
	assert.Contains(t, u.Start(t, "serve", "--no-record").Greeting(), "/control?key=YOUR_KEY")
}

func TestAnyPartOfASplitRecordingGivesTheWholeRace(t *testing.T) {
	t.Parallel()
	dir, frames := t.TempDir(), duelFrames(0, 23_000)
	first := recordedAgo(t, dir, 48*time.Hour+12*time.Second, frames[:12])
	second := strings.TrimSuffix(first, ".pcap.gz") + ".pt2.pcap.gz"
	require.NoError(t, os.Rename(recordedAgo(t, t.TempDir(), 48*time.Hour, frames[12:]), second))
	for _, part := range []string{first, second} {
		winner := resultsOf(t, part).Results[0]
		assert.Equal(t, []*int64{new(int64(10_000)), new(int64(10_000))}, winner.LapTimesMs)
		harness.Await(harness.Start(t, "replay", part, "--speed", "100"), "/v1/state", func(m state.Message) bool { return m.Race.Phase == state.PhaseFinished })
	}
}

func TestRacesCanBeListedByDate(t *testing.T) {
	t.Parallel()
	d := harness.Start(t, "serve", "--record", copied(t, "first-release"))
	all := harness.Await(d, "/v1/races", func(list raceList) bool { return len(list.Races) == 3 })
	first := all.Races[0].StartedAt.Format(time.RFC3339Nano)
	for query, runs := range map[string][]int{"after=2026-12-25&before=2026-12-28": {1, 2, 3}, "after=2026-12-28": nil, "before=2026-12-25": nil, "after=" + first: {2, 3}} {
		assert.Equal(t, runs, harness.JSON[raceList](d, "/v1/races?"+query).runs(), query)
	}
}
