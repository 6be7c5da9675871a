package imports

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/league/table"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/race"
	"github.com/racefeedd/racefeedd/internal/state"
)

var format = &table.Format{
	Name: "table", Example: "pos,name,team,laps,time,best_lap", Needs: "pos and name", MostBytes: limits.ImportTable,
	Columns: append([]table.Column{
		{Name: "pos", Also: "position finishposition finishpos finpos", Vague: "place rank p fin finish result"},
		{Name: "name", Also: "drivername fullname racername", Vague: "driver racer player gamertag"},
		{Name: "number", Also: "no nr num carnumber carno car# racenumber drivernumber", Vague: "# car", Fits: table.IsCarNumber},
		{Name: "team", Also: "teamname", Vague: "constructor entrant"},
		{Name: "class", Also: "carclass", Vague: "category"},
		{Name: "laps", Also: "lapscompleted", Vague: "lap lapscomp"},
		{Name: "time", Also: "totaltime racetime finishtime timeretired timegap", Vague: "total", Fits: timeMarks.MatchString},
		{Name: "gap", Also: "gaptoleader", Vague: "behind"},
		{Name: "best_lap", Also: "bestlaptime", Vague: "fastestlap fastestlaptime best besttime fastest laptime", Fits: timeMarks.MatchString},
		{Name: "status"},
		{Name: "grid", Vague: "gridposition startpos"},
		{Name: "code"},
		// These describe the session. A title such as "Track,Date" is no header.
		{Name: "session", Lenient: true}, {Name: "track", Lenient: true}, {Name: "date", Lenient: true}, {Name: "kind", Lenient: true},
	}, ownColumns...),
}

// tableRow is a row of a table, while it is read.
type tableRow struct {
	row
	table *table.Table
	cells table.Row
	// place is what its pos says, or 0 for such as DNF.
	place int
	// err is the first mistake in it.
	err error
}

func (t *tableRow) cell(column string) string { return t.table.Cell(t.cells, column) }

func (t *tableRow) text(column string) string { return tidy(state.FromLiteral(t.cell(column))) }

// refuse notes a mistake in a cell, unless advice is nil.
func (t *tableRow) refuse(column string, advice error) {
	if t.err == nil && advice != nil {
		header := t.table.Cell(t.table.Header, column)
		t.err = fmt.Errorf("line %d: %.40s is %.40q; %w", t.cells.Line, header, t.cell(column), advice)
	}
}

func (t *tableRow) count(column string, most int64) int64 {
	n, err := parseCount(t.cell(column), most)
	t.refuse(column, err)
	return n
}

func (r *reading) readTable(data []byte) error {
	t, err := format.Read(data)
	if err != nil {
		return err
	}
	for _, needed := range []string{"pos", "name"} {
		if !t.Has(needed) {
			return fmt.Errorf("line %d: the header has no column called %s; a result needs pos and name", t.Header.Line, needed)
		}
	}
	if err := cmp.Or(r.readSession(t), checkSize(len(t.Rows))); err != nil {
		return err
	}
	rows := make([]*tableRow, len(t.Rows))
	for i, cells := range t.Rows {
		rows[i] = &tableRow{table: t, cells: cells}
		rows[i].read(r.Kind == frame.Race)
		if rows[i].err != nil {
			return rows[i].err
		}
	}
	if err := r.putInOrder(rows); err != nil {
		return err
	}
	r.settle()
	if t.Warning != "" {
		r.warn("%s", t.Warning)
	}
	var notes []string
	for _, row := range t.Notes {
		notes = append(notes, fmt.Sprintf("%.40q", row.Cells[0]))
	}
	if len(notes) > 0 {
		r.warn("these lines fill only the first column, and are not taken for racers: %s", some(notes))
	}
	if len(t.Ignored) > 0 {
		r.warn("these columns are not used: %s", some(t.Ignored))
	}
	if slices.ContainsFunc(rows, func(row *tableRow) bool { return row.cell("rulings") != "" }) {
		r.warn("the file's rulings are already in its order and times, so they are not made again and cannot be withdrawn")
	}
	return nil
}

// readSession reads the columns that are the same in every row.
func (r *reading) readSession(t *table.Table) error {
	values := map[string]string{}
	for _, cells := range t.Rows {
		for _, column := range []string{"session", "track", "date", "kind"} {
			value := tidy(state.FromLiteral(t.Cell(cells, column)))
			values[column] = cmp.Or(values[column], value)
			if column == "session" && value != "" && race.Spelling(value) != race.Spelling(values[column]) {
				return fmt.Errorf("line %d: the session is %q, after %q; import one session at a time", cells.Line, value, values[column])
			}
		}
	}
	file := Details{Name: values["session"], Track: values["track"]}
	// Our own CSV gives the kind as the session of one that has no name.
	if file.Name == values["kind"] {
		file.Name = ""
	}
	if kind := frame.Kind(strings.ToLower(cmp.Or(values["kind"], values["session"]))); slices.Contains(Kinds, kind) {
		file.Kind = kind
	}
	if date := values["date"]; date != "" && r.Started.IsZero() {
		var err error
		file.Started, err = ParseDate(date, cmp.Or(r.Zone, time.UTC))
		if err != nil {
			r.warn("the date %q is not used; %v", date, err)
		}
	}
	r.fillIn(file)
	return nil
}

// settle corrects what only the whole table shows, and gives each racer an id.
func (r *reading) settle() {
	winner, ids := r.rows[0], map[string]bool{}
	winner.GapMs, winner.LapsDown = nil, 0
	var running, unsigned []string
	for _, row := range r.rows {
		ids[row.ID] = true
		if row.is(frame.Racing) {
			row.Status, running = string(frame.Finished), append(running, row.Name)
		}
		// A spreadsheet takes +5.2 for a number, and drops the sign. Nobody drives the winner's laps in half its time.
		if row.FinishMs != nil && winner.FinishMs != nil && *row.FinishMs < *winner.FinishMs/2 && row.lapsBehind(winner, true) == 0 {
			row.GapMs, row.FinishMs, unsigned = row.FinishMs, nil, append(unsigned, row.Name)
		}
		if !row.lapsKnown && winner.lapsKnown && r.Kind == frame.Race && (row.GapMs != nil || row.LapsDown > 0) {
			row.LapsCompleted, row.lapsKnown = max(0, winner.LapsCompleted-row.LapsDown), true
		}
	}
	if ids[""] || len(ids) < len(r.rows) {
		for i, row := range r.rows {
			row.ID = strconv.Itoa(i + 1)
		}
	}
	if len(running) > 0 {
		r.warn("%s had the status running, which is read as finished", some(running))
	}
	if len(unsigned) > 0 {
		r.warn("the time of %s is far less than the winner's, so it is read as a gap", some(unsigned))
	}
}
