package races

import (
	"errors"
	"fmt"
	"strings"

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
	if refusal, refused := errors.AsType[archive.Refusal](err); refused {
		// The archive words its refusal for a ruling.
		return nil, archive.Refusal(strings.Replace(string(refusal), "the ruling", "the import", 1))
	} else if err != nil {
		return nil, fmt.Errorf("nothing was imported, because the race could not be stored: %w", err)
	}
	return stored, nil
}
