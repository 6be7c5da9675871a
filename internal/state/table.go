package state

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"
)

// Clock writes a time as h:mm:ss.mmm, without leading zero units.
func Clock(ms int64) string {
	switch s := ms / 1000; {
	case ms < 0:
		return "-" + Clock(-ms)
	case s >= 3600:
		return fmt.Sprintf("%d:%02d:%02d.%03d", s/3600, s/60%60, s%60, ms%1000)
	case s >= 60:
		return fmt.Sprintf("%d:%02d.%03d", s/60, s%60, ms%1000)
	default:
		return fmt.Sprintf("%d.%03d", s, ms%1000)
	}
}

// column is one column of a classification. Its cell is empty where there is no value.
type column struct {
	title string
	cell  func(*Result) string
}

func positive[T int | int64](n T, format func(int64) string) string {
	if n <= 0 {
		return ""
	}
	return format(int64(n))
}

func present(ms *int64, format func(int64) string) string {
	if ms == nil {
		return ""
	}
	return format(*ms)
}

func digits(n int64) string { return strconv.FormatInt(n, 10) }

func (r *Result) penalties() Penalty {
	if r.Penalty == nil {
		return Penalty{}
	}
	return *r.Penalty
}

func (r *Result) gapText() string {
	if r.LapsDown > 0 {
		return "+" + counted(r.LapsDown, "lap")
	}
	return present(r.GapMs, func(ms int64) string { return "+" + Clock(ms) })
}

var tableColumns = []column{
	{"POS", func(r *Result) string { return strconv.Itoa(r.Pos) }},
	{"NO", func(r *Result) string { return r.Number }},
	{"NAME", func(r *Result) string { return r.Name }},
	{"TEAM", func(r *Result) string { return r.Team }},
	{"CLASS", func(r *Result) string { return strings.TrimSpace(r.Class + " " + positive(r.ClassPos, digits)) }},
	{"LAPS", func(r *Result) string { return strconv.Itoa(r.LapsCompleted) }},
	{"TIME", func(r *Result) string { return present(r.FinishMs, Clock) }},
	{"GAP", (*Result).gapText},
	{"BEST LAP", func(r *Result) string { return positive(r.BestLapMs, Clock) }},
	{"STOPS", func(r *Result) string { return positive(r.Stops, digits) }},
	{"PENALTY", func(r *Result) string { return positive(r.penalties().TotalMs+r.penalties().AtFinishMs, Clock) }},
	{"STATUS", func(r *Result) string { return r.Status }},
}

// Write writes the classification as json, csv or table.
func (r *Results) Write(w io.Writer, format string) error {
	switch format {
	case "csv":
		return r.WriteCSV(w)
	case "table":
		return r.WriteTable(w)
	}
	return WriteJSON(w, r)
}

// outcome is a race's phase, unless it was abandoned.
func (r *Race) outcome() string {
	if r.Abandoned {
		return "abandoned"
	}
	return r.Phase
}

// WriteRaces writes a list of races for a person to read, with their starts in a time zone.
func WriteRaces(w io.Writer, races []ListedRace, zone *time.Location) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "FEED\tRUN\tSTARTED\tTRACK\tSESSION\tOUTCOME\tRECORDING\tKEY")
	for _, r := range races {
		var started string
		if !r.StartedAt.IsZero() {
			started = r.StartedAt.In(zone).Format("2006-01-02 15:04")
		}
		fmt.Fprintf(table, "%s\t%d\t%s\t%s\t%s\t%s\t%s\t%s\n",
			printable(r.Feed), r.Run, started, printable(r.Track), printable(cmp.Or(r.Name, r.Kind)), r.outcome(), printable(r.Recording), r.Key)
	}
	return table.Flush()
}

// WriteTable writes the classification for a person to read, leaving out empty columns.
func (r *Results) WriteTable(w io.Writer) error {
	columns := slices.DeleteFunc(slices.Clone(tableColumns), func(c column) bool {
		return !slices.ContainsFunc(r.Results, func(row Result) bool { return c.cell(&row) != "" })
	})
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	title := fmt.Sprintf("%s, run %d, %s", printable(cmp.Or(r.Race.Name, r.Race.Kind)), r.Race.Run, r.Race.outcome())
	if r.Race.Track != "" {
		title = printable(r.Race.Track) + ": " + title
	}
	fmt.Fprintf(table, "%s\n\n", title)
	line := func(cell func(column) string) {
		cells := make([]string, len(columns))
		for i, c := range columns {
			cells[i] = printable(cell(c))
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	line(func(c column) string { return c.title })
	for i := range r.Results {
		line(func(c column) string { return c.cell(&r.Results[i]) })
	}
	heading := "\nRULINGS\n"
	for _, row := range r.Results {
		for _, ruling := range row.Rulings {
			fmt.Fprintf(table, "%s%s\t%s\n", heading, printable(strings.TrimSpace(row.Number+" "+row.Name)), printable(ruling.String()))
			heading = ""
		}
	}
	return table.Flush()
}

// printable keeps a name from moving the terminal's cursor or the table's columns.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, s)
}

var csvColumns = []column{
	{"pos", func(r *Result) string { return strconv.Itoa(r.Pos) }},
	{"id", func(r *Result) string { return Literal(r.ID) }},
	{"name", func(r *Result) string { return Literal(r.Name) }},
	{"code", func(r *Result) string { return Literal(r.Code) }},
	{"number", func(r *Result) string { return Literal(r.Number) }},
	{"team", func(r *Result) string { return Literal(r.Team) }},
	{"class", func(r *Result) string { return Literal(r.Class) }},
	{"class_pos", func(r *Result) string { return positive(r.ClassPos, digits) }},
	{"status", func(r *Result) string { return r.Status }},
	{"laps_completed", func(r *Result) string { return strconv.Itoa(r.LapsCompleted) }},
	{"finish_ms", func(r *Result) string { return present(r.FinishMs, digits) }},
	{"gap_ms", func(r *Result) string { return present(r.GapMs, digits) }},
	{"laps_down", func(r *Result) string { return positive(r.LapsDown, digits) }},
	{"best_lap_ms", func(r *Result) string { return positive(r.BestLapMs, digits) }},
	{"theoretical_ms", func(r *Result) string { return positive(r.TheoreticalMs, digits) }},
	{"grid", func(r *Result) string { return positive(r.Grid, digits) }},
	{"stops", func(r *Result) string { return positive(r.Stops, digits) }},
	{"penalty_ms", func(r *Result) string { return positive(r.penalties().TotalMs, digits) }},
	{"finish_penalty_ms", func(r *Result) string { return positive(r.penalties().AtFinishMs, digits) }},
	{"class_gap_ms", func(r *Result) string { return present(r.ClassGapMs, digits) }},
	{"class_laps_down", func(r *Result) string { return positive(r.ClassLapsDown, digits) }},
	{"stints", func(r *Result) string { return Literal(r.stintsText()) }},
	{"ruling_ms", func(r *Result) string { ms, _ := ruledTotals(r.Rulings); return unlessZero(ms) }},
	{"ruling_places", func(r *Result) string { _, places := ruledTotals(r.Rulings); return unlessZero(int64(places)) }},
	{"rulings", func(r *Result) string { return Literal(r.rulingsText()) }},
}

// raceColumns are the same in every row. They and laterColumns come last, so that no column has ever moved.
func raceColumns(race *Race) []column {
	var date string
	if !race.StartedAt.IsZero() {
		date = race.StartedAt.UTC().Format(time.RFC3339)
	}
	always := func(title, text string) column { return column{title, func(*Result) string { return Literal(text) }} }
	return []column{always("date", date), always("track", race.Track), always("session", cmp.Or(race.Name, race.Kind)), always("kind", race.Kind)}
}

var laterColumns = []column{
	{"points", (*Result).pointsText},
	{"drivers", func(r *Result) string { return Literal(r.driversText()) }},
}

func (r *Result) pointsText() string {
	if r.Points == nil {
		return ""
	}
	return strconv.FormatFloat(*r.Points, 'f', -1, 64)
}

// driversText names each driver who had a stint, such as "Ann; Bob".
func (r *Result) driversText() string {
	var drivers []string
	for _, s := range r.Stints {
		if s.Driver != "" && !slices.Contains(drivers, s.Driver) {
			drivers = append(drivers, s.Driver)
		}
	}
	return strings.Join(drivers, "; ")
}

func unlessZero(n int64) string {
	if n == 0 {
		return ""
	}
	return digits(n)
}

func (r *Result) rulingsText() string {
	var rulings []string
	for _, ruling := range r.Rulings {
		rulings = append(rulings, ruling.String())
	}
	return strings.Join(rulings, "; ")
}

// stintsText is such as "soft, Ann, 12 laps; hard, Bob, 30 laps".
func (r *Result) stintsText() string {
	var stints []string
	for _, s := range r.Stints {
		stints = append(stints, strings.Join(slices.DeleteFunc([]string{s.Tyre, s.Driver, counted(s.Laps, "lap")}, func(part string) bool { return part == "" }), ", "))
	}
	return strings.Join(stints, "; ")
}

// WriteCSV writes the classification for a spreadsheet.
func (r *Results) WriteCSV(w io.Writer) error {
	records := make([][]string, len(r.Results)+1)
	for _, c := range slices.Concat(csvColumns, raceColumns(&r.Race), laterColumns) {
		records[0] = append(records[0], c.title)
		for i := range r.Results {
			records[i+1] = append(records[i+1], c.cell(&r.Results[i]))
		}
	}
	return WriteSheet(w, records)
}
