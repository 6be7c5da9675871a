// Package roster reads the CSV file in which a broadcaster sets each racer's
// name, code, team, colour and class. docs/roster.md describes it.
package roster

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/state"
)

// Roster is a parsed file. It never changes, and nil is an empty one.
type Roster struct {
	byID, byNumber, byName map[string]*entry

	rows    int
	ignored []string
	warning string
}

// entry is what one row sets.
type entry struct {
	line                           int
	name, code, team, color, class string
}

// Apply overwrites the display fields for which the racer's row has a value.
// Rows are found by id, else by number, else by name, so id must hold what the
// game sent and not the result of an earlier Apply.
func (r *Roster) Apply(id *state.Identity) {
	if r == nil {
		return
	}
	e := cmp.Or(r.byID[id.ID], r.byNumber[id.Number])
	if e == nil && len(r.byName) > 0 {
		e = r.byName[foldName(id.Name)]
	}
	if e == nil {
		return
	}
	id.Name = cmp.Or(e.name, id.Name)
	id.Code = cmp.Or(e.code, id.Code)
	id.Team = cmp.Or(e.team, id.Team)
	id.Color = cmp.Or(e.color, id.Color)
	id.Class = cmp.Or(e.class, id.Class)
}

// Len is the number of rows that set something.
func (r *Roster) Len() int {
	if r == nil {
		return 0
	}
	return r.rows
}

// Ignored lists the headers of the columns that were not used. They are worth
// a line in the log, since one may be a typo.
func (r *Roster) Ignored() []string {
	if r == nil {
		return nil
	}
	return r.ignored
}

// Warning names the first line that was read as Windows-1252, which may be the
// wrong encoding, and says how to save the file. It is empty if none was.
func (r *Roster) Warning() string {
	if r == nil {
		return ""
	}
	return r.warning
}

// Load reads and parses the file at path.
func Load(path string) (*Roster, error) {
	data, err := readFile(path)
	if err != nil {
		return nil, err
	}
	return parseFile(path, data)
}

func parseFile(path string, data []byte) (*Roster, error) {
	r, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("roster %s: %w", path, err)
	}
	return r, nil
}

// readFile reads one byte beyond the limit, for Parse to refuse.
func readFile(path string) (data []byte, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("cannot read the roster: %w", err)
		}
	}()
	// Opening a named pipe would wait for a writer.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New(path + " is not a file; give --roster a CSV file")
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, limits.Roster+1))
}
