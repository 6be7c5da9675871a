// Package loop runs live feeds, each on a goroutine of its own, which applies
// datagrams as they come, records them, and takes a snapshot at each tick.
package loop

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/racefeedd/racefeedd/internal/capture"
	"github.com/racefeedd/racefeedd/internal/feed"
	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/ingest"
	"github.com/racefeedd/racefeedd/internal/race"
	"github.com/racefeedd/racefeedd/internal/state"
)

// Config connects the feeds to the rest of the daemon.
type Config struct {
	// Epoch tells this start of the daemon from any other.
	Epoch string
	// RecordDir, if set, is where each race is recorded.
	RecordDir string
	// Rename applies a roster. It may be nil.
	Rename race.Rename
	// Publish gets each feed's ticks in order, on a goroutine that holds up no input.
	Publish func(*state.Message)
	// Retire is told of a feed that has expired, after its last tick.
	Retire func(name string)
	// Ticked is told how long each tick took, from snapshot to publication.
	Ticked func(time.Duration)
	Note   func(ingest.Report)
	Log    *zap.Logger
}

// Feeds is all the live feeds.
type Feeds struct {
	cfg Config
	// queued is the size of the input that waits for any feed.
	queued  atomic.Int64
	running sync.WaitGroup
	// restarts counts the times that a feed's numbering has started again.
	restarts      atomic.Int64
	droppedEvents atomic.Int64

	mu        sync.Mutex
	parser    feed.Parser
	directory feed.Directory[*runner]
}

// New returns a set with no feeds in it.
func New(cfg Config) *Feeds {
	fs := &Feeds{cfg: cfg}
	fs.directory.Open = fs.open
	fs.directory.Close = func(r *runner) {
		fs.restarts.Add(1)
		r.stop(true)
	}
	return fs
}

// Recover rebuilds each feed whose recording was written to lately. It returns
// at once: what arrives for such a feed waits until it has caught up.
func (fs *Feeds) Recover(now time.Time) error {
	recordings, err := capture.Recent(fs.cfg.RecordDir, now)
	if err != nil {
		return err
	}
	fs.mu.Lock()
	defer fs.mu.Unlock()
	for _, recording := range recordings {
		if r, refusal := fs.directory.Admit(recording.Feed, netip.Addr{}, now); refusal == nil {
			r.push(task{run: func() { r.restore(recording.Path) }})
		}
	}
	return nil
}

// Deliver takes a datagram from any socket. It never waits for a feed.
func (fs *Feeds) Deliver(d frame.Datagram, reply ingest.Reply) {
	in := feed.Input{Datagram: d}
	var refusal *frame.Problem
	queued := false
	if fs.survive("reading a datagram", func() {
		fs.mu.Lock()
		defer fs.mu.Unlock()
		if in = fs.parser.Parse(d); in.Feed == "" {
			return
		}
		var r *runner
		if r, refusal = fs.directory.Admit(in.Feed, d.From.Addr(), d.At); refusal == nil {
			refusal = r.offer(&in, reply)
			queued = refusal == nil
		}
	}) != nil {
		refusal = frame.Problemf(frame.Panicked, "a datagram hit a bug in racefeedd; the log has the details")
	}
	switch {
	case refusal != nil:
		fs.note(&in, true, refusal)
	case !queued:
		fs.note(&in, true)
	}
}

func (fs *Feeds) note(in *feed.Input, refused bool, more ...*frame.Problem) {
	fs.cfg.Note(ingest.Report{
		At: in.At, From: in.From, Feed: in.Feed, Format: in.Format, Refused: refused,
		Problems: slices.Concat(in.Problems, more), Unknown: in.Unknown,
	})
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
	for _, r := range fs.directory.All() {
		r.tick(seq, now)
	}
}

// Visit calls look with a feed, on that feed's goroutine, and reports whether it did.
func (fs *Feeds) Visit(ctx context.Context, name string, look func(*feed.Feed)) bool {
	fs.mu.Lock()
	r, ok := fs.directory.Get(name)
	fs.mu.Unlock()
	return ok && r.visit(ctx, look)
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

// DroppedEvents counts the events that races have dropped at their limit.
func (fs *Feeds) DroppedEvents() int64 { return fs.droppedEvents.Load() }

// Close applies and records what is queued, and stops every feed. No Deliver may follow it.
func (fs *Feeds) Close() {
	fs.mu.Lock()
	for _, r := range fs.directory.All() {
		r.stop(false)
	}
	fs.mu.Unlock()
	fs.running.Wait()
}
