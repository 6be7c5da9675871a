package roster

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/racefeedd/racefeedd/internal/league/table"
	"github.com/racefeedd/racefeedd/internal/race"
)

// Parse reads a roster as a person typed it or a spreadsheet saved it. The
// error for a mistake gives its line and what to do.
func Parse(data []byte) (*Roster, error) {
	t, err := format.Read(data)
	if err != nil {
		return nil, err
	}
	if err := checkColumns(t); err != nil {
		return nil, &table.Error{Line: t.Header.Line, Err: err}
	}
	return fromTable(t, "line")
}

// fromTable gives the rows their meaning. Its messages put unit before a row's Line.
func fromTable(t *table.Table, unit string) (*Roster, error) {
	r := &Roster{unit: unit, main: index{}, extra: index{}, numbers: index{}, ignored: t.Ignored, misread: t.Warning}
	for _, row := range t.Rows {
		if err := r.add(t, row); err != nil {
			return nil, &table.Error{Line: row.Line, Err: err}
		}
	}
	r.spellAlike()
	return r, nil
}

// spellAlike writes each class and each team as its first row does, so that "PRO" and "Pro" are one class.
func (r *Roster) spellAlike() {
	classes, teams := map[string]string{}, map[string]string{}
	first := func(seen map[string]string, name string) string {
		key := race.Spelling(name)
		seen[key] = cmp.Or(seen[key], name)
		return seen[key]
	}
	for _, e := range r.entries {
		e.class, e.team = first(classes, e.class), first(teams, e.team)
	}
}

func (r *Roster) add(t *table.Table, row table.Row) error {
	e := &entry{
		name:    table.Clip(t.Cell(row, nameColumn)),
		code:    table.Clip(t.Cell(row, codeColumn)),
		team:    table.Clip(t.Cell(row, teamColumn)),
		class:   table.Clip(t.Cell(row, classColumn)),
		surname: table.Clip(t.Cell(row, surnameColumn)),
	}
	var err error
	e.color, err = parseColor(t.Cell(row, colorColumn))
	if err != nil {
		return err
	}
	e.logo, err = parsePicture(t.Cell(row, logoColumn))
	if err != nil {
		r.leaveOut("the logo", row, err)
	}
	e.photo, err = parsePicture(t.Cell(row, photoColumn))
	if err != nil {
		r.leaveOut("the photo", row, err)
	}
	e.country, err = parseCountry(t.Cell(row, countryColumn))
	if err != nil {
		r.leaveOut("the country", row, err)
	}
	if cmp.Or(e.name, e.code, e.team, e.class, e.color) != "" {
		return r.file(r.main, t, row, e)
	}
	in := r.extra
	if cmp.Or(e.surname, e.logo, e.photo, e.country) == "" {
		if t.Cell(row, numberColumn) == "" || cmp.Or(t.Cell(row, idColumn), t.Cell(row, gameNameColumn)) == "" {
			return nil
		}
		in = r.numbers
	}
	if err := r.file(in, t, row, e); err != nil {
		r.leaveOut("the row", row, err)
	}
	return nil
}

// leaveOut notes a mistake in a lenient column.
func (r *Roster) leaveOut(what string, row table.Row, why error) {
	r.leftOut++
	if r.leftOut == 1 {
		r.firstLeftOut = fmt.Sprintf("%s on %s %d of the roster is left out: %v", what, r.unit, row.Line, why)
	}
}

// file puts e in an index under each of its row's keys, or else under none.
func (r *Roster) file(in index, t *table.Table, row table.Row, e *entry) error {
	id, err := parseID(t.Cell(row, idColumn))
	if err != nil {
		return err
	}
	number, name := table.CarNumber(t.Cell(row, numberColumn)), t.Cell(row, gameNameColumn)
	e.personal = id != "" || name != ""
	if id == "" && number == "" && name == "" {
		name = e.name
		if name == "" {
			return fmt.Errorf("the row does not say who it is for; fill in %s, or delete it", keyHeaders(t))
		}
	}
	keys := []struct {
		key
		written, label, hint string
	}{
		{key{idColumn, id}, id, "id", ""},
		{key{numberColumn, number}, number, "number", " (Excel drops leading zeros: write 021 as #021). " +
			"If two cars have that number, give each row a game_name or an id"},
		{key{gameNameColumn, foldName(name)}, name, "name", ""},
	}
	for _, k := range keys {
		if other := in[k.key]; other != nil && (k.column != numberColumn || !e.personal || !other.personal) {
			return fmt.Errorf("%s %q is also on %s %d; change or clear one of them%s", k.label, table.Clip(k.written), r.unit, other.Line, k.hint)
		}
	}
	for _, k := range keys {
		if other := in[k.key]; other != nil {
			other.sharesNumber = true
		} else if k.text != "" {
			in[k.key] = e
		}
	}
	if byName := (key{nameColumn, foldName(e.name)}); number != "" && !e.personal && e.name != "" {
		// A name that two rows have, as a team's is, finds neither.
		_, taken := in[byName]
		in[byName] = e
		if taken {
			in[byName] = nil
		}
	}
	r.fileTags(in, row, t.Cell(row, tagsColumn), e)
	e.Row = Row{Line: row.Line, ID: table.Clip(id), Number: table.Clip(number), Name: table.Clip(cmp.Or(name, e.name, e.surname))}
	r.entries = append(r.entries, e)
	return nil
}

// fileTags puts e in an index under its driver's other in-game names, which have semicolons between them.
func (r *Roster) fileTags(in index, row table.Row, tags string, e *entry) {
	for tag := range strings.SplitSeq(tags, ";") {
		k := tagKey(tag)
		if other := in[k]; other != nil && other != e {
			r.leaveOut("a tag", row, fmt.Errorf("%q is also on %s %d; delete one of them", table.Clip(table.Clean(tag)), r.unit, other.Line))
		} else if k.text != "" {
			in[k] = e
		}
	}
}

// tagKey finds a row by one of its other tags. A tag that has a semicolon is written there with a comma.
func tagKey(name string) key { return key{tagsColumn, foldName(strings.ReplaceAll(name, ";", ","))} }
