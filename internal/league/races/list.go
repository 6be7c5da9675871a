package races

import (
	"context"
	"slices"
	"time"

	"github.com/racefeedd/racefeedd/internal/league/archive"
	"github.com/racefeedd/racefeedd/internal/league/stewards"
	"github.com/racefeedd/racefeedd/internal/state"
)

// AllFeeds is the name of a feed that lists the races of every feed.
const AllFeeds = "*"

// ListQuery picks the newest races in which anything was timed. What it leaves zero picks any race.
type ListQuery struct {
	// Feed may be AllFeeds. If it is empty, it is the one that a Query means.
	Feed   string
	Driver string
	// After and Before bound the start, and are not included. A race's own start, or its run in
	// BeforeRun, stands for its place in the list, so that paging works though the clock was set back.
	After, Before time.Time
	BeforeRun     int
	Limit         int
	// RealFirst gives abandoned races only the places that others do not fill.
	RealFirst bool
	Delay     time.Duration
}

// List is a list of races, oldest first.
type List struct {
	Races []state.ListedRace `json:"races"`
	// Warning says why races may be missing.
	Warning string `json:"warning,omitempty"`
}

// List returns the archive's races, with each feed's present one as it stands.
func (f *Finder) List(ctx context.Context, q ListQuery) (List, error) {
	v := f.viewAt(ctx, q.Delay)
	feed, names := "", f.recent.names()
	if q.Feed != AllFeeds {
		feed = q.Feed
		if feed == "" {
			feed = v.feedMeant(true)
		}
		names = []string{feed}
	}
	var present []*state.Summary
	var exists bool
	var waitErr error
	for _, name := range names {
		var race *state.Summary
		race, exists, waitErr = v.present(name)
		if race != nil {
			present = append(present, race)
		}
	}
	stored, err := f.cfg.Archive.List(v.archiveQuery(q, feed), present...)
	list := List{Races: make([]state.ListedRace, len(stored))}
	for i := range stored {
		list.Races[i] = v.listed(stored[i])
	}
	switch {
	case err != nil:
		list.Warning = "older races are left out: " + err.Error()
	case q.Feed == AllFeeds:
	case waitErr != nil && !slices.ContainsFunc(stored, func(r archive.Listed) bool { return r.Present }):
		return list, waitErr
	case q.Feed != "" && !exists && len(stored) == 0 && !f.cfg.Archive.HasFeed(feed):
		return list, errNoFeed(feed)
	}
	return list, nil
}

func (v *view) archiveQuery(q ListQuery, feed string) archive.Query {
	stored := archive.Query{
		Feed: feed, Driver: q.Driver, Until: q.Before, BeforeRun: q.BeforeRun, Limit: q.Limit, RealFirst: q.RealFirst,
		Skip: func(race *archive.Listed) bool { return v.hides(race) || v.unknown(race) },
	}
	if !q.After.IsZero() {
		// A start is given in whole milliseconds.
		stored.From = q.After.Add(time.Millisecond)
	}
	from, err := v.byRun(feed, q.BeforeRun)
	if !q.Before.IsZero() {
		from, err = v.cfg.Archive.ByStart(feed, q.Before)
	}
	if err == nil {
		stored.Until, stored.BeforeRun, stored.BeforeOrder = time.Time{}, 0, from.Order
	}
	return stored
}

// listed describes a race as its results do, since a ruling can change its name, its length and who has the fastest lap.
func (v *view) listed(stored archive.Listed) state.ListedRace {
	standing := stewards.Standing(v.rulingsOf(stored.Key))
	if len(standing) == 0 {
		return stored.ListedRace
	}
	if present := v.presents[stored.Feed]; present != nil && present.Race.Key == stored.Key {
		stored.Race = stewards.Results(present, standing).Race
		return stored.ListedRace
	}
	// Lap times are slow to read, and are only needed to number a fastest lap that has changed hands.
	for _, parts := range []archive.Parts{0, archive.LapTimes} {
		race, err := v.load(stored, parts)
		if err != nil {
			break
		}
		ruled := race.Results().Race
		if fastest := ruled.FastestLap; parts != 0 || fastest == nil || fastest.Lap > 0 {
			stored.Race = ruled
			break
		}
	}
	return stored.ListedRace
}
