package races

import (
	"cmp"
	"context"
	"time"

	"github.com/racefeedd/racefeedd/internal/league/archive"
	"github.com/racefeedd/racefeedd/internal/league/stewards"
	"github.com/racefeedd/racefeedd/internal/state"
)

// view is the races as they were at one time, for one request.
type view struct {
	*Finder
	ctx     context.Context
	at, now time.Time
	// save has the archive catch up with a present race that is looked at.
	save bool
	// presents has the race of each feed that has been looked at.
	presents map[string]*state.Summary
}

func (f *Finder) viewAt(ctx context.Context, delay time.Duration) *view {
	now := f.cfg.Now()
	return &view{Finder: f, ctx: ctx, at: now.Add(-delay), now: now, presents: map[string]*state.Summary{}}
}

func (v *view) delayed() bool { return v.at.Before(v.now) }

// since reports whether something has happened that this view must not show. A
// time after now comes from before the clock was set back, and is older than it looks.
func (v *view) since(t time.Time) bool { return t.After(v.at) && !t.After(v.now) }

// feedMeant is the feed that viewers follow. If that one is not live and the request
// is about the past, it is the newest race's, unless the operator has picked it.
func (v *view) feedMeant(past bool) (name string) {
	if v.cfg.Followed != nil {
		var picked bool
		name, picked = v.cfg.Followed(v.at)
		seen, known := v.recent.at(name, v.at)
		if picked || v.cfg.Replay || (known && (seen.live || !past)) {
			return name
		}
	}
	newest, err := v.newest("")
	if err != nil {
		return name
	}
	return newest.Feed
}

// present returns the race that a feed had, and reports whether there is such a feed.
func (v *view) present(name string) (race *state.Summary, exists bool, err error) {
	switch {
	case v.cfg.Feeds == nil:
		return nil, false, nil
	case v.cfg.Feeds.Recovering(v.ctx, name):
		return nil, true, errRebuilding(name)
	case v.delayed():
		// A delayed tick is shown up to half a tick early, and its viewer then asks about it.
		seen, _ := v.recent.at(name, v.at.Add(state.Tick/2))
		race, exists = seen.race, v.recent.has(name)
		if seen.forgotten {
			return nil, true, errTooEarly
		}
	default:
		race, exists = v.cfg.Feeds.Present(v.ctx, name, v.save)
	}
	v.presents[name] = race
	return race, exists, v.ctx.Err()
}

// hides reports whether a stored race had yet to begin. In a replay, its feed's present race must have been looked at.
func (v *view) hides(stored *archive.Listed) bool {
	if v.cfg.Replay {
		present := v.presents[stored.Feed]
		return present == nil || stored.Run >= present.Race.Run
	}
	return v.since(stored.Started)
}

// unknown reports whether a stored race has gone on since, so that the archive cannot say how it stood.
func (v *view) unknown(stored *archive.Listed) bool {
	present := v.presents[stored.Feed]
	return !v.cfg.Replay && v.delayed() && (stored.Present || v.since(stored.LastReceived)) && (present == nil || present.Race.Run < stored.Run)
}

func (v *view) byRun(feed string, run int) (archive.Listed, error) {
	if run == 0 {
		return archive.Listed{}, archive.ErrNoRace
	}
	return v.cfg.Archive.ByRun(feed, run)
}

// newest returns the last stored race in which anything was timed, apart from a present one. The feed may be empty.
func (v *view) newest(feed string) (archive.Listed, error) {
	newest := func(skipImports bool) ([]archive.Listed, error) {
		return v.cfg.Archive.List(archive.Query{Feed: feed, Limit: 1, Skip: func(stored *archive.Listed) bool {
			present := v.presents[stored.Feed]
			return v.hides(stored) || (present != nil && present.Race.Key == stored.Key) || (skipImports && stored.Added())
		}})
	}
	// An import must not change which race a request means that names none, since its answer may be on air.
	list, err := newest(feed == "")
	if len(list) == 0 && feed == "" {
		list, err = newest(false)
	}
	if len(list) == 0 {
		return archive.Listed{}, cmp.Or(err, archive.ErrNoRace)
	}
	return list[0], nil
}

func (v *view) load(stored archive.Listed, parts archive.Parts) (*Race, error) {
	if v.unknown(&stored) {
		return nil, errTooEarly
	}
	return v.loadFrom(v.cfg.Archive, stored, parts)
}

// loadFrom reads some parts of a race, and any that its rulings need.
func (v *view) loadFrom(from *archive.Archive, stored archive.Listed, parts archive.Parts) (*Race, error) {
	rulings := v.rulingsOf(stored.Key)
	var s *state.Summary
	var err error
	switch {
	case !stewards.NeedLaps(stewards.Standing(rulings)):
		s, err = from.Load(stored, parts)
	case parts&archive.Events != 0:
		s, err = from.Load(stored, parts|archive.Laps)
	default:
		s, err = v.laps.load(from, stored)
	}
	if err != nil {
		return nil, err
	}
	return &Race{s, rulings, &v.desk}, nil
}

// withRulings completes a present race. A result that is final waits a moment to be on the disk.
func (v *view) withRulings(s *state.Summary) *Race {
	if s.Race.Phase == state.PhaseFinished && !v.delayed() {
		ctx, cancel := context.WithTimeout(v.ctx, storedWithin)
		defer cancel()
		v.cfg.Archive.Stored(ctx)
	}
	return &Race{s, v.rulingsOf(s.Race.Key), &v.desk}
}

func (v *view) rulingsOf(key string) []archive.Ruling {
	return stewards.AsOf(v.cfg.Rulings.Rulings(key), v.at, v.now)
}
