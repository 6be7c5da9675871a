package races

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/league/archive"
	"github.com/racefeedd/racefeedd/internal/league/season"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/state"
)

// Grid is how the racers of a race qualified. Both of its parts are absent if there was no qualifying.
type Grid struct {
	// Sessions has the keys of the qualifying sessions, the last first.
	Sessions []string `json:"sessions,omitempty"`
	// QualifyingMs has a lap time for each racer's id in the race: its best in the last session in which it set one.
	QualifyingMs map[string]int64 `json:"qualifying_ms,omitempty"`
}

// Grid returns the qualifying times of a race's racers, with the rulings applied.
func (f *Finder) Grid(ctx context.Context, q Query) (Grid, error) {
	race, err := f.Find(ctx, q, archive.LapTimes)
	if err != nil {
		return Grid{}, err
	}
	earlier, err := f.List(ctx, ListQuery{Feed: race.Feed, BeforeRun: race.Race.Run, Limit: limits.GridSessions, Delay: q.Delay})
	if err != nil {
		return Grid{}, err
	}
	results := race.Results()
	grid := Grid{Sessions: qualifyingOf(results.Race, earlier.Races), QualifyingMs: map[string]int64{}}
	if grid.Sessions == nil {
		grid.Sessions = f.qualifyingInRound(race.Race.Key, q.Delay)
	}
	for _, key := range slices.Backward(grid.Sessions) {
		session, err := f.Results(ctx, Query{Key: key, Delay: q.Delay})
		if err != nil {
			return Grid{}, err
		}
		for id, qualifier := range matchRacers(results.Results, session.Results) {
			if qualifier.Status == string(frame.Disqualified) {
				delete(grid.QualifyingMs, id)
			} else if qualifier.BestLapMs > 0 {
				grid.QualifyingMs[id] = qualifier.BestLapMs
			}
		}
	}
	return grid, nil
}

// qualifyingOf picks a race's qualifying from the sessions before it, which are oldest first. A warm-up
// or a start that was abandoned may come in between. A race that was run has used the qualifying up.
func qualifyingOf(race state.Race, earlier []state.ListedRace) (keys []string) {
	for _, session := range slices.Backward(earlier) {
		isRace := session.Kind == "" || session.Kind == string(frame.Race)
		switch {
		case !strings.EqualFold(session.Track, race.Track) || race.StartedAt.Sub(session.StartedAt) > limits.QualifyingAge:
			return keys
		case session.Void:
		case session.Kind == string(frame.Qualifying):
			keys = append(keys, session.Key)
		case len(keys) > 0 || (isRace && !session.Abandoned):
			return keys
		}
	}
	return keys
}

// qualifyingInRound picks a race's qualifying from the sessions just before it in its round of a season, as one that was imported.
func (f *Finder) qualifyingInRound(key string, delay time.Duration) (keys []string) {
	s, counts := seasonWith(f.Seasons(delay), key)
	if !counts {
		return nil
	}
	for _, round := range s.Document.Rounds {
		i := slices.IndexFunc(round.Sessions, func(s season.Session) bool { return s.Race == key })
		for _, session := range slices.Backward(round.Sessions[:max(0, i)]) {
			stored, err := f.cfg.Archive.ByKey(session.Race)
			if err != nil || stored.Kind != string(frame.Qualifying) {
				break
			}
			keys = append(keys, session.Race)
		}
	}
	return keys
}

// recognisers say who a racer is, the surest way first. An id is no help, since games give out their slots afresh for each session.
var recognisers = []func(state.Identity) []string{
	// The car comes before the name. One driver may qualify it and another start, and a game that hides its players' names makes them up.
	func(r state.Identity) []string { return []string{r.Team, r.Number} },
	func(r state.Identity) []string { return []string{r.Name, r.Number} },
	func(r state.Identity) []string { return []string{r.Name} },
}

// matchRacers finds each racer's line in another session, and returns those by the racer's id. One that could be either of two gets neither.
func matchRacers(racers, others []state.Result) map[string]state.Result {
	matches, taken := map[string]state.Result{}, map[string]bool{}
	for _, recognise := range recognisers {
		candidates := groupRacers(others, recognise)
		for who, group := range groupRacers(racers, recognise) {
			if len(group) != 1 || len(candidates[who]) != 1 {
				continue
			}
			racer, other := group[0], candidates[who][0]
			if _, matched := matches[racer.ID]; !matched && !taken[other.ID] {
				matches[racer.ID], taken[other.ID] = other, true
			}
		}
	}
	return matches
}

// groupRacers groups racers by some of their texts, ignoring case and spacing. It leaves out those that lack one.
func groupRacers(racers []state.Result, texts func(state.Identity) []string) map[string][]state.Result {
	groups := map[string][]state.Result{}
	for _, racer := range racers {
		if parts := texts(racer.Identity); !slices.Contains(parts, "") {
			who := strings.ToLower(strings.Join(strings.Fields(strings.Join(parts, "\x00")), ""))
			groups[who] = append(groups[who], racer)
		}
	}
	return groups
}
