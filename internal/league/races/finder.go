// Package races is the one way to find a race, whether it is going on or long
// over, as it is now or as it was a moment ago, and with its rulings. Ticks,
// routes and commands all go through it.
package races

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/racefeedd/racefeedd/internal/league/archive"
	"github.com/racefeedd/racefeedd/internal/league/stewards"
	"github.com/racefeedd/racefeedd/internal/state"
)

// storedWithin is how long a final result waits to be on the disk before it is given out.
const storedWithin = time.Second

// Feeds is the races that are going on.
type Feeds interface {
	// Present returns a feed's race as it stands, which is nil before its first, and reports whether
	// there is such a feed. With save, that is also what the archive has of it.
	Present(ctx context.Context, feed string, save bool) (race *state.Summary, exists bool)
	// Recovering reports whether a feed is being rebuilt. It may wait a moment first.
	Recovering(ctx context.Context, feed string) bool
}

// Config says where a Finder looks. A command needs only the Archive.
type Config struct {
	Archive *archive.Archive
	// Rulings is the archive that has the rulings, if that is another.
	Rulings *archive.Archive
	Feeds   Feeds
	// Followed names the feed of viewers who named none at a time, and reports whether the operator picked it.
	Followed func(at time.Time) (feed string, picked bool)
	// Replay says that the feeds are played from a recording, and may go back.
	Replay   bool
	MaxDelay time.Duration
	// Roster names a racer as the present roster does. It may be nil.
	Roster func(*state.Identity)
	Now    func() time.Time
}

// Finder finds races.
type Finder struct {
	cfg    Config
	desk   stewards.Desk
	recent recent
	laps   lapCache
}

// NewFinder returns a finder that has seen no ticks yet.
func NewFinder(cfg Config) *Finder {
	cfg.Rulings = cmp.Or(cfg.Rulings, cfg.Archive)
	if cfg.Now == nil {
		cfg.Now = time.Now
	}
	return &Finder{cfg: cfg, recent: recent{keep: cfg.MaxDelay, feeds: map[string][]sighting{}}}
}

// Query says which race is meant. The zero value means the present race of the feed that viewers follow.
type Query struct {
	Key, Feed string
	Run       int
	// LastTimed passes over a present race in which nothing has been timed, if there is one before it.
	LastTimed bool
	// Delay asks for the answer of that long ago.
	Delay time.Duration
}

// NotFound is the error for a race that there is not. With any other, it is worth asking again.
type NotFound struct{ error }

func notFound(format string, args ...any) error { return NotFound{fmt.Errorf(format, args...)} }

// ErrNoRaceYet is the error for a query that names nothing, before the first race.
var ErrNoRaceYet = notFound("there has been no race yet; /v1/ingest shows whether anything is arriving from the game")

var errTooEarly = errors.New("racefeedd does not know how the race stood that long ago, as after a restart; ask again in a moment")

func errRebuilding(feed string) error {
	return fmt.Errorf("feed %q is being rebuilt from its recording after a restart; ask again in a moment", feed)
}

func errNoFeed(feed string) error {
	return notFound("there is no feed %q; /v1/feeds lists the present ones, and /v1/races?feed=* the past", feed)
}

// Find returns a race. One from the archive has only the parts that are asked for.
func (f *Finder) Find(ctx context.Context, q Query, parts archive.Parts) (*Race, error) {
	return f.viewAt(ctx, q.Delay).find(q, parts)
}

// Results returns the classification of a race. A query that names none means the last in which anything was timed.
func (f *Finder) Results(ctx context.Context, q Query) (*state.Results, error) {
	q.LastTimed = true
	race, err := f.Find(ctx, q, archive.LapTimes)
	if err != nil {
		return nil, err
	}
	return withPoints(race.Results(), f.Seasons(q.Delay)), nil
}

// FeedMeant names the feed that a request for results means if it names none.
func (f *Finder) FeedMeant(ctx context.Context) string { return f.viewAt(ctx, 0).feedMeant(true) }

func (v *view) find(q Query, parts archive.Parts) (*Race, error) {
	name, isNamed := q.Feed, q.Key != "" || q.Run > 0
	var stored archive.Listed
	var storedErr error
	if q.Key != "" {
		feed, run, err := v.Locate(q.Key)
		if err != nil {
			return nil, err
		} else if cmp.Or(q.Feed, feed) != feed || cmp.Or(q.Run, run) != run {
			return nil, notFound("the race %.40q is run %d of feed %q; leave out feed and run", q.Key, run, feed)
		}
		name = feed
		stored, storedErr = v.cfg.Archive.ByKey(q.Key)
	} else {
		if name == "" {
			name = v.feedMeant(q.LastTimed || isNamed)
		}
		stored, storedErr = v.byRun(name, q.Run)
	}
	// An earlier race can be read without asking its feed, which may be busy being rebuilt.
	latest, _ := v.recent.at(name, v.now)
	if storedErr == nil && !stored.Present && !q.means(latest.race) && !v.cfg.Replay && !v.delayed() {
		return v.load(stored, parts)
	}
	present, exists, err := v.present(name)
	if err != nil {
		return nil, err
	}
	if q.means(present) && (isNamed || !q.LastTimed || present.Timed) {
		return v.withRulings(present), nil
	}
	if !isNamed {
		stored, storedErr = v.newest(name)
	} else if storedErr == nil && v.hides(&stored) {
		storedErr = archive.ErrNoRace
	}
	switch {
	case storedErr == nil:
		return v.load(stored, parts)
	case q.means(present):
		return v.withRulings(present), nil
	case !errors.Is(storedErr, archive.ErrNoRace):
		return nil, storedErr
	case q.Key != "":
		return nil, errNoKey(q.Key)
	case q.Run > 0:
		return nil, notFound("run %d of feed %q is not kept; /v1/races and racefeedd races list those that are", q.Run, name)
	case q.Feed != "" && !exists:
		return nil, errNoFeed(name)
	}
	return nil, ErrNoRaceYet
}

// means reports whether a query fits its feed's present race, which may be nil.
func (q Query) means(present *state.Summary) bool {
	return present != nil && cmp.Or(q.Key, present.Race.Key) == present.Race.Key && cmp.Or(q.Run, present.Race.Run) == present.Race.Run
}

func errNoKey(key string) error {
	return notFound("no race has the key %.40q; /v1/races and racefeedd races list each race's key", key)
}

// Locate returns the feed and the number of the race that has a key.
func (f *Finder) Locate(key string) (feed string, run int, err error) {
	s := f.recent.byKey(key)
	if s != nil {
		return s.Feed, s.Race.Run, nil
	}
	stored, err := f.cfg.Archive.ByKey(key)
	switch {
	case stored.Key != "":
		// A race that is still on its grid has nothing stored but its number, and after a restart its feed has yet to show it.
		err = nil
	case errors.Is(err, archive.ErrNoRace):
		err = errNoKey(key)
	}
	return stored.Feed, stored.Run, err
}

// Race is a race that has been found.
type Race struct {
	// Summary is what was measured. Race's own methods apply the rulings.
	*state.Summary
	// Rulings are in the order made, and include those that were withdrawn.
	Rulings []archive.Ruling

	desk *stewards.Desk
}

// Results returns the classification. It needs archive.LapTimes or archive.Laps.
func (r *Race) Results() *state.Results {
	return stewards.Results(r.Summary, stewards.Standing(r.Rulings))
}

// Laps returns every racer's laps. It needs archive.Laps.
func (r *Race) Laps() *state.Laps { return stewards.Laps(r.Summary, stewards.Standing(r.Rulings)) }

// Events returns the events. It needs archive.Events.
func (r *Race) Events() []state.Event { return r.desk.Events(r.Summary, r.Rulings) }
