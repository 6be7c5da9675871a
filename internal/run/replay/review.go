package replay

import (
	"context"
	"errors"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/race"
	"github.com/racefeedd/racefeedd/internal/state"
)

// Review is one viewer's way through a race.
type Review struct {
	race     Recorded
	reviews  *Reviews
	hasPlace bool
	shared   *sharedRecording
	cursor   *cursor
	position time.Duration
	// shown is the newest state. over says that the recording has gone on to another race, so that it stays.
	shown *state.Message
	over  bool
}

func (v *Review) seek(ctx context.Context, fromMs frame.Opt[int64]) error {
	g := goal{unit: byRun, feed: v.race.Feed, key: v.race.Key, run: unknownRun}
	if from, ok := fromMs.Get(); ok {
		g.unit, g.value, v.shared = byClock, from, v.reviews.fromSnapshot(v.race, from)
	}
	if v.shared == nil {
		v.shared = v.reviews.whole(v.race)
	}
	found, err := v.shared.find(ctx, g)
	if err != nil {
		// What has been read of a file that lacks the race is of no use. It may be put right before the next try.
		v.reviews.release(v.shared, !errors.As(err, new(Unrecorded)))
		v.shared = nil
		return err
	}
	v.shared.checkpoints.moveTo(found.place)
	v.cursor, v.position = found, found.last
	v.show()
	return nil
}

// step plays on for a while.
func (v *Review) step(ctx context.Context, elapsed time.Duration) {
	if v.over {
		return
	}
	v.position += elapsed
	for item := v.cursor.peek(ctx); item != nil && item.Offset <= v.position; item = v.cursor.peek(ctx) {
		v.cursor.advance()
	}
	v.show()
}

func (v *Review) show() {
	m := v.cursor.StateAt(v.cursor.Feed(v.race.Feed), v.position, race.EventsLinger)
	v.over = m.Race.Key != v.race.Key
	if v.over {
		*m = *v.shown
		m.Live, m.Events = false, []state.Event{}
	}
	m.Race.Run, m.Race.Replay, v.shown = v.race.Run, true, m
}

// Play hands over a state at once, and then one each tick until ctx ends. They are numbered from 1 in an epoch.
// Where the race ends they go on, as those of a feed whose game has stopped do.
func (v *Review) Play(ctx context.Context, epoch string, publish func(*state.Message)) (err error) {
	defer v.reviews.survive(&err)
	ticker := time.NewTicker(state.Tick)
	defer ticker.Stop()
	for seq := int64(1); ctx.Err() == nil; seq++ {
		m := *v.shown
		m.Epoch, m.Seq = epoch, seq
		publish(&m)
		select {
		case <-ticker.C:
			v.step(ctx, state.Tick)
		case <-ctx.Done():
		}
	}
	return nil
}

// Close frees the review's place. Call it once, and not while it plays.
func (v *Review) Close() {
	if v.cursor != nil {
		v.cursor.stop()
	}
	if v.shared != nil {
		v.reviews.release(v.shared, true)
	}
	if v.hasPlace {
		<-v.reviews.places
	}
}
