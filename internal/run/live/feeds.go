// Package live runs live feeds, each on a goroutine of its own, which applies
// datagrams in the order that they came, records them, and works out their state at each tick.
package live

import (
	"context"
	"fmt"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/ingest"
	"github.com/racefeedd/racefeedd/internal/league/archive"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/race"
	"github.com/racefeedd/racefeedd/internal/race/feed"
	"github.com/racefeedd/racefeedd/internal/recording/folder"
	"github.com/racefeedd/racefeedd/internal/recording/playback"
	"github.com/racefeedd/racefeedd/internal/run/cache"
	"github.com/racefeedd/racefeedd/internal/state"
)

// Config connects the feeds to the rest of the daemon.
type Config struct {
	// Epoch tells this start of the daemon from any other.
	Epoch string
	// RecordDir, if set, is where each race is recorded.
	RecordDir string
	Archive   *archive.Archive
	// Roster returns the roster as it is now. A later edit does not change what it returned.
	Roster func() race.Rename
	// PitLoss, unless zero, is what a stop costs until one has been measured.
	PitLoss time.Duration
	// Simulated reports whether a sender is the demo, whose races are stored nowhere. It is nil without a demo.
	Simulated func(from netip.AddrPort) bool
	// Publish gets each feed's ticks in order, on a goroutine that holds up no input.
	// race is the tick's own, as it was up to a second before. It is nil if that is not known.
	Publish func(m *state.Message, race *state.Summary, at time.Time)
	// MaxDelay is how far back viewers can look. After a restart, Backfill gets the
	// ticks of that time. One with the time of an earlier one takes its place.
	MaxDelay time.Duration
	Backfill func(m *state.Message, at time.Time)
	// Rebuilt gets the race as it stood in each second of that time. Neither is called in order of time.
	Rebuilt func(*state.Summary)
	// Follow gives viewers who name no feed this one, and holds them there for a
	// moment. Followed says which they have.
	Follow   func(name string)
	Followed func() string
	// Retire is called with a feed that has expired, after its last tick.
	Retire func(name string)
	// Ticked is given how long each tick took, from its start to its publication.
	Ticked func(time.Duration)
	Note   func(*frame.Report)
	Log    *zap.Logger
}

// Feeds is all the live feeds.
type Feeds struct {
	cfg Config
	// read starts to read the files of a feed. Tests replace it, to hold a recovery up.
	read func(ctx context.Context, feed string, parts ...playback.Part) playback.Source
	// queued is the size of the input that waits for any feed.
	queued  atomic.Int64
	running sync.WaitGroup
	// restarts counts the times that a feed's numbering has started again.
	restarts      atomic.Int64
	droppedEvents atomic.Int64

	// disk is nil until Recover, and so without RecordDir.
	disk *disk

	// parsers lets the sockets parse at the same time, and frames holds the frames that they use again.
	parsers, frames sync.Pool

	mu        sync.Mutex
	directory feed.Directory[*runner]
	// unrecorded is the count of the feeds that have been retired.
	unrecorded uint64
	// dormant has the races that are not rebuilt unless their game sends again:
	// those that have been silent for long, and any while the demo runs.
	dormant map[string]folder.Recording
	// followed is the feed that was followed before the restart, until it has recovered.
	followed *runner
}

// New returns a set with no feeds in it.
func New(cfg Config) *Feeds {
	fs := &Feeds{cfg: cfg, dormant: map[string]folder.Recording{}}
	fs.read = func(ctx context.Context, _ string, parts ...playback.Part) playback.Source {
		return playback.ReadParts(ctx, nil, parts...)
	}
	fs.directory.Open = fs.open
	fs.directory.Retire = func(r *runner) {
		fs.restarts.Add(1)
		fs.unrecorded += r.unrecorded()
		r.stop(true)
	}
	return fs
}

// Recover takes over RecordDir, and rebuilds each feed that had a datagram lately. It
// returns at once: what arrives for such a feed waits on the disk until it has
// caught up. Call it before anything else.
func (fs *Feeds) Recover(now time.Time) error {
	found, err := folder.Recent(fs.cfg.RecordDir, now, fs.cfg.Archive.Overtaken)
	if err != nil {
		return err
	}
	for _, path := range found.Orphans {
		fs.cfg.Log.Warn("a file holds input that had to wait and was never taken in; replay or delete it", zap.String("file", path))
	}
	if found.Unread > 0 {
		fs.cfg.Log.Info(fmt.Sprintf("only %d renamed recordings are searched for a race to recover", limits.RecoveryFiles), zap.Int("unread", found.Unread))
	}
	fs.disk = openDisk(&fs.cfg)
	fs.mu.Lock()
	defer fs.mu.Unlock()
	var due []folder.Recording
	for _, rec := range found.Recordings {
		if len(rec.Backlogs) > 0 || (now.Sub(rec.Last) <= folder.RecoverWithin && fs.cfg.Simulated == nil) {
			due = append(due, rec)
		} else {
			fs.dormant[rec.Feed] = rec
		}
	}
	followed := fs.disk.followedBefore(due)
	for _, rec := range due {
		r := fs.directory.Admit(&feed.Input{Report: frame.Report{Datagram: frame.Datagram{At: now}, Feed: rec.Feed}})
		if r == nil {
			continue
		}
		// The archive must know of the race before anyone asks.
		r.startRecovery(rec, now).place()
		if rec.Feed == followed {
			fs.followed = r
			fs.cfg.Follow(followed)
		}
	}
	return nil
}

// wake rebuilds a dormant race if its feed's first input may carry it on. The caller holds mu.
func (fs *Feeds) wake(r *runner, in *feed.Input) {
	rec, isDormant := fs.dormant[r.name]
	if !isDormant || fs.isSimulated(in) {
		return
	}
	delete(fs.dormant, r.name)
	// Frames with no race_id cannot show that they are of a race from long ago.
	id, isFrame := in.RaceID()
	silence := in.At.Sub(rec.Last)
	if silence <= folder.RecoverWithin || (silence <= limits.FeedExpiry && (id != "" || !isFrame) && fs.cfg.Archive.MayGoOn(r.name, id)) {
		r.startRecovery(rec, in.At)
	}
}

func (fs *Feeds) isSimulated(in *feed.Input) bool {
	return fs.cfg.Simulated != nil && fs.cfg.Simulated(in.From)
}

func (fs *Feeds) rename(id *state.Identity) { fs.cfg.Roster()(id) }

// Deliver takes a datagram from any socket. It never waits for a feed.
func (fs *Feeds) Deliver(d frame.Datagram, reply ingest.Reply) {
	parser, ok := fs.parsers.Get().(*feed.Parser)
	if !ok {
		parser = &feed.Parser{Spare: &fs.frames}
	}
	in := parser.Parse(d)
	fs.parsers.Put(parser)

	fs.mu.Lock()
	r := fs.directory.Admit(&in)
	if r != nil {
		fs.wake(r, &in)
	}
	queued := r != nil && r.offer(&in, reply)
	fs.mu.Unlock()
	if !queued {
		fs.cfg.Note(&in.Report)
	}
}

// survive runs work, and turns a panic in it into a line of the log.
func (fs *Feeds) survive(what string, work func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
			fs.cfg.Log.Error("a bug in racefeedd; the other feeds go on", zap.String("while", what), zap.Error(err), zap.Stack("stack"))
		}
	}()
	work()
	return nil
}

// Tick has every feed publish its state. It does not wait for them.
func (fs *Feeds) Tick(seq int64, now time.Time) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	fs.directory.Expire(now)
	if r := fs.followed; r != nil && r.recovering() {
		// A feed that has less to rebuild, and is live sooner, must not take its viewers.
		fs.cfg.Follow(r.name)
	} else {
		fs.followed = nil
	}
	for _, r := range fs.directory.All() {
		r.tick(seq, now)
	}
}

// CatchUp gives the feeds a moment to apply the input that is waiting for the next tick, so that it has been reported.
func (fs *Feeds) CatchUp() {
	const patience = 20 * time.Millisecond
	var waits []<-chan struct{}
	fs.mu.Lock()
	for _, r := range fs.directory.All() {
		if r.queued.Load() > 0 {
			waits = append(waits, r.catchUp())
		}
	}
	fs.mu.Unlock()
	timeUp := time.After(patience)
	for _, done := range waits {
		select {
		case <-done:
		case <-timeUp:
			return
		}
	}
}

// Inspect calls look with a feed, on that feed's goroutine, and reports whether it
// did. It does not while the feed is Recovering.
func (fs *Feeds) Inspect(ctx context.Context, name string, look func(*feed.Feed)) bool {
	r, ok := fs.get(name)
	return ok && r.awaitRecovery(ctx) && r.inspect(ctx, look)
}

// Present returns a feed's race as it stands, or nil, and reports whether there is such
// a feed and it is not Recovering. With save, the archive is given that very summary.
func (fs *Feeds) Present(ctx context.Context, name string, save bool) (s *state.Summary, ok bool) {
	r, exists := fs.get(name)
	ok = exists && r.awaitRecovery(ctx) && r.inspect(ctx, func(f *feed.Feed) { s = r.saver.update(f, ingest.Now(), save) })
	return s, ok
}

// Recovering reports whether a feed is still being rebuilt after a wait of up
// to limits.RecoveryWait.
func (fs *Feeds) Recovering(ctx context.Context, name string) bool {
	r, ok := fs.get(name)
	return ok && !r.awaitRecovery(ctx)
}

func (fs *Feeds) get(name string) (*runner, bool) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	return fs.directory.Get(name)
}

// Warnings says what an operator should know of the feeds now.
func (fs *Feeds) Warnings(now time.Time) (warnings []string) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	for _, r := range fs.directory.All() {
		warnings = append(warnings, r.warnings(now)...)
	}
	return warnings
}

// Recordings tells what each feed is being recorded to.
func (fs *Feeds) Recordings() (recordings []state.Recording) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	for _, r := range fs.directory.All() {
		if r.recorder == nil {
			continue
		}
		stats := r.recorder.Stats()
		recording := state.Recording{Feed: r.name, File: stats.File, Bytes: stats.Bytes, Dropped: stats.Dropped}
		if stats.Err != nil {
			recording.Error = stats.Err.Error()
		}
		recordings = append(recordings, recording)
	}
	return recordings
}

// Flush waits until all that a feed has taken in is in its recording, unless the disk fails.
func (fs *Feeds) Flush(name string) {
	fs.mu.Lock()
	r, ok := fs.directory.Get(name)
	fs.mu.Unlock()
	if ok && r.recorder != nil {
		// The recorder reports its own problems.
		_ = r.recorder.Flush()
	}
}

// Snapshots returns those that the folder has of a feed, newest first.
func (fs *Feeds) Snapshots(name string) []cache.Snapshot {
	if fs.disk == nil {
		return nil
	}
	return fs.disk.cache.Snapshots(name)
}

// Unrecorded counts the datagrams that the disk could not take, since the daemon started.
func (fs *Feeds) Unrecorded() uint64 {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	total := fs.unrecorded
	for _, r := range fs.directory.All() {
		total += r.unrecorded()
	}
	return total
}

// DroppedEvents counts the events that races have dropped at their limit.
func (fs *Feeds) DroppedEvents() int64 { return fs.droppedEvents.Load() }

// Close stops every feed. What is queued is applied if that is quick, and otherwise
// left on the disk for the next start. No Deliver may follow it.
func (fs *Feeds) Close() {
	fs.mu.Lock()
	for _, r := range fs.directory.All() {
		r.stop(false)
	}
	fs.mu.Unlock()
	fs.running.Wait()
	if fs.disk != nil {
		fs.disk.close()
	}
}
