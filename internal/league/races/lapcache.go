package races

import (
	"reflect"
	"sync"

	"github.com/racefeedd/racefeedd/internal/league/archive"
	"github.com/racefeedd/racefeedd/internal/league/stewards"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/state"
)

// lapCache keeps the laps of stored races that are declared or have a lap struck out. Lists and standings
// need them at each request, a review at each tick, and those of an endurance race are slow to read. The zero value is ready.
type lapCache struct {
	mu    sync.Mutex
	races map[string]cachedRace
}

// cachedRace is a race without its laps, and with them.
type cachedRace struct{ outline, whole *state.Summary }

// load returns a race with its laps, which are read again if anything else that is stored of it has changed.
func (c *lapCache) load(from *archive.Archive, stored archive.Listed) (*state.Summary, error) {
	outline, err := from.Load(stored, 0)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	known := c.races[stored.Key]
	c.mu.Unlock()
	if reflect.DeepEqual(known.outline, outline) {
		return known.whole, nil
	}
	whole, err := from.Load(stored, archive.Laps)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.races == nil || len(c.races) >= limits.CachedRaces {
		c.races = map[string]cachedRace{}
	}
	c.races[stored.Key] = cachedRace{outline, whole}
	return whole, nil
}

// forTick returns the laps that the rulings of a past tick need, as they were last read. It is nil if they need none, or if those cannot be read.
func (c *lapCache) forTick(from *archive.Archive, key string, rulings []archive.Ruling) *state.Summary {
	if !stewards.NeedLaps(stewards.Standing(rulings)) {
		return nil
	}
	c.mu.Lock()
	whole := c.races[key].whole
	c.mu.Unlock()
	if whole != nil {
		return whole
	}
	// The archive reports its own problems.
	if stored, err := from.ByKey(key); err == nil {
		whole, _ = c.load(from, stored)
	}
	return whole
}
