package daemon

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/game/native"
	"github.com/racefeedd/racefeedd/internal/game/sim"
	"github.com/racefeedd/racefeedd/internal/ingest"
	"github.com/racefeedd/racefeedd/internal/league/archive"
	"github.com/racefeedd/racefeedd/internal/league/races"
	"github.com/racefeedd/racefeedd/internal/league/season"
	"github.com/racefeedd/racefeedd/internal/race/feed"
	"github.com/racefeedd/racefeedd/internal/state"
)

const (
	// demoSeasonName also names the feed of the sessions that are made up for it.
	demoSeasonName = "racefeedd-demo"
	// demoRounds is how many rounds the demo's season grows to. The oldest then makes way.
	demoRounds = 8
	// The earlier rounds are short races, sampled seldom, so that they take a moment to simulate.
	earlierLaps, earlierStep = 2, 2 * time.Second
)

// earlierTracks are invented.
var earlierTracks = []string{"Cape Larkspur", "Monte Verano", "Ravensmoor"}

// demoSeason gives the demo a championship, of which each of its races is the next round. All of it is kept in memory only.
type demoSeason struct {
	races   *races.Finder
	archive *archive.Archive
	feed    string
	// paceMs has best laps of the field, quickest first, and sessions counts those that have been made up.
	paceMs   []int64
	sessions int
}

// run works until ctx ends, and then takes the season away.
func (s *demoSeason) run(ctx context.Context) {
	defer s.archive.DropSimulated()
	ticker := time.NewTicker(state.Tick)
	defer ticker.Stop()
	var seen state.Race
	for joined := ""; ctx.Err() == nil; {
		present, err := s.races.Find(ctx, races.Query{Feed: s.feed}, 0)
		if err == nil && present.Race.Key != joined && strings.HasPrefix(present.Race.ID, sim.DemoID) {
			// A frame comes in several datagrams, so the field is only whole once the clock has moved on.
			if seen.Key == present.Race.Key && *seen.TMs != *present.Race.TMs {
				joined = present.Race.Key
				s.join(present.Summary)
			}
			seen = present.Race
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
		}
	}
}

// join adds a round, with a qualifying that gives the race's grid.
func (s *demoSeason) join(race *state.Summary) {
	stored, _ := s.races.Season(demoSeasonName)
	if s.sessions == 0 {
		stored.Document = s.opening(len(race.Entrants))
	} else if stored.Document == nil {
		// The operator has deleted it.
		return
	}
	doc := *stored.Document
	// Only one round makes way, so that any adjustment which the operator has made still has its round.
	if len(doc.Rounds) >= demoRounds {
		doc.Rounds = doc.Rounds[1:]
	}
	doc.Rounds = append(slices.Clone(doc.Rounds), season.Round{Sessions: []season.Session{
		{Race: s.keep(s.qualifying(race), race.Started), Points: "pole"}, {Race: race.Race.Key},
	}})
	// It is only refused if the user has a season of this name, which stays.
	_, _ = s.archive.ChangeSeason(archive.Season{Name: demoSeasonName, Document: &doc, Changed: ingest.Now(), Simulated: true}, func(present archive.Season) error {
		if present.Document != nil && !present.Simulated {
			return archive.Refusal("the name is taken")
		}
		return nil
	})
}

// opening returns the season as it stands before the demo's first race.
func (s *demoSeason) opening(cars int) *season.Document {
	doc := &season.Document{Title: "Demo Cup", Points: map[string][]float64{"pole": {1}}, FastestLap: &season.Bonus{Points: 1, Within: 10}}
	for i, track := range earlierTracks {
		race := simulate(sim.Config{Cars: cars, Laps: earlierLaps, Number: i + 1})
		race.Race.Track, s.paceMs = track, nil
		for _, e := range race.Entrants {
			if e.Result.BestLapMs > 0 {
				s.paceMs = append(s.paceMs, e.Result.BestLapMs)
			}
		}
		weeksAgo := ingest.Now().AddDate(0, 0, 7*(i-len(earlierTracks)))
		doc.Rounds = append(doc.Rounds, season.Round{Sessions: []season.Session{{Race: s.keep(race, weeksAgo)}}})
	}
	slices.Sort(s.paceMs)
	return doc
}

func simulate(cfg sim.Config) *state.Summary {
	var parser feed.Parser
	f, start := feed.New(demoSeasonName, sim.AddCountry), ingest.Now()
	for race, at := sim.New(cfg), sim.Start; !race.Over(); at += earlierStep {
		next := race.Frame(at)
		in := parser.Parse(frame.Datagram{At: start.Add(at), Data: native.Encode(&next, math.MaxInt32)[0]})
		f.Apply(&in)
	}
	f.Close()
	return f.Summary()
}

// qualifying hands out the field's best laps in the order of a race's grid.
func (s *demoSeason) qualifying(race *state.Summary) *state.Summary {
	grid := slices.Clone(race.Entrants)
	slices.SortStableFunc(grid, func(a, b state.Entrant) int { return cmp.Compare(a.Result.Grid, b.Result.Grid) })
	for i, e := range grid {
		result := state.Result{Pos: i + 1, Identity: e.Result.Identity, Status: string(frame.Finished)}
		if i < len(s.paceMs) {
			result.BestLapMs = s.paceMs[i]
		}
		if i > 0 && result.BestLapMs > 0 {
			result.GapMs = new(result.BestLapMs - s.paceMs[0])
		}
		grid[i] = state.Entrant{Result: result}
	}
	return &state.Summary{Race: state.Race{Kind: string(frame.Qualifying), Track: race.Race.Track, Phase: state.PhaseFinished}, Entrants: grid, Timed: true}
}

// keep puts a session in the archive's memory as one that was over just before a time, and returns its key.
func (s *demoSeason) keep(session *state.Summary, before time.Time) string {
	s.sessions++
	started := before.Add(-time.Hour).Truncate(time.Millisecond)
	session.Feed, session.Started, session.LastReceived = demoSeasonName, started, started
	// Without a clock it is like an import, and so is never the race that a request means by default.
	session.Race.TMs, session.Race.StartedAt, session.Race.ID = nil, started.UTC(), fmt.Sprint(sim.DemoID, "season-", s.sessions)
	session.Race.Key, session.Race.Run = state.RaceKey(demoSeasonName, started), s.sessions
	s.archive.Save(archive.Record{Summary: session, Simulated: true})
	return session.Race.Key
}
