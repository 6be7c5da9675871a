package replay

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/race/feed"
	"github.com/racefeedd/racefeedd/internal/recording/playback"
)

// recording is what all cursors through one file share: the replay's, and a search's beside it.
type recording struct {
	// ctx ends every cursor's reading. A cursor may outlive the request that began it.
	ctx         context.Context
	cfg         Config
	file        seekable
	checkpoints checkpoints
	index       index
	progress    progress
	// failed tells of an error in reading once, since every cursor would meet it.
	failed sync.Once
}

// seekable reads a recording from any item on.
type seekable interface {
	From(ctx context.Context, n int64) (*playback.Stream, error)
	Quick(n int64) bool
}

func newRecording(ctx context.Context, cfg Config, file seekable) *recording {
	r := &recording{
		ctx: ctx, cfg: cfg, file: file,
		checkpoints: checkpoints{budget: limits.CheckpointBytes},
		index:       index{note: cfg.Note, room: limits.Milestones, feeds: map[string]*feedMilestones{}},
	}
	if cfg.Source.Once {
		// Nothing is searched for in a pipe, so it needs no milestones.
		r.index.room = 0
	}
	return r
}

// cursor is a player that knows its place in the recording, and feeds the index and the checkpoints.
type cursor struct {
	*playback.Player
	place
	recording *recording
	// stop ends reading.
	reading context.Context
	stop    context.CancelFunc
	ended   bool
}

func (r *recording) cursorFrom(c checkpoint) (*cursor, error) {
	ctx, stop := context.WithCancel(r.ctx)
	stream, err := r.read(ctx, c.items)
	if err != nil {
		stop()
		return nil, err
	}
	opts := r.cfg.forPlayer()
	// The index does the noting, since an item may be played many times.
	opts.Note, opts.Ended = nil, r.cfg.Ended
	cur := &cursor{place: c.place, recording: r, reading: ctx, stop: stop}
	if c.state == nil {
		cur.Player = playback.NewPlayer(stream, opts)
		return cur, nil
	}
	cur.Player, err = playback.Resume(c.state, stream, opts)
	if err != nil {
		stop()
		return nil, err
	}
	return cur, nil
}

func (r *recording) read(ctx context.Context, from int64) (*playback.Stream, error) {
	if !r.cfg.Source.Once {
		return r.file.From(ctx, from)
	}
	file, err := r.cfg.Source.Open()
	if err != nil {
		return nil, err
	}
	// Even telling the format may have to wait for a pipe.
	return playback.ReadAhead(ctx, file, func() (*playback.Reader, error) { return playback.NewReader(r.cfg.Game, r.cfg.Warn, file.Readers()...) }), nil
}

// approach returns the cursor that has least to play to reach a target. That is
// cur, unless it is nil, has overshot, or is far behind a checkpoint that is
// early enough. If cur is replaced, it is stopped.
func (r *recording) approach(cur *cursor, overshot bool, earlyEnough func(place) bool) (*cursor, error) {
	c := r.checkpoints.newest(earlyEnough)
	if cur != nil && !overshot {
		// Reading an item again costs about half as much as playing it.
		cost := int64(checkpointWork)
		if !r.file.Quick(c.items) {
			cost += c.work / 2
		}
		if c.work-cur.work <= cost {
			return cur, nil
		}
	}
	next, err := r.cursorFrom(c)
	if err != nil {
		return cur, err
	}
	if cur != nil {
		cur.stop()
	}
	return next, nil
}

// peek waits for the next item, and returns nil if the recording or ctx ends first.
func (cur *cursor) peek(ctx context.Context) *playback.Item {
	item := cur.Peek(ctx)
	if tail, mayGrow := cur.recording.file.(*playback.Tail); mayGrow && item == nil {
		return cur.peekFurther(ctx, tail)
	}
	if ended, err := cur.Ended(); ended && !cur.ended {
		cur.ended = true
		if err != nil && !errors.Is(err, context.Canceled) {
			cur.recording.failed.Do(func() { cur.recording.cfg.Warn(err.Error()) })
		}
		cur.Close()
	}
	return item
}

// peekFurther looks for what has been recorded since the cursor came to the end. The
// feeds are never closed, since more may yet come: to them, the game has only fallen silent.
func (cur *cursor) peekFurther(ctx context.Context, tail *playback.Tail) *playback.Item {
	cur.ended, _ = cur.Ended()
	if !cur.ended || !tail.Has(ctx, cur.items) {
		return nil
	}
	// It cannot fail.
	more, _ := tail.From(cur.reading, cur.items)
	cur.Continue(more)
	cur.ended = false
	return cur.Peek(ctx)
}

// advance applies the item that peek found, and returns it with the feed that took it, if any did.
func (cur *cursor) advance() (*playback.Item, *feed.Feed) {
	item, f := cur.Step()
	cur.place = place{items: cur.items + 1, work: cur.work + int64(item.Size()), last: item.Offset}
	cur.recording.index.take(cur, item, f)
	return item, f
}

// keep takes a checkpoint if the one before is at least a gap behind. Call it
// straight after advance: a tick lets time pass in the feeds, and a checkpoint
// taken after one would be wrong for the positions before that tick.
func (cur *cursor) keep(gap time.Duration) {
	if c := &cur.recording.checkpoints; !cur.recording.cfg.Source.Once && c.due(cur.place, gap) {
		// Without it, a seek only takes longer.
		taken, err := cur.Snapshot()
		if err == nil {
			c.add(checkpoint{cur.place, taken})
		}
	}
}
