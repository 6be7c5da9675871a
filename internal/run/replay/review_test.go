package replay

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/race"
	"github.com/racefeedd/racefeedd/internal/race/feed"
	"github.com/racefeedd/racefeedd/internal/recording/folder"
	"github.com/racefeedd/racefeedd/internal/recording/snapshot"
	"github.com/racefeedd/racefeedd/internal/run/cache"
	"github.com/racefeedd/racefeedd/internal/state"
)

func newReviews(t *testing.T) *Reviews {
	return NewReviews(t.Context(), func(text string) { t.Error(text) })
}

// copiedIn is the race that begins at a second of a file of JSON Lines.
func copiedIn(t *testing.T, lines string, second int) Recorded {
	path := filepath.Join(t.TempDir(), "race.jsonl")
	require.NoError(t, os.WriteFile(path, []byte(lines), 0o600))
	return Recorded{
		Options: Options{Feed: frame.DefaultFeed}, Key: state.RaceKey(frame.DefaultFeed, time.Unix(int64(second), 0)),
		Run: 7, EndMs: 1e9, Paths: []string{path},
	}
}

func opened(t *testing.T, rs *Reviews, r Recorded, fromMs int64) *Review {
	t.Helper()
	v, err := rs.Open(t.Context(), r, frame.Some(fromMs))
	require.NoError(t, err)
	return v
}

// liveRace is a race that is being recorded, at a frame a second.
type liveRace struct {
	Recorded
	t        *testing.T
	dir      string
	recorder *folder.Recorder
	feed     *feed.Feed
	parser   feed.Parser
	second   int
}

func newLiveRace(t *testing.T) *liveRace {
	l := &liveRace{t: t, dir: t.TempDir(), feed: feed.New(frame.DefaultFeed, nil)}
	l.recorder = folder.NewRecorder(l.dir, frame.DefaultFeed, nil)
	t.Cleanup(func() { assert.NoError(t, l.recorder.Close()) })
	l.feed.Record(l.recorder)
	l.driveTo(0)
	l.Feed, l.Key, l.Paths = frame.DefaultFeed, l.feed.Summary().Race.Key, l.recorder.Race().Files()
	return l
}

func (l *liveRace) driveTo(second int) {
	for ; l.second <= second; l.second++ {
		in := l.parser.Parse(frame.Datagram{At: time.Unix(1e9+int64(l.second), 0), Data: []byte(laps("r", 0, l.second, l.second))})
		l.feed.Apply(&in)
	}
	require.NoError(l.t, l.recorder.Flush())
	l.EndMs = 1000 * int64(second)
}

func (l *liveRace) takeSnapshot() {
	core, err := snapshot.Take(&cache.Core{Feed: l.feed, Summarizer: new(race.Summarizer)}, feed.Kinds())
	require.NoError(l.t, err)
	position, err := l.recorder.Mark(0)()
	require.NoError(l.t, err)
	kept := cache.New(l.dir, time.Hour)
	require.NoError(l.t, kept.Save(cache.Snapshot{Feed: l.Feed, At: l.feed.LastArrival(), Position: position}, core))
	l.Snapshots = kept.Snapshots(l.Feed)
}

func TestAReviewStaysWithItsOwnRaceOfARecording(t *testing.T) {
	r := copiedIn(t, laps("one", 0, 0, 50)+laps("two", 60, 0, 30)+laps("three", 91, 0, 50), 60)
	v := opened(t, newReviews(t), r, 25_000)
	defer v.Close()
	assert.Equal(t, []any{"two", 7, true, int64(25_000)}, []any{v.shown.Race.ID, v.shown.Race.Run, v.shown.Race.Replay, *v.shown.Race.TMs})
	for range 20 {
		v.step(t.Context(), time.Second)
	}
	assert.Equal(t, []any{"two", false, int64(30_000)}, []any{v.shown.Race.ID, v.shown.Live, *v.shown.Race.TMs})
}

func TestAReviewSaysWhatItsRecordingLacks(t *testing.T) {
	rs, lines := newReviews(t), laps("one", 0, 0, 50)
	_, err := rs.Open(t.Context(), copiedIn(t, lines, 0), frame.Some[int64](51_000))
	assert.ErrorContains(t, err, "stops at t_ms 50000")
	for _, r := range []Recorded{copiedIn(t, lines, 5), copiedIn(t, "", 0)} {
		_, err = rs.Open(t.Context(), r, frame.Opt[int64]{})
		assert.ErrorAs(t, err, new(Unrecorded))
	}
	assert.Empty(t, rs.places)
}

func TestAReviewFollowsARaceThatIsStillBeingRecorded(t *testing.T) {
	l, rs := newLiveRace(t), newReviews(t)
	l.driveTo(20)
	v := opened(t, rs, l.Recorded, 20_000)
	v.step(t.Context(), state.Tick)
	for second := 21; second <= 25; second++ {
		l.driveTo(second)
		v.step(t.Context(), time.Second)
		assert.EqualValues(t, 1000*second, *v.shown.Race.TMs)
		assert.Equal(t, "running", v.shown.Standings[0].Status)
	}
	v.Close()

	l.driveTo(100)
	v = opened(t, rs, l.Recorded, 100_000)
	defer v.Close()
	assert.Equal(t, l.feed.StateAt(l.feed.LastArrival(), 0).Standings, v.shown.Standings)
}

func TestAReviewGoesOnInAPartThatIsAddedWhileItPlays(t *testing.T) {
	l := newLiveRace(t)
	l.driveTo(10)
	v := opened(t, newReviews(t), l.Recorded, 10_000)
	defer v.Close()
	l.recorder.Begin(time.Unix(1e9+11, 0), "")
	l.driveTo(20)
	require.NoError(t, l.recorder.Close())
	require.NoError(t, os.Rename(l.recorder.Race().Files()[0], strings.Replace(l.Paths[0], ".pcap", ".pt2.pcap", 1)))
	v.step(t.Context(), 5*time.Second)
	assert.EqualValues(t, 15_000, *v.shown.Race.TMs)
}

func TestAHalfWrittenPieceOfARecordingIsWaitedFor(t *testing.T) {
	l := newLiveRace(t)
	l.driveTo(10)
	size := l.recorder.Stats().Bytes
	l.driveTo(20)
	whole, err := os.ReadFile(l.Paths[0])
	require.NoError(t, err)
	l.Paths = []string{filepath.Join(t.TempDir(), "race.pcap.gz")}
	require.NoError(t, os.WriteFile(l.Paths[0], whole[:size+50], 0o600))
	v := opened(t, newReviews(t), l.Recorded, 10_000)
	defer v.Close()
	v.step(t.Context(), time.Second)
	assert.EqualValues(t, 10_000, *v.shown.Race.TMs)

	require.NoError(t, os.WriteFile(l.Paths[0], whole, 0o600))
	v.step(t.Context(), time.Second)
	assert.EqualValues(t, 12_000, *v.shown.Race.TMs)
}

func TestAReviewFromASnapshotIsTheSameAsFromTheStart(t *testing.T) {
	l := newLiveRace(t)
	for _, second := range []int{100, 200, 300} {
		l.driveTo(second)
		l.takeSnapshot()
	}
	l.driveTo(320)
	without := l.Recorded
	without.Snapshots = nil
	for from, played := range map[int64]int64{50_000: 51, 200_000: 100, 205_000: 5, 320_000: 20} {
		quick, slow := opened(t, newReviews(t), l.Recorded, from), opened(t, newReviews(t), without, from)
		assert.Equal(t, played, quick.cursor.items, "from %d", from)
		quick.step(t.Context(), 3*time.Second)
		slow.step(t.Context(), 3*time.Second)
		assert.Equal(t, slow.shown, quick.shown, "from %d", from)
		quick.Close()
		slow.Close()
	}
}

// longRace has enough input for many checkpoints.
func longRace(t *testing.T) Recorded {
	return copiedIn(t, laps("long", 0, 0, 4000, `"name":"Long"`+strings.Repeat(" ", 10_000)), 0)
}

func TestASecondSeekStartsFromACheckpointOfTheFirst(t *testing.T) {
	r, rs := longRace(t), newReviews(t)
	opened(t, rs, r, 3_900_000).Close()
	from := rs.last.checkpoints.newest(func(at place) bool { return at.last <= 3500*time.Second })
	assert.Greater(t, from.last, 2500*time.Second)
	assert.True(t, rs.last.file.Quick(from.items))
	kept := rs.last
	v := opened(t, rs, r, 3_500_000)
	assert.EqualValues(t, 3_500_000, *v.shown.Race.TMs)
	assert.Same(t, kept, v.shared)
	v.Close()

	opened(t, rs, copiedIn(t, laps("other", 9, 0, 5), 9), 0).Close()
	assert.Len(t, rs.open, 1, "only the last race is kept")
}

func TestWithoutATemporaryFolderAReviewReadsTheFileAgain(t *testing.T) {
	r := longRace(t)
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "missing"))
	t.Setenv("TMP", os.Getenv("TMPDIR"))
	v := opened(t, newReviews(t), r, 2_000_000)
	defer v.Close()
	v.step(t.Context(), time.Second)
	assert.EqualValues(t, 2_001_000, *v.shown.Race.TMs)
}

func TestAViewerWhoLeavesDuringASeekStopsItAndFreesItsPlace(t *testing.T) {
	r, rs := longRace(t), newReviews(t)
	ctx, leave := context.WithCancel(t.Context())
	var named atomic.Int64
	// Racers are named at each milestone, which is a way to act in the middle of the seek.
	r.Rename = func(*state.Identity) {
		if named.Add(1) == 20 {
			leave()
		}
	}
	_, err := rs.Open(ctx, r, frame.Some[int64](3_900_000))
	require.ErrorIs(t, err, context.Canceled)
	assert.Empty(t, rs.places)
	assert.Empty(t, rs.seeking)
	assert.False(t, rs.last.file.Quick(2000), "the file is not read on")

	v := opened(t, rs, r, 3_900_000)
	defer v.Close()
	assert.Equal(t, 391, v.shown.Standings[0].Lap, "and no input was lost")
}

func TestOneReviewTooManyIsRefusedUntilAnotherEnds(t *testing.T) {
	r, rs := copiedIn(t, laps("one", 0, 0, 50), 0), newReviews(t)
	for range limits.Reviews - 1 {
		t.Cleanup(opened(t, rs, r, 0).Close)
	}
	last := opened(t, rs, r, 0)
	_, err := rs.Open(t.Context(), r, frame.Opt[int64]{})
	assert.ErrorIs(t, err, ErrFull)
	last.Close()
	opened(t, rs, r, 0).Close()
}
