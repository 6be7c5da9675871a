// Package roster reads the CSV file in which a broadcaster sets each racer's
// names, team, colour, class, pictures and country. docs/league.md describes it.
package roster

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/race"
	"github.com/racefeedd/racefeedd/internal/state"
)

// Roster is a parsed file. It never changes, and nil is an empty one.
type Roster struct {
	entries []*entry
	// Rows that set only lenient columns are in extra, where they cannot take a racer from a row in main.
	// Rows that only give a racer its number are in numbers, for the same reason.
	main, extra, numbers index

	// unit is "line" or "row", for messages.
	unit    string
	ignored []string
	// misread is the warning about the encoding.
	misread      string
	leftOut      int
	firstLeftOut string
}

// Row says which row of the file is meant.
type Row struct {
	Line   int    `json:"line"`
	ID     string `json:"id,omitempty"`
	Number string `json:"number,omitempty"`
	// Name is the in-game name, or if the row has none the name that it sets.
	Name string `json:"name,omitempty"`
	// Fits has the racers, if the row fits several and does not say which is meant.
	Fits []state.Identity `json:"fits,omitempty"`
}

// entry is what one row sets.
type entry struct {
	Row
	name, surname, code, team, color, class, logo, photo, country string
	// personal says that the row has an id or an in-game name, and so needs no number to find its racer.
	personal bool
	// sharesNumber says that a later row has the same number, which then finds neither.
	sharesNumber bool
}

// key is a value that finds a row.
type key struct {
	column string
	text   string
}

type index map[key]*entry

// find looks by id, else by number, else by in-game name. For a racer with no number, the name that a row sets will do.
func (in index) find(id *state.Identity) *entry {
	if len(in) == 0 {
		return nil
	}
	if e := in[key{idColumn, id.ID}]; e != nil {
		return e
	}
	if e := in[key{numberColumn, id.Number}]; e != nil && !e.sharesNumber {
		return e
	}
	name := foldName(id.Name)
	if e := cmp.Or(in[key{gameNameColumn, name}], in[tagKey(name)]); e != nil || id.Number != "" {
		return e
	}
	return in[key{nameColumn, name}]
}

// matched is a racer's rows, the strongest last. Any may be nil.
type matched [3]*entry

func (r *Roster) rowsOf(id *state.Identity) matched {
	if r == nil {
		return matched{}
	}
	return matched{r.numbers.find(id), r.extra.find(id), r.main.find(id)}
}

// Apply overwrites the display fields for which the racer's row has a value, but a number only if the game sent none.
// Rows are found by id, else by number, else by name, so id must hold what the
// game sent and not the result of an earlier Apply.
func (r *Roster) Apply(id *state.Identity) {
	sentNumber := id.Number
	for _, e := range r.rowsOf(id) {
		if e == nil {
			continue
		}
		id.Number = cmp.Or(sentNumber, e.Number, id.Number)
		id.Name = cmp.Or(e.name, id.Name)
		id.Surname = cmp.Or(e.surname, id.Surname)
		id.Code = cmp.Or(e.code, id.Code)
		id.Team = cmp.Or(e.team, id.Team)
		id.Color = cmp.Or(e.color, id.Color)
		id.Class = cmp.Or(e.class, id.Class)
		id.Logo = cmp.Or(e.logo, id.Logo)
		id.Photo = cmp.Or(e.photo, id.Photo)
		id.Country = cmp.Or(e.country, id.Country)
	}
}

// Match returns the ids of the racers that have no row, and the rows that do not find exactly one racer:
// those that fit nobody, and those that fit several. As for Apply, the racers must be as the game sent them.
func (r *Roster) Match(racers []state.Identity) (unlisted []string, unsettled []Row) {
	// Naming the field as a race does shows which rows each racer gets there.
	rows := map[string]matched{}
	race.Rename(func(id *state.Identity) {
		rows[id.ID] = r.rowsOf(id)
		r.Apply(id)
	}).Field(racers)

	named, byNumber := map[*entry][]state.Identity{}, map[string][]state.Identity{}
	for _, id := range racers {
		if rows[id.ID] == (matched{}) {
			unlisted = append(unlisted, id.ID)
		}
		for _, e := range rows[id.ID] {
			named[e] = append(named[e], id)
		}
		byNumber[id.Number] = append(byNumber[id.Number], id)
	}
	if r == nil {
		return unlisted, nil
	}
	for _, e := range r.entries {
		row, sharing := e.Row, byNumber[e.Number]
		switch {
		case len(named[e]) == 1:
			continue
		case len(named[e]) > 1:
			row.Fits = named[e]
		case e.Number != "" && len(sharing) > 1 && slices.ContainsFunc(sharing, func(id state.Identity) bool { return slices.Contains(unlisted, id.ID) }):
			row.Fits = sharing
		}
		unsettled = append(unsettled, row)
	}
	return unlisted, unsettled
}

// Doubts has a warning for each row that fits several of the racers, which must be as the game sent them.
func (r *Roster) Doubts(racers []state.Identity) (warnings []string) {
	_, unsettled := r.Match(racers)
	for _, row := range unsettled {
		if len(row.Fits) == 0 {
			continue
		}
		var cars []string
		for _, id := range row.Fits {
			car := fmt.Sprintf("%q (id %s", id.Name, id.ID)
			if id.Number != "" {
				car += ", number " + id.Number
			}
			cars = append(cars, car+")")
		}
		warnings = append(warnings, fmt.Sprintf("line %d of the roster fits %d cars: %s; give each car a row with its own game_name or id",
			row.Line, len(cars), strings.Join(cars, " and ")))
	}
	return warnings
}

// Len is the number of rows that set something.
func (r *Roster) Len() int {
	if r == nil {
		return 0
	}
	return len(r.entries)
}

// Shows reports whether a row has a picture as its logo or photo.
func (r *Roster) Shows(picture string) bool {
	return r != nil && slices.ContainsFunc(r.entries, func(e *entry) bool { return e.logo == picture || e.photo == picture })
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
// wrong encoding, and the first value that was left out. It is empty if there
// was neither.
func (r *Roster) Warning() string {
	if r == nil {
		return ""
	}
	var warnings []string
	if r.misread != "" {
		warnings = append(warnings, r.misread)
	}
	if r.leftOut == 1 {
		warnings = append(warnings, r.firstLeftOut)
	} else if r.leftOut > 1 {
		warnings = append(warnings, fmt.Sprintf("%s (and %d more left out)", r.firstLeftOut, r.leftOut-1))
	}
	return strings.Join(warnings, ". Also, ")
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
