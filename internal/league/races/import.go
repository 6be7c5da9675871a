package races

import (
	"fmt"

	"github.com/racefeedd/racefeedd/internal/league/archive"
	"github.com/racefeedd/racefeedd/internal/state"
)

// Import stores a race that no feed has timed, and returns it with its key. One with no start is given the present time.
func (f *Finder) Import(s state.Summary) (*state.Summary, error) {
	if f.cfg.Replay {
		return nil, archive.Refusal("a replay stores nothing; import the result into the racefeedd that has your data folder")
	}
	if s.Started.IsZero() {
		s.Started = f.cfg.Now()
	}
	stored, err := f.cfg.Archive.Add(s)
	if err != nil {
		return nil, fmt.Errorf("nothing was imported: %w", err)
	}
	return stored, nil
}
