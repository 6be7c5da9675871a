package imports

import (
	"cmp"
	"errors"
	"strings"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/league/table"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/state"
)

// read reads the row's cells. A mistake is left in err.
func (t *tableRow) read(isRace bool) {
	t.Identity = state.Identity{
		Name: t.text("name"), Code: t.text("code"), Number: table.Clip(table.CarNumber(t.cell("number"))), Team: t.text("team"), Class: t.text("class"),
	}
	t.readPlace()
	if t.Name == "" {
		t.refuse("name", errors.New("say who it is, or delete the row"))
	}
	t.LapsCompleted, t.lapsKnown = int(t.count("laps", limits.ImportLaps)), t.cell("laps") != ""
	// Such as "pit lane" is no place on the grid.
	t.Grid, _ = numberIn(placeText, t.cell("grid"))
	if best := t.cell("best_lap"); statusOf(best) == "" && !isNoTime(best) {
		t.BestLapMs = t.clock("best_lap", best)
	}
	t.readTime("time", isRace)
	t.readTime("gap", isRace)
	if t.table.Has("finish_ms", "best_lap_ms") {
		t.readOwn()
	}
	if t.isOut() || !isRace {
		t.FinishMs = nil
	}
	if t.is(frame.Disqualified) || (isRace && t.is(frame.Retired)) {
		t.GapMs = nil
	}
}

// readPlace reads pos and the status. DNF or DSQ counts in whichever column it is written.
func (t *tableRow) readPlace() {
	var numbered bool
	t.place, numbered = numberIn(placeText, t.cell("pos"))
	status := frame.Finished
	for _, column := range []string{"time", "gap", "status", "pos"} {
		if said := statusOf(t.cell(column)); statusWeight[said] > statusWeight[status] {
			status = said
		}
	}
	t.Status = string(status)
	said := t.cell("status")
	lapsDown, isLapped := numberIn(lapsDownText, said)
	switch {
	case !numbered && (!t.isOut() || (t.cell("pos") != "" && statusOf(t.cell("pos")) == "")):
		t.refuse("pos", errors.New("write a place such as 3, or DNF, DNS or DSQ"))
	case isLapped:
		t.LapsDown = lapsDown
	case said != "" && statusOf(said) == "" && !t.isOut():
		t.refuse("status", errors.New("write finished, DNF, DNS or DSQ"))
	}
}

// isOut is false for the status running, which many series print for a car that took the flag.
func (t *tableRow) isOut() bool { return t.is(frame.Retired) || t.is(frame.Disqualified) }

func isNoTime(cell string) bool {
	return strings.Trim(cell, "-–—:., ") == "" || strings.EqualFold(cell, "no time")
}

// readTime reads a column that may hold a time, a gap, the laps down or a status.
func (t *tableRow) readTime(column string, isRace bool) {
	cell := strings.TrimPrefix(t.cell(column), "'")
	gap, signed := strings.CutPrefix(cell, "+")
	lapsDown, isLapped := numberIn(lapsDownText, cell)
	switch {
	case isNoTime(cell) || statusOf(cell) != "":
	case isLapped:
		t.LapsDown = lapsDown
	case isRace && t.isOut():
		// This is often the reason, such as "Engine".
	case column == "gap" && t.place == 1:
		// This is often "Leader".
	case signed || column == "gap":
		t.GapMs = new(t.clock(column, strings.TrimSpace(gap)))
	case isRace:
		if ms := t.clock(column, cell); ms > 0 {
			t.FinishMs = &ms
		}
	default:
		t.BestLapMs = cmp.Or(t.BestLapMs, t.clock(column, cell))
	}
}

func (t *tableRow) clock(column, text string) int64 {
	ms, err := parseClock(strings.TrimPrefix(text, "'"))
	t.refuse(column, err)
	return ms
}
