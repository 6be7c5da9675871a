package roster

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/racefeedd/racefeedd/internal/league/table"
	"github.com/racefeedd/racefeedd/internal/limits"
)

// Pasted is what was understood of rows that were pasted, for the operator to check.
type Pasted struct {
	// Columns has the roster's column for each place, or "". Without a header they are guesses.
	Columns []string   `json:"columns"`
	Header  []string   `json:"header,omitempty"`
	Rows    [][]string `json:"rows"`
	// Skipped has the lines that were taken for headings.
	Skipped []string `json:"skipped,omitempty"`
}

// ReadPasted reads rows, with or without a header.
func ReadPasted(data []byte) (Pasted, error) {
	if strings.TrimSpace(string(data)) == "" {
		return Pasted{}, errNoRows
	}
	read, err := format.ReadPasted(data)
	switch {
	case err != nil:
		return Pasted{}, err
	case len(read.Rows) == 0:
		return Pasted{}, errNoRows
	case len(read.Rows) > limits.PastedRows || len(read.Columns) > limits.PastedColumns:
		return Pasted{}, fmt.Errorf("that is over the limit of %d rows or %d columns; paste only the drivers", limits.PastedRows, limits.PastedColumns)
	}
	p := Pasted{Columns: read.Columns, Header: read.Header, Skipped: read.Notes}
	if p.Header == nil {
		guessColumns(p.Columns, read.Rows)
	}
	for _, row := range read.Rows {
		cells := make([]string, len(p.Columns))
		for i, column := range p.Columns {
			cells[i] = plain(column, row.Cell(i))
		}
		p.Rows = append(p.Rows, cells)
	}
	return p, nil
}

var errNoRows = errors.New("there are no drivers in that; copy their rows in the spreadsheet, and paste them here")

// guesses is tried in order. A column gets the first name that is still free, and that all its cells fit.
var guesses = []struct {
	column string
	fits   func(cell string) bool
}{
	{numberColumn, table.IsCarNumber},
	{colorColumn, func(cell string) bool { return len(cell) > 3 && hexColor.MatchString(strings.ToLower(cell)) }},
	{logoColumn, func(cell string) bool { return picture.MatchString(cell) && !strings.HasPrefix(cell, "photos/") }},
	{photoColumn, picture.MatchString},
	{countryColumn, func(cell string) bool { return countries()[foldCountry(cell)] != "" }},
	{codeColumn, func(cell string) bool { return len(cell) == 3 && cell == strings.ToUpper(cell) }},
	{nameColumn, mayBeName},
	{teamColumn, mayBeName},
}

// mayBeName keeps an e-mail address off the air.
func mayBeName(cell string) bool { return !table.IsCarNumber(cell) && strings.Index(cell, "@") < 1 }

func guessColumns(columns []string, rows []table.Row) {
	for i := range columns {
		var cells []string
		for _, row := range rows {
			if cell := row.Cell(i); cell != "" {
				cells = append(cells, cell)
			}
		}
		for _, g := range guesses {
			misfit := func(cell string) bool { return !g.fits(cell) }
			if len(cells) > 0 && !slices.Contains(columns, g.column) && !slices.ContainsFunc(cells, misfit) {
				columns[i] = g.column
				break
			}
		}
	}
}
