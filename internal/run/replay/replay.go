// Package replay shows a recording: all at once as printed ticks or results, or
// in time for viewers, with pauses and seeks.
package replay

import (
	"context"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/race"
	"github.com/racefeedd/racefeedd/internal/race/feed"
	"github.com/racefeedd/racefeedd/internal/recording/playback"
)

// Options say how a recording is played.
type Options struct {
	// Feed, if set, passes over every other feed.
	Feed string
	// Rename applies a roster. It may be nil.
	Rename race.Rename
	// Known, unless nil, says what an archive has of the race that a feed began at a time.
	Known func(feed string, started time.Time) race.Opening
	// PitLoss, unless zero, is what a stop costs until one has been measured.
	PitLoss time.Duration
	// Note is given what became of each datagram, once however often it is played.
	Note func(*frame.Report)

	// restore, unless nil, gives the feed as it stood before the first item. It may be called many times.
	restore func() *feed.Feed
}

func (o Options) forPlayer() playback.Options {
	return playback.Options{Feed: o.Feed, Note: o.Note, Open: func(name string) *feed.Feed {
		f := feed.New(name, o.Rename)
		f.PitLoss = o.PitLoss
		if o.Known != nil {
			f.Number = func(started time.Time, _ race.FirstFrame) race.Opening { return o.Known(name, started) }
		}
		if o.restore == nil {
			return f
		}
		restored := o.restore()
		restored.WireLike(f)
		return restored
	}}
}

// playWhole plays a recording to its end. It fails if there was nothing to play.
func playWhole(ctx context.Context, p *playback.Player, before func(*playback.Item) error) error {
	if err := p.Play(ctx, before); err != nil {
		return err
	}
	p.Close()
	return p.Empty()
}
