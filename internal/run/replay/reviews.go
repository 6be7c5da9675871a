package replay

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/recording/folder"
	"github.com/racefeedd/racefeedd/internal/recording/playback"
	"github.com/racefeedd/racefeedd/internal/run/cache"
	"github.com/racefeedd/racefeedd/internal/state"
)

// Unrecorded is the error for a race of which there is no recording to play.
type Unrecorded struct{ error }

// NoRecording returns an Unrecorded that gives a reason.
func NoRecording(format string, args ...any) error { return Unrecorded{fmt.Errorf(format, args...)} }

// Beyond is the error for a time that a race did not get to.
type Beyond struct{ error }

// ErrFull refuses one review too many.
var ErrFull = fmt.Errorf("%d reviews are running, which is the limit; pause or close one, and try again", limits.Reviews)

// Recorded is a race in a folder.
type Recorded struct {
	// Options name the race's feed, and make the race read as it does in the archive.
	Options
	Key string
	Run int
	// EndMs is the race clock at its end, or now if it is still going on.
	EndMs int64
	// Paths has the first file of each of its recordings, in order.
	Paths []string
	// Snapshots are those of its feed, newest first.
	Snapshots []cache.Snapshot
}

// parts returns the race's files as they are now.
func (r *Recorded) parts() (parts []playback.Part) {
	for _, path := range r.Paths {
		parts = append(parts, playback.WholeParts(folder.Parts(path))...)
	}
	return parts
}

// Reviews plays recorded races again, each for one viewer, beside whatever else the daemon does.
type Reviews struct {
	ctx  context.Context
	warn func(string)
	// places has a value for each review. seeking admits one seek at a time, so that they leave the live feeds some CPU.
	places, seeking chan struct{}

	mu sync.Mutex
	// open has the recordings that reviews are using, and last, which is kept for the next.
	open   []*sharedRecording
	last   *sharedRecording
	expiry *time.Timer
}

// sharedRecording is a recording with all that its reviews have learnt of it.
type sharedRecording struct {
	*recording
	// key and paths are empty for one that begins at a snapshot, which is not worth keeping.
	key   string
	paths []string
	users int
	close context.CancelFunc
}

// NewReviews returns reviews that last until ctx ends. warn is told of damage to a recording, and of bugs.
func NewReviews(ctx context.Context, warn func(string)) *Reviews {
	return &Reviews{ctx: ctx, warn: warn, places: make(chan struct{}, limits.Reviews), seeking: make(chan struct{}, 1)}
}

// Open returns a review that has got to a time on the race clock, or without one is at the
// race's start. It seeks for as long as that takes, unless ctx ends. The review must be closed.
func (rs *Reviews) Open(ctx context.Context, r Recorded, fromMs frame.Opt[int64]) (*Review, error) {
	if from, ok := fromMs.Get(); ok && from > r.EndMs {
		return nil, Beyond{fmt.Errorf("from is %d, and the race only gets as far as t_ms %d", from, r.EndMs)}
	}
	select {
	case rs.places <- struct{}{}:
	default:
		return nil, ErrFull
	}
	v := &Review{race: r, reviews: rs, hasPlace: true}
	if err := rs.inTurn(ctx, func(ctx context.Context) error { return v.seek(ctx, fromMs) }); err != nil {
		v.Close()
		return nil, err
	}
	return v, nil
}

// Skim plays the start of a race at once, and gives see its ticks until that returns false.
func (rs *Reviews) Skim(ctx context.Context, r Recorded, length time.Duration, see func(*state.Message) bool) error {
	return rs.inTurn(ctx, func(ctx context.Context) error {
		v := &Review{race: r, reviews: rs}
		defer v.Close()
		err := v.seek(ctx, frame.Opt[int64]{})
		for played := time.Duration(0); err == nil && played < length && see(v.shown) && !v.over && !v.cursor.ended; played += state.Tick {
			v.step(ctx, state.Tick)
			err = ctx.Err()
		}
		return err
	})
}

// inTurn does work that plays at full speed, once no other is under way.
func (rs *Reviews) inTurn(ctx context.Context, work func(context.Context) error) (err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(rs.ctx, cancel)()
	select {
	case rs.seeking <- struct{}{}:
		defer func() { <-rs.seeking }()
		defer rs.survive(&err)
		return work(ctx)
	case <-ctx.Done():
		return ctx.Err()
	}
}

// survive keeps a bug in a review from stopping the live feeds. It must be deferred.
func (rs *Reviews) survive(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("a bug in racefeedd stopped a review: %v", cause)
		rs.warn((*err).Error())
	}
}

func (rs *Reviews) newRecording(r Recorded, parts func() []playback.Part) *sharedRecording {
	ctx, stop := context.WithCancel(rs.ctx)
	warn := func(text string) { rs.warn(filepath.Base(r.Paths[0]) + ": " + text) }
	r.Note = func(*frame.Report) {}
	// Races that have ended are dropped, or a recording of many would hold them all.
	cfg := Config{Options: r.Options, Warn: warn, Ended: func(*state.Summary) {}}
	return &sharedRecording{recording: newRecording(ctx, cfg, playback.NewTail(ctx, parts, warn)), users: 1, close: stop}
}

// whole returns the race's recording from its start, with the checkpoints that earlier reviews left. It must be released.
func (rs *Reviews) whole(r Recorded) *sharedRecording {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	for _, s := range rs.open {
		if s.key == r.Key && slices.Equal(s.paths, r.Paths) {
			s.users++
			return s
		}
	}
	s := rs.newRecording(r, r.parts)
	s.key, s.paths, rs.open = r.Key, r.Paths, append(rs.open, s)
	return s
}

// release gives a recording back. If it is worth keeping, it takes the place of the one that was kept before.
func (rs *Reviews) release(s *sharedRecording, worthKeeping bool) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if !worthKeeping {
		s.key = ""
	}
	if s.key == "" {
		rs.leave(s)
		return
	}
	// The review's use of it passes to last.
	rs.dropLast()
	var expiry *time.Timer
	expiry = time.AfterFunc(limits.ReviewKept, func() {
		rs.mu.Lock()
		defer rs.mu.Unlock()
		if rs.expiry == expiry {
			rs.dropLast()
		}
	})
	rs.last, rs.expiry = s, expiry
}

// dropLast lets go of the recording that is kept, if there is one. The caller holds mu.
func (rs *Reviews) dropLast() {
	if rs.last != nil {
		rs.expiry.Stop()
		rs.leave(rs.last)
		rs.last, rs.expiry = nil, nil
	}
}

// leave closes a recording that has lost its last user. The caller holds mu.
func (rs *Reviews) leave(s *sharedRecording) {
	s.users--
	if s.users == 0 {
		s.close()
		rs.open = slices.DeleteFunc(rs.open, func(other *sharedRecording) bool { return other == s })
	}
}
