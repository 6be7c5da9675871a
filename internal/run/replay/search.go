package replay

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/racefeedd/racefeedd/internal/race/feed"
	"github.com/racefeedd/racefeedd/internal/recording/playback"
)

// search looks for a goal with a cursor of its own, so that the replay plays on
// meanwhile and does not move if there is none. Milestones narrow the goal down to
// a stretch, and that is played a datagram at a time.
type search struct {
	goal
	recording *recording
	cursor    *cursor
	// nearest is the milestone that has come nearest to the goal.
	nearest milestone
}

// stretch is the items after from, up to and including until.
type stretch struct{ from, until int64 }

// find returns a cursor that has just reached a goal.
func (r *recording) find(ctx context.Context, g goal) (*cursor, error) {
	end := r.progress.begin()
	defer end()
	s := &search{goal: g, recording: r}
	err := s.look(ctx)
	if err != nil && s.cursor != nil {
		if ctx.Err() != nil && !s.cursor.ended {
			// The next request goes on from here.
			s.cursor.keep(0)
		}
		s.cursor.stop()
	}
	return s.cursor, err
}

func (s *search) look(ctx context.Context) error {
	stretches, err := s.narrow(ctx)
	if err != nil {
		return err
	}
	for _, st := range stretches {
		if found, err := s.scan(ctx, st); found || err != nil {
			return err
		}
	}
	return s.missed(s.nearest)
}

// narrow returns the stretches that the goal may be in, earliest first.
func (s *search) narrow(ctx context.Context) (stretches []stretch, err error) {
	var before milestone
	for i := 0; ; i++ {
		m, exists, err := s.milestone(ctx, i)
		if err != nil {
			return nil, err
		}
		_, first, keeping := s.recording.index.extent()
		if s.feed == "" {
			s.feed = first
		}
		switch {
		case !exists && i == 0 && keeping && s.key == "":
			return nil, fmt.Errorf("the recording has no feed %q; /v1/feeds lists those on show", s.feed)
		case !exists:
			return append(stretches, stretch{before.items, math.MaxInt64}), nil
		case s.consider(m) || s.over(m):
			return append(stretches, stretch{before.items, m.items}), nil
		case s.ahead(m):
			stretches = nil
		case m.run != before.run:
			// A race's last events are gone by the time of the next race's first milestone.
			stretches = append(stretches, stretch{before.items, m.items})
		}
		before = m
	}
}

// consider reports whether a milestone has reached the goal, and notes how near it came.
func (s *search) consider(m milestone) bool {
	if s.key != "" && m.key == s.key {
		s.run = m.run
	}
	best, hasBest := s.measure(s.nearest)
	if v, ok := s.measure(m); !hasBest || (ok && v > best) {
		s.nearest = m
	}
	return s.reached(m)
}

// milestone returns the feed's milestone i, playing what nobody has played yet until there is one.
func (s *search) milestone(ctx context.Context, i int) (m milestone, exists bool, err error) {
	x := &s.recording.index
	m, exists = x.milestone(s.feed, i)
	if exists {
		return m, true, nil
	}
	played, _, _ := x.extent()
	if err := s.moveTo(ctx, played); err != nil {
		return m, false, err
	}
	for {
		m, exists = x.milestone(s.feed, i)
		if exists || s.cursor.peek(ctx) == nil {
			return m, exists, ctx.Err()
		}
		s.advance()
		// The goal may be anywhere, so the gaps grow with the way that has been come.
		s.cursor.keep(s.cursor.last / 8)
	}
}

func (s *search) advance() (*playback.Item, *feed.Feed) {
	s.recording.progress.reach(s.cursor.last)
	return s.cursor.advance()
}

// moveTo brings the cursor to just after a number of items.
func (s *search) moveTo(ctx context.Context, items int64) (err error) {
	overshot := s.cursor != nil && (s.cursor.items > items || s.cursor.ended)
	s.cursor, err = s.recording.approach(s.cursor, overshot, func(at place) bool { return at.items <= items })
	if err != nil {
		return err
	}
	for s.cursor.items < items && s.cursor.peek(ctx) != nil {
		s.advance()
		// As in any seek, checkpoints come ever closer. Here the time that is left has to be estimated.
		perItem := float64(s.cursor.last) / float64(s.cursor.items)
		s.cursor.keep(time.Duration(perItem * float64(items-s.cursor.items) / 2))
	}
	return ctx.Err()
}

// scan plays a stretch until the goal is reached.
func (s *search) scan(ctx context.Context, st stretch) (found bool, err error) {
	if err := s.moveTo(ctx, st.from); err != nil {
		return false, err
	}
	cur := s.cursor
	for cur.items < st.until && cur.peek(ctx) != nil {
		item, f := s.advance()
		if f != nil && item.Feed == s.feed && s.consider(cur.milestone(f)) {
			return true, nil
		}
	}
	// The end of the recording settles a held frame, and retires whoever is still out after the flag.
	if f := cur.Feed(s.feed); f != nil && cur.ended {
		return s.consider(cur.milestone(f)), nil
	}
	return false, ctx.Err()
}
