package races

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/racefeedd/racefeedd/internal/league/archive"
	"github.com/racefeedd/racefeedd/internal/league/season"
	"github.com/racefeedd/racefeedd/internal/state"
)

// Seasons returns the seasons as they were a while ago, the last changed first.
func (f *Finder) Seasons(delay time.Duration) []archive.Season {
	now := f.cfg.Now()
	return f.cfg.Rulings.Seasons(now.Add(-delay), now)
}

// Season returns the season of a name, as it is now.
func (f *Finder) Season(name string) (archive.Season, error) { return named(f.Seasons(0), name) }

func named(all []archive.Season, name string) (archive.Season, error) {
	i := slices.IndexFunc(all, func(s archive.Season) bool { return s.Name == name })
	if i < 0 {
		return archive.Season{}, NotFound{archive.ErrNoSeason}
	}
	return all[i], nil
}

// seasonWith returns the first of some seasons that has a race, and reports whether there is one.
func seasonWith(all []archive.Season, key string) (archive.Season, bool) {
	for _, s := range all {
		if _, has := s.Document.Session(key); has {
			return s, true
		}
	}
	return archive.Season{}, false
}

// InSeason reports whether a race counts for a season. It does not wait.
func (f *Finder) InSeason(key string) bool {
	_, has := seasonWith(f.Seasons(0), key)
	return has
}

// ChangeSeason stores a season, or with a nil document deletes it. allow may refuse to replace the present version.
func (f *Finder) ChangeSeason(name string, doc *season.Document, allow func(present archive.Season) error) (archive.Season, error) {
	next := archive.Season{Name: name, Document: doc, Changed: f.cfg.Now()}
	was, _ := f.Season(name)
	// The demo's season stays the demo's, whoever edits it.
	next.Simulated = was.Simulated
	if doc != nil {
		if err := f.checkRaces(doc, was.Document); err != nil {
			return next, err
		}
	}
	return f.cfg.Rulings.ChangeSeason(next, allow)
}

// checkRaces refuses a key that is no race's. One that the season had before may stay, since its race may come back from a recording.
func (f *Finder) checkRaces(doc, before *season.Document) error {
	for i, round := range doc.Rounds {
		for _, s := range round.Sessions {
			if before != nil && slices.Contains(before.Races(), s.Race) {
				continue
			}
			_, _, err := f.Locate(s.Race)
			if errors.As(err, new(NotFound)) {
				return Invalid{fmt.Errorf("round %d: %s", i+1, err.Error())}
			} else if err != nil {
				return err
			}
		}
	}
	return nil
}

// StandingsQuery says which standings are meant.
type StandingsQuery struct {
	// Season is by default the one that has Race, or else the one that was last changed.
	Season string
	season.Query
	Delay time.Duration
}

// Standings scores a season from its races' results as they stand.
func (f *Finder) Standings(ctx context.Context, q StandingsQuery) (*season.Standings, error) {
	all := f.Seasons(q.Delay)
	meant, hasRace := seasonWith(all, q.Race)
	var err error
	switch {
	case q.Season != "":
		meant, err = named(all, q.Season)
	case len(all) == 0:
		err = notFound("there is no season yet; make one at /seasons")
	case !hasRace:
		meant = all[0]
	}
	if err != nil {
		return nil, err
	} else if rounds := len(meant.Document.Rounds); q.After > rounds {
		return nil, Invalid{fmt.Errorf("after is %d, and the season has %d rounds", q.After, rounds)}
	}
	v, results := f.viewAt(ctx, q.Delay), map[string]*state.Results{}
	for _, key := range meant.Document.Races() {
		results[key], err = v.resultsForSeason(key)
		if err != nil {
			return nil, err
		}
	}
	standings := season.Score(meant.Document, results, q.Query)
	standings.Season = meant.Name
	return standings, nil
}

// resultsForSeason is nil for a race that there is not, or was not yet. Any other error must not pass for a race with no points.
func (v *view) resultsForSeason(key string) (*state.Results, error) {
	race, err := v.find(Query{Key: key}, 0)
	if errors.As(err, new(NotFound)) && v.cfg.Replay {
		race, err = v.beforeReplay(key)
	}
	if errors.As(err, new(NotFound)) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return race.Results(), nil
}

// beforeReplay finds a race in the archive beside a recording, if it came before the one that is being played.
func (v *view) beforeReplay(key string) (*Race, error) {
	playing, _, _ := v.present(v.feedMeant(false))
	stored, err := v.cfg.Rulings.ByKey(key)
	if err != nil || playing == nil || !stored.Started.Before(playing.Started) {
		return nil, errNoKey(key)
	}
	return v.loadFrom(v.cfg.Rulings, stored, 0)
}

// withPoints gives each racer the points that it scores, if the race counts for one of some seasons.
func withPoints(results *state.Results, all []archive.Season) *state.Results {
	s, counts := seasonWith(all, results.Race.Key)
	if stands := season.StateOf(results); !counts || (stands != season.Counted && stands != season.Running) {
		return results
	}
	session, _ := s.Document.Session(results.Race.Key)
	points := s.Document.Scored(session, results)
	for i := range results.Results {
		results.Results[i].Points = new(points[results.Results[i].ID])
	}
	return results
}
