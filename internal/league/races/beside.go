package races

import (
	"path/filepath"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/racefeedd/racefeedd/internal/league/archive"
	"github.com/racefeedd/racefeedd/internal/league/stewards"
	"github.com/racefeedd/racefeedd/internal/race"
	"github.com/racefeedd/racefeedd/internal/state"
)

// Beside is the archive in the folder of a recording, which has the key, the names and the rulings of its races.
type Beside struct {
	*archive.Archive
	file string
	log  *zap.Logger
	// keepRoster lets the roster name the racers, in place of the names that are stored.
	keepRoster bool
	laps       lapCache
}

// OpenBeside opens the archive beside a recording's first file, without changing it. It
// must be closed. Without a path, or without an archive there, it knows of no race.
func OpenBeside(path string, hasRoster bool, cfg archive.Config) *Beside {
	cfg.ReadOnly = true
	if path != "" {
		cfg.Dir = filepath.Dir(path)
	}
	return &Beside{Archive: archive.Open(cfg), file: filepath.Base(path), log: cfg.Log, keepRoster: hasRoster}
}

// Known returns what the archive has of the race that a feed began at a time in the recording.
func (b *Beside) Known(feed string, started time.Time) race.Opening {
	opening := b.Recorded(b.file, feed, started)
	// A recording counts its own races.
	opening.Run, opening.NamesInState = 0, true
	if b.keepRoster {
		opening.Names = nil
	}
	return opening
}

// Results returns the classification of one of the recording's races.
func (b *Beside) Results(s *state.Summary) *state.Results {
	if stored, err := b.ByKey(s.Race.Key); err == nil && len(b.Rulings(s.Race.Key)) > 0 && !b.hasSameEntrants(stored, s) {
		b.log.Warn("the archive has other entrants in this race, so its names and rulings may not fit; give the folder instead of the file for the result as it was announced")
	}
	return withPoints((&Race{Summary: s, Rulings: b.Rulings(s.Race.Key)}).Results(), b.Seasons(time.Time{}, time.Time{}))
}

// hasSameEntrants is false for a race that was stored by a release that told its racers apart in another way.
func (b *Beside) hasSameEntrants(stored archive.Listed, s *state.Summary) bool {
	ids := func(s *state.Summary) (ids []string) {
		for _, e := range s.Entrants {
			ids = append(ids, e.Result.ID)
		}
		slices.Sort(ids)
		return ids
	}
	was, err := b.Load(stored, 0)
	return err != nil || slices.Equal(ids(was), ids(s))
}

// Tick returns one of the recording's ticks with its rulings.
func (b *Beside) Tick(m *state.Message) *state.Message {
	rulings := b.Rulings(m.Race.Key)
	return stewards.PastTick(m, b.laps.forTick(b.Archive, m.Race.Key, rulings), rulings, time.Time{})
}
