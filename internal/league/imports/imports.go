// Package imports turns a result that racefeedd did not time into a race: a table, our own
// CSV, or the file that a game's server wrote. It invents no time, and keeps no account id.
// It is pure, so a preview shows exactly what would be stored.
package imports

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/race"
	"github.com/racefeedd/racefeedd/internal/recording/text"
	"github.com/racefeedd/racefeedd/internal/state"
)

// Feed is the feed of every imported race.
const Feed = "imported"

// Kinds are the kinds of session.
var Kinds = []frame.Kind{frame.Race, frame.Qualifying, frame.Practice, frame.TimeAttack}

// Details describe a session. What is left empty is taken from the file.
type Details struct {
	Name, Track string
	Kind        frame.Kind
	Started     time.Time
	// Zone is that of a date in the file which names none. Nil means UTC.
	Zone *time.Location
}

// Import is what was understood of a file.
type Import struct {
	// Summary has no key or run yet. Its Started is zero if nothing says when it was.
	Summary *state.Summary
	// Warnings are what a person should check before it is stored.
	Warnings []string
}

// reading is a file on its way to being an Import.
type reading struct {
	Details
	// rows are in the order of the classification.
	rows     []*row
	warnings []string
}

// row is one racer, with only the figures that the file gives.
type row struct {
	state.Result
	laps []state.Lap
	// lapsKnown tells no laps from an empty cell.
	lapsKnown bool
}

func (r *reading) warn(format string, args ...any) {
	r.warnings = append(r.warnings, fmt.Sprintf(format, args...))
}

// fillIn takes from the file the details that were not given.
func (r *reading) fillIn(file Details) {
	r.Name, r.Track = cmp.Or(r.Name, file.Name), cmp.Or(r.Track, file.Track)
	r.Kind, r.Started = cmp.Or(r.Kind, file.Kind, frame.Race), cmp.Or(r.Started, file.Started)
	if file.Kind != "" && file.Kind != r.Kind {
		r.warn("the file is of the kind %s, and is read as %s", file.Kind, r.Kind)
	}
}

// Read reads a result. The roster, which may be nil, names its racers. An error says what to change.
func Read(data []byte, given Details, roster race.Rename) (*Import, error) {
	r := &reading{Details: given}
	// Text in memory cannot fail to be read.
	decoded, _ := io.ReadAll(text.NewReader(bufio.NewReader(bytes.NewReader(data))))
	decoded = bytes.TrimLeft(decoded, "\ufeff \t\r\n")
	var err error
	if bytes.HasPrefix(decoded, []byte("{")) {
		err = r.readServerFile(decoded)
	} else {
		err, roster = r.readTable(data), byName(roster)
	}
	if err != nil {
		return nil, err
	}
	r.name(roster)
	return &Import{r.summary(), r.warnings}, nil
}

func checkSize(rows int) error {
	switch {
	case rows == 0:
		return errors.New("the result has no racers; it needs a row for each")
	case rows > limits.Racers:
		return fmt.Errorf("the result has %d rows, over the limit of %d racers; import one session at a time", rows, limits.Racers)
	}
	return nil
}

// byName keeps a roster from taking a table's racer for someone else. The ids of a table are
// not the game's, and its numbers may be another season's, so a number counts only if it changes no name.
func byName(roster race.Rename) race.Rename {
	if roster == nil {
		return nil
	}
	return func(id *state.Identity) {
		sent := *id
		sent.ID = ""
		unnumbered := sent
		unnumbered.Number = ""
		found, numbered := unnumbered, sent
		roster(&found)
		roster(&numbered)
		if found == unnumbered && race.Spelling(numbered.Name) == race.Spelling(sent.Name) {
			found = numbered
		}
		found.ID, found.Number = id.ID, cmp.Or(id.Number, found.Number)
		*id = found
	}
}

// name applies the roster.
func (r *reading) name(roster race.Rename) {
	sent := make([]state.Identity, len(r.rows))
	for i, row := range r.rows {
		sent[i] = row.Identity
	}
	seen, twice := map[string]bool{}, []string{}
	for i, shown := range roster.Field(sent) {
		r.rows[i].Identity = shown
		if seen[race.Spelling(shown.Name)] && !slices.Contains(twice, shown.Name) {
			twice = append(twice, shown.Name)
		}
		seen[race.Spelling(shown.Name)] = true
	}
	if len(twice) > 0 {
		r.warn("more than one row has the name %s, and a season counts them as one driver", some(twice))
	}
}

// some lists the first few of some names.
func some(names []string) string {
	const few = 5
	if len(names) > few {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:few], ", "), len(names)-few)
	}
	return strings.Join(names, ", ")
}
