package races

import (
	"reflect"
	"sync"

	"github.com/racefeedd/racefeedd/internal/league/archive"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/state"
)

// lapCache keeps the laps of stored races that are declared or have a lap struck out. Lists and standings
// need them at each request, and those of an endurance race are slow to read. The zero value is ready.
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
