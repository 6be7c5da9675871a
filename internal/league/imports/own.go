package imports

import (
	"errors"
	"slices"
	"strings"

	"github.com/racefeedd/racefeedd/internal/league/table"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/state"
)

// ownColumns are those that only our own CSV has. Some are listed only so that no warning calls
// them unused: places in a class and points are worked out again, and rulings are already in the figures.
var ownColumns = func() (columns []table.Column) {
	for name := range strings.FieldsSeq(`id finish_ms gap_ms laps_down best_lap_ms theoretical_ms stops penalty_ms finish_penalty_ms
		class_pos class_gap_ms class_laps_down stints drivers ruling_ms ruling_places rulings points`) {
		columns = append(columns, table.Column{Name: name, Lenient: true})
	}
	return columns
}()

// readOwn reads the row of a file that racefeedd wrote. Only such a file's ids are kept, since another table's may be accounts.
func (t *tableRow) readOwn() {
	ms := func(column string) int64 { return t.count(column, limits.Clock.Milliseconds()) }
	read := func(column string, into **int64) {
		if t.cell(column) != "" {
			*into = new(ms(column))
		}
	}
	if t.table.Has("rulings") {
		t.ID = t.text("id")
	}
	read("finish_ms", &t.FinishMs)
	read("gap_ms", &t.GapMs)
	read("class_gap_ms", &t.ClassGapMs)
	if best := ms("best_lap_ms"); best > 0 {
		t.BestLapMs = best
	}
	t.TheoreticalMs, t.Stops = ms("theoretical_ms"), int(t.count("stops", limits.ImportLaps))
	t.LapsDown = max(t.LapsDown, int(t.count("laps_down", limits.ImportLaps)))
	if penalty := (state.Penalty{TotalMs: ms("penalty_ms"), AtFinishMs: ms("finish_penalty_ms")}); penalty != (state.Penalty{}) {
		t.Penalty = &penalty
	}
	t.readStints()
}

// readStints reads such as "soft, Ann, 12 laps; Bob, 30 laps". The column of drivers tells a driver from a tyre.
func (t *tableRow) readStints() {
	stints, drivers := state.FromLiteral(t.cell("stints")), strings.Split(state.FromLiteral(t.cell("drivers")), "; ")
	if stints == "" {
		return
	}
	from := 1
	for text := range strings.SplitSeq(stints, "; ") {
		parts := strings.Split(text, ", ")
		laps, ok := numberIn(lapsDownText, parts[len(parts)-1])
		if !ok || len(t.Stints) >= limits.Changes {
			t.refuse("stints", errors.New("leave it as racefeedd wrote it, or clear it"))
			return
		}
		stint, words := state.Stint{FromLap: from, Laps: laps}, strings.Join(parts[:len(parts)-1], ", ")
		if slices.Contains(drivers, words) {
			stint.Driver = words
		} else {
			stint.Tyre, stint.Driver, _ = strings.Cut(words, ", ")
		}
		stint.Tyre, stint.Driver = tidy(stint.Tyre), tidy(stint.Driver)
		t.Stints, t.Tyre, t.Driver, from = append(t.Stints, stint), stint.Tyre, stint.Driver, from+laps
	}
}
