package season

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	tables "github.com/racefeedd/racefeedd/internal/league/table"
	"github.com/racefeedd/racefeedd/internal/limits"
)

const addHeader = "put a header above the table, such as pos,name,team,points"

var carriedFormat = tables.Format{
	Name: "table",
	Columns: []tables.Column{
		{Name: "name", Also: "driver drivers drivername fullname racer player fahrer pilote piloto pilota"},
		{Name: "team", Also: "teams teamname constructor entrant"},
		{Name: "points", Also: "pts point total totalpoints score punkte puntos punti pontos punten"},
		{Name: "class", Also: "category division"},
		{Name: "pos", Also: "position place rank #", Lenient: true},
	},
	Example:   "name,points",
	Needs:     "name or team, and points",
	MostBytes: limits.CarriedTable,
}

var (
	pointsCell   = regexp.MustCompile(`(?i)^([-+−]?\d+(?:[.,]\d+)?) ?(?:pts?\.?|points?)?$`)
	positionCell = regexp.MustCompile(`(?i)^(?:[p#=]?\d+(?:[.)=]|st|nd|rd|th)?|[-=]|)$`)
	// typedLine is a line with no separator, such as "1. Ada Lindqvist - 93.5 pts".
	typedLine = regexp.MustCompile(`(?i)^(?:p?\d+(?:[.)]|st|nd|rd|th)? )?(.+?)(?::| [-–—])? ([-+−]?\d[\d.,]* ?(?:pts?\.?|points?)?)$`)
	// maybeThousands is a number whose point or comma could set off either thousands or a fraction.
	maybeThousands = regexp.MustCompile(`^[1-9][.,]\d{3}$`)
)

// carriedRow is one line of a table of points, as it was written.
type carriedRow struct {
	line                int
	name, class, points string
}

// ReadCarried turns a table of names and points into adjustments of round 0. They are for
// teams if ofTeams is set, or if the table has a header that names teams and no drivers.
func ReadCarried(data []byte, ofTeams bool) ([]Adjustment, error) {
	t, err := carriedFormat.Read(data)
	var rows []carriedRow
	switch {
	case errors.Is(err, tables.ErrNoHeader):
		rows, err = rowsWithoutHeader(data)
	case err == nil:
		ofTeams = ofTeams || !t.Has("name")
		rows, err = rowsBelowHeader(t, ofTeams)
	}
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, errors.New("no line has a name and points; write each as Ada Lindqvist,93.5")
	}
	adjustments := make([]Adjustment, len(rows))
	lineOf := map[[2]string]int{}
	for i, row := range rows {
		adjustments[i], err = row.adjustment(ofTeams)
		who := [2]string{strings.ToLower(row.name), strings.ToLower(row.class)}
		if first, twice := lineOf[who]; twice {
			err = fmt.Errorf("%q is on line %d too; keep one row for each name", tables.Clip(row.name), first)
		}
		if err != nil {
			return nil, &tables.Error{Line: row.line, Err: err}
		}
		lineOf[who] = row.line
	}
	return adjustments, nil
}

func rowsBelowHeader(t *tables.Table, ofTeams bool) (rows []carriedRow, err error) {
	if !t.Has("points") || !t.Has("name", "team") {
		return nil, &tables.Error{Line: t.Header.Line, Err: errors.New("the header needs " + carriedFormat.Needs)}
	}
	names := "name"
	if ofTeams && t.Has("team") {
		names = "team"
	}
	for _, r := range t.Rows {
		row := carriedRow{r.Line, t.Cell(r, names), t.Cell(r, "class"), t.Cell(r, "points")}
		if !isTotal(r) && (row.name != "" || row.points != "") {
			rows = append(rows, row)
		}
	}
	return rows, nil
}

// isTotal reports whether a row is a spreadsheet's sum.
func isTotal(r tables.Row) bool {
	first := strings.ToLower(cmp.Or(r.Cells...))
	return slices.Contains([]string{"total", "totals", "sum", "grand total"}, strings.TrimSuffix(first, ":"))
}

// rowsWithoutHeader reads lines that have a position or none, a name, and points.
func rowsWithoutHeader(data []byte) (rows []carriedRow, err error) {
	pasted, err := carriedFormat.ReadPasted(data)
	if err != nil {
		return nil, err
	}
	typed := len(pasted.Columns) == 1
	for _, r := range pasted.Rows {
		cells := slices.DeleteFunc(slices.Clone(r.Cells), func(cell string) bool { return cell == "" })
		if parts := typedLine.FindStringSubmatch(cells[0]); typed && parts != nil {
			cells = parts[1:]
		}
		for len(cells) > 2 && positionCell.MatchString(cells[0]) {
			cells = cells[1:]
		}
		switch {
		case isTotal(r), len(cells) == 1 && (len(rows) == 0 || !strings.ContainsAny(cells[0], "0123456789")):
			// A sum, a title, a heading, or a name that has no points.
		case len(cells) != 2:
			return nil, &tables.Error{Line: r.Line, Err: fmt.Errorf("%q is not just a name and points; %s", tables.Clip(strings.Join(cells, " ")), addHeader)}
		default:
			rows = append(rows, carriedRow{line: r.Line, name: cells[0], points: cells[1]})
		}
	}
	return rows, nil
}

func (r carriedRow) adjustment(ofTeam bool) (Adjustment, error) {
	if r.name == "" {
		return Adjustment{}, errors.New("these points have no name; add it, or remove the row")
	}
	points, err := readPoints(r.points)
	if ofTeam {
		return Adjustment{Team: r.name, Class: r.class, Points: points}, err
	}
	return Adjustment{Driver: r.name, Class: r.class, Points: points}, err
}

// readPoints takes an empty cell for no points.
func readPoints(cell string) (float64, error) {
	parts := pointsCell.FindStringSubmatch(cmp.Or(cell, "0"))
	if parts == nil {
		parts = pointsCell.FindStringSubmatch(tables.Unmark(cell))
	}
	if parts == nil {
		return 0, fmt.Errorf("%q is not a number of points; write such as 93.5, or in a header the word points", tables.Clip(cell))
	}
	if number := parts[1]; maybeThousands.MatchString(number) {
		return 0, fmt.Errorf("%q could be thousands or a fraction; write %s%s or %[2]s.%[3]s0", number, number[:1], number[2:])
	}
	points, err := strconv.ParseFloat(strings.NewReplacer(",", ".", "−", "-").Replace(parts[1]), 64)
	if err != nil {
		return 0, fmt.Errorf("%q is too many points", tables.Clip(cell))
	}
	return points, nil
}
