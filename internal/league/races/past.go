package races

import (
	"sync"

	"github.com/racefeedd/racefeedd/internal/league/archive"
	"github.com/racefeedd/racefeedd/internal/league/stewards"
	"github.com/racefeedd/racefeedd/internal/state"
)

// pastLaps keeps the laps of the stored race whose ticks are being made again, since a tick
// does not have what it takes to strike out a lap or to declare a result. The zero value is ready.
type pastLaps struct {
	mu   sync.Mutex
	race *state.Summary
}

// of returns nil if the rulings need no laps, or if those cannot be read.
func (p *pastLaps) of(from *archive.Archive, key string, rulings []archive.Ruling) *state.Summary {
	if !stewards.NeedLaps(stewards.Standing(rulings)) {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.race == nil || p.race.Race.Key != key {
		p.race = nil
		// The archive reports its own problems.
		if stored, err := from.ByKey(key); err == nil {
			p.race, _ = from.Load(stored, archive.Laps)
		}
	}
	return p.race
}
