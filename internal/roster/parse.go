package roster

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/text"
)

const saveAsCSV = `save it as "CSV UTF-8"`

// Parse reads a roster as a person typed it or a spreadsheet saved it. The
// error for a mistake gives its line and what to do.
func Parse(data []byte) (*Roster, error) {
	switch {
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return nil, errors.New("this is a workbook (.xlsx or .ods), not CSV; " + saveAsCSV)
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return nil, errors.New("this is a workbook (.xls), not CSV; " + saveAsCSV)
	case len(data) > limits.Roster:
		return nil, fmt.Errorf("the file is over the limit of %d bytes; keep only the racers' rows", limits.Roster)
	}
	lines, first1252 := text.Lines(data)
	header, rows, err := findTable(strings.Join(lines, "\n"))
	if err != nil {
		return nil, err
	}
	l, err := newLayout(header, rows)
	if err != nil {
		return nil, fmt.Errorf("line %d: %w", header.line, err)
	}
	r := &Roster{byID: map[string]*entry{}, byNumber: map[string]*entry{}, byName: map[string]*entry{}, ignored: l.ignored}
	if first1252 > 0 {
		r.warning = encodingWarning(first1252, lines[first1252-1])
	}
	for _, row := range rows {
		if row.hasWrongSeparator(len(l.header)) {
			return nil, fmt.Errorf("line %d: %q is all in one column; separate its values as the header does",
				row.line, clip(row.cells[0]))
		}
		if row.isNote() || slices.EqualFunc(row.cells, header.cells, strings.EqualFold) {
			continue
		}
		if err := r.add(l, row); err != nil {
			return nil, fmt.Errorf("line %d: %w", row.line, err)
		}
	}
	return r, nil
}

// encodingWarning quotes only the cells that the encoding affects. The others
// could push them past the length limit, or be private.
func encodingWarning(n int, line string) string {
	affected := slices.DeleteFunc(strings.FieldsFunc(line, isSeparator), func(cell string) bool {
		return utf8.RuneCountInString(cell) == len(cell) // ASCII
	})
	return fmt.Sprintf("line %d of the roster is not UTF-8, so it was read as Windows-1252, which gives %q; "+
		"if any name looks wrong, open the file and %s", n, clip(cleanCell(strings.Join(affected, ", "))), saveAsCSV)
}

func (r *Roster) add(l layout, row row) error {
	for i := len(l.header); i < len(row.cells); i++ {
		if row.cells[i] != "" {
			return fmt.Errorf("%q is beyond the header's %d columns; put quotes round a value that holds the separator",
				clip(row.cells[i]), len(l.header))
		}
	}
	e := &entry{
		line:  row.line,
		name:  clip(l.cell(row, nameColumn)),
		code:  clip(l.cell(row, codeColumn)),
		team:  clip(l.cell(row, teamColumn)),
		class: clip(l.cell(row, classColumn)),
	}
	var err error
	if e.color, err = parseColor(l.cell(row, colorColumn)); err != nil {
		return err
	}
	if *e == (entry{line: row.line}) {
		return nil
	}
	r.rows++
	return r.index(l, row, e)
}

// index files e under each of its row's keys.
func (r *Roster) index(l layout, row row, e *entry) error {
	id, err := parseID(l.cell(row, idColumn))
	if err != nil {
		return err
	}
	number, name := parseNumber(l.cell(row, numberColumn)), l.cell(row, gameNameColumn)
	if id == "" && number == "" && name == "" {
		if name = e.name; name == "" {
			return fmt.Errorf("the row does not say who it is for; fill in %s, or delete it", l.keyHeaders())
		}
	}
	for _, k := range []struct {
		index            map[string]*entry
		key, text, label string
		hint             string
	}{
		{r.byID, id, id, "id", ""},
		{r.byNumber, number, number, "number", " (Excel drops leading zeros: write 021 as #021)"},
		{r.byName, foldName(name), name, "name", ""},
	} {
		if other := k.index[k.key]; other != nil {
			return fmt.Errorf("%s %q is also on line %d; change or clear one of them%s", k.label, clip(k.text), other.line, k.hint)
		}
		if k.key != "" {
			k.index[k.key] = e
		}
	}
	return nil
}
