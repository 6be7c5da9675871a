package playback

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/race/feed"
	"github.com/racefeedd/racefeedd/internal/recording/snapshot"
	"github.com/racefeedd/racefeedd/internal/state"
)

// Options say how a recording is played. Any of them may be left out.
type Options struct {
	// Feed, if set, passes over every other feed.
	Feed string
	// Open makes each feed as it is first met. The default has no roster.
	Open func(name string) *feed.Feed
	// Note is given what became of each datagram.
	Note func(*frame.Report)
	// Ended is given each race once another has taken its place.
	Ended func(*state.Summary)
}

// Player plays a recording through the same code as live input, an item at a time.
type Player struct {
	*core
	opts   Options
	source Source
	// next has been read but not applied, and err is why no more can be read.
	next *Item
	err  error
}

// core is all that playing changes.
type core struct {
	feeds feed.Directory[*feed.Feed]
	// followed is the feed that a viewer who names none would see.
	followed *feed.Feed
	// start is the first arrival.
	start time.Time
	// other is a feed that was passed over.
	other string
}

// NewPlayer returns a player at the start of a recording.
func NewPlayer(source Source, opts Options) *Player { return newPlayer(&core{}, source, opts) }

func newPlayer(c *core, source Source, opts Options) *Player {
	p := &Player{core: c, opts: opts, source: source}
	c.feeds.Open, c.feeds.Retire = opts.Open, p.retire
	if opts.Open == nil {
		c.feeds.Open = func(name string) *feed.Feed { return feed.New(name, nil) }
	}
	return p
}

// Snapshot returns the player's state between two items.
func (p *Player) Snapshot() ([]byte, error) {
	taken, err := snapshot.Take(p.core, feed.Kinds())
	if err != nil {
		return nil, err
	}
	return taken.Bytes()
}

// Resume returns a player that goes on from a snapshot. The source must begin with the item after it.
func Resume(taken []byte, source Source, opts Options) (*Player, error) {
	c, err := snapshot.Read[core](bytes.NewReader(taken), feed.Kinds())
	if err != nil {
		return nil, err
	}
	p := newPlayer(c, source, opts)
	for _, f := range c.feeds.All() {
		f.WireLike(c.feeds.Open(f.Name()))
	}
	return p, nil
}

// Peek waits for the next item, without applying it. It returns nil if ctx ends
// first, or if there are no more: Ended then says so.
func (p *Player) Peek(ctx context.Context) *Item {
	if p.next == nil && p.err == nil {
		item, err := p.source.Next(ctx)
		p.next = item
		if ctx.Err() == nil {
			p.err = err
		}
	}
	return p.next
}

// Ended reports whether Peek has found no more to play. Its error is nil if the whole recording was read.
func (p *Player) Ended() (bool, error) {
	if errors.Is(p.err, io.EOF) {
		return true, nil
	}
	return p.err != nil, p.err
}

// Continue has a player that has ended go on with a source, which must begin with the next item.
func (p *Player) Continue(source Source) { p.source, p.err = source, nil }

// Step applies the item that Peek found, and returns it with the feed that took
// it. That is nil if it was passed over, or was refused before it reached one.
func (p *Player) Step() (*Item, *feed.Feed) {
	item := p.next
	p.next, p.start = nil, item.At.Add(-item.Offset)
	if !item.Refused && p.opts.Feed != "" && item.Feed != p.opts.Feed {
		p.other = item.Feed
		return item, nil
	}
	f := p.feeds.Admit(&item.Input)
	if f != nil {
		f.Apply(&item.Input)
		p.passOnEnded(f)
		if feed.TakesOver(f.Live(item.At), p.followed != nil, p.followed != nil && p.followed.Live(item.At)) {
			p.followed = f
		}
	}
	if p.opts.Note != nil {
		p.opts.Note(&item.Report)
	}
	return item, f
}

// Play applies all that is left. before, unless nil, sees each item first, and can stop it with an error.
func (p *Player) Play(ctx context.Context, before func(*Item) error) (err error) {
	// A bug that a datagram hits costs only that datagram. This is for one in a caller's hook.
	defer asError(&err)
	for item := p.Peek(ctx); item != nil; item = p.Peek(ctx) {
		if before != nil {
			if err := before(item); err != nil {
				return err
			}
		}
		p.Step()
	}
	_, err = p.Ended()
	return cmp.Or(err, ctx.Err())
}

// Close tells the feeds that no more input will come. Each keeps its last race as its present one.
func (p *Player) Close() {
	for _, f := range p.feeds.All() {
		f.Close()
		p.passOnEnded(f)
		p.noteProblems(f)
	}
}

// noteProblems passes on what has gone wrong in a feed since its last datagram.
func (p *Player) noteProblems(f *feed.Feed) {
	if p.opts.Note == nil {
		return
	}
	if problems := f.TakeProblems(); len(problems) > 0 {
		p.opts.Note(&frame.Report{Feed: f.Name(), Where: "after the last datagram", Problems: problems})
	}
}

// retire ends a feed that has to make room for another.
func (p *Player) retire(f *feed.Feed) {
	f.Close()
	p.passOnEnded(f)
	p.noteProblems(f)
	if last := f.Summary(); last != nil && p.opts.Ended != nil {
		p.opts.Ended(last)
	}
}

func (p *Player) passOnEnded(f *feed.Feed) {
	if p.opts.Ended != nil {
		for _, race := range f.TakeEnded() {
			p.opts.Ended(race)
		}
	}
}

// StateAt is a feed's state at an offset in the recording, with the events of the linger before it.
func (p *Player) StateAt(f *feed.Feed, offset, linger time.Duration) *state.Message {
	m := f.StateAt(p.start.Add(offset), linger)
	// The time that has passed may have confirmed the start of another race.
	p.passOnEnded(f)
	return m
}

// Feeds returns the feeds so far, oldest first.
func (p *Player) Feeds() []*feed.Feed { return p.feeds.All() }

// Feed returns the feed of a name, or nil.
func (p *Player) Feed(name string) *feed.Feed {
	f, _ := p.feeds.Get(name)
	return f
}

// Followed returns the feed that a viewer who names none would see, or nil.
func (p *Player) Followed() *feed.Feed { return p.followed }

// Empty says why nothing has been played. It is nil if something has.
func (p *Player) Empty() error {
	switch {
	case p.followed != nil:
		return nil
	case p.other != "":
		return fmt.Errorf("the recording has no feed %q; it has %q", p.opts.Feed, p.other)
	}
	return errors.New("the recording holds no usable frame; if it is a capture of a game that racefeedd connects to, from unusual ports, name the game with --game")
}
