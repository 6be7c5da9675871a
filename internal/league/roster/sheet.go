package roster

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/racefeedd/racefeedd/internal/league/table"
	"github.com/racefeedd/racefeedd/internal/limits"
)

// newFile is what a roster starts as.
const newFile = "number,game_name,name,surname,code,team,class,color,country,logo,photo"

// Sheet is the roster's file as the operator edits it. It has only the columns that we know, since the others may be private.
type Sheet struct {
	File string `json:"file,omitempty"`
	// Version changes whenever the file does.
	Version string `json:"-"`
	// ReadOnly says why it cannot be changed. It is empty if it can.
	ReadOnly string     `json:"read_only,omitempty"`
	Rows     []SheetRow `json:"rows"`
	// OtherColumns has the headers of the columns that are left out here, and kept in the file.
	OtherColumns []string `json:"other_columns,omitempty"`
	// Mistake keeps the file from being used, and Warning does not.
	Mistake *RowError `json:"mistake,omitempty"`
	Warning string    `json:"warning,omitempty"`
}

// SheetRow is one driver.
type SheetRow struct {
	// Line is where the file has it, or 0 if it is new.
	Line int `json:"line,omitempty"`
	// Cells is keyed by column. One that is absent is empty.
	Cells map[string]string `json:"cells"`
}

// RowError is a mistake in a sheet.
type RowError struct {
	// Row counts the sheet's rows from 1. It is 0 if the mistake is in none of them.
	Row     int    `json:"row,omitempty"`
	Message string `json:"error"`
}

func (e *RowError) Error() string { return e.Message }

func rowError(row int, err error) *RowError {
	return &RowError{row, fmt.Sprintf("row %d: %v", row, err)}
}

// readTable takes a file with nothing in it for a new one.
func readTable(data []byte) (*table.Table, error) {
	if strings.Trim(string(data), "\ufeff \t\r\n") == "" {
		data = []byte(newFile)
	}
	return format.Read(data)
}

func newSheet(t *table.Table) Sheet {
	s := Sheet{Rows: []SheetRow{}, OtherColumns: t.Ignored}
	numbered := *t
	numbered.Rows = slices.Clone(t.Rows)
	for i, row := range t.Rows {
		s.Rows = append(s.Rows, SheetRow{row.Line, cellsOf(t, row)})
		numbered.Rows[i].Line = i + 1
	}
	r, err := fromTable(&numbered, "row")
	if mistake, ok := errors.AsType[*table.Error](err); ok {
		s.Mistake = rowError(mistake.Line, mistake.Err)
	} else if err := checkColumns(t); err != nil {
		s.Mistake = &RowError{Message: err.Error()}
	}
	s.Warning = r.Warning()
	return s
}

func cellsOf(t *table.Table, row table.Row) map[string]string {
	cells := map[string]string{}
	for _, c := range format.Columns {
		if text := plain(c.Name, t.Cell(row, c.Name)); text != "" {
			cells[c.Name] = text
		}
	}
	return cells
}

// plain is a cell as a sheet has it, without the marks that only a spreadsheet needs.
func plain(column, text string) string {
	text = table.Clean(text)
	switch {
	case table.IsPlaceholder(text):
		return ""
	case column == idColumn:
		return table.Unmark(text)
	case column == numberColumn:
		return table.CarNumber(text)
	case column == colorColumn:
		color, _ := parseColor(text) // What is not a colour stays, to be corrected.
		return cmp.Or(color, text)
	}
	return text
}

// rewrite returns the file with a sheet's rows in place of its own. It fails with a *RowError unless that is a good roster.
func rewrite(t *table.Table, rows []SheetRow) ([]byte, error) {
	before := map[int]map[string]string{}
	for _, row := range t.Rows {
		before[row.Line] = cellsOf(t, row)
	}
	var edits []table.Edit
	// places has each edit's row in the sheet, from 1.
	var places []int
	previous, adding := 0, false
	for i, row := range rows {
		if row.Line != 0 && (before[row.Line] == nil || row.Line <= previous || adding) {
			return nil, rowError(i+1, fmt.Errorf("line %d is not the file's next row; keep the rows in their order, and put new ones last", row.Line))
		}
		previous, adding = row.Line, row.Line == 0
		changes, err := changesTo(before[row.Line], row.Cells)
		if err != nil {
			return nil, rowError(i+1, err)
		}
		if row.Line != 0 || len(changes) > 0 {
			edits, places = append(edits, table.Edit{Line: row.Line, Changes: changes}), append(places, i+1)
		}
	}
	data, err := t.Rewrite(edits)
	if err != nil {
		return nil, &RowError{Message: err.Error()}
	}
	return data, checkRewritten(data, rows, places)
}

// changesTo returns the cells that differ, as the file is to have them.
func changesTo(before, cells map[string]string) (map[string]string, error) {
	for name := range cells {
		if !slices.ContainsFunc(format.Columns, func(c table.Column) bool { return c.Name == name }) {
			return nil, fmt.Errorf("a roster has no column %q", table.Clip(name))
		}
	}
	changes := map[string]string{}
	for _, c := range format.Columns {
		switch text := plain(c.Name, cells[c.Name]); {
		case text == before[c.Name]:
		case len(text) > limits.Text && c.Name != tagsColumn:
			return nil, fmt.Errorf("the %s is over the limit of %d bytes; shorten it", c.Name, limits.Text)
		case c.Name == numberColumn && len(text) > 1 && text[0] == '0':
			changes[c.Name] = "#" + text
		default:
			changes[c.Name] = text
		}
	}
	return changes, nil
}

// checkRewritten reads the new file, which must have each of the rows that places names, and no mistake.
func checkRewritten(data []byte, rows []SheetRow, places []int) error {
	t, err := format.Read(data)
	if err != nil {
		return &RowError{Message: err.Error()}
	}
	for i, place := range places {
		if i >= len(t.Rows) || !sameCells(cellsOf(t, t.Rows[i]), rows[place-1].Cells) {
			return rowError(place, errors.New("in the file this would not be read as a driver; fill in more of it, or delete it"))
		}
		t.Rows[i].Line = place
	}
	_, err = fromTable(t, "row")
	if mistake, ok := errors.AsType[*table.Error](err); ok {
		return rowError(mistake.Line, mistake.Err)
	}
	if err := checkColumns(t); err != nil {
		return &RowError{Message: err.Error()}
	}
	return nil
}

func sameCells(read, typed map[string]string) bool {
	return !slices.ContainsFunc(format.Columns, func(c table.Column) bool { return read[c.Name] != plain(c.Name, typed[c.Name]) })
}
