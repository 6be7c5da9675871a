package imports

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/racefeedd/racefeedd/internal/frame"
)

// putInOrder gives each numbered row its own place, since points depend on it. The rows with
// no number take the places that are left: the retired first, and those with more laps first.
func (r *reading) putInOrder(rows []*tableRow) error {
	var numbered, others []*tableRow
	for _, row := range rows {
		if row.place > 0 {
			numbered = append(numbered, row)
		} else {
			others = append(others, row)
		}
	}
	slices.SortStableFunc(numbered, func(a, b *tableRow) int { return a.place - b.place })
	slices.SortStableFunc(others, func(a, b *tableRow) int { return cmp.Compare(b.rank(), a.rank()) })
	var missing []string
	next := 1
	for i, row := range numbered {
		if row.place < next {
			return fmt.Errorf("line %d: place %d is also on line %d; give each racer its own place in the whole field, and import one session at a time",
				row.cells.Line, row.place, numbered[i-1].cells.Line)
		}
		for ; next < row.place; next++ {
			missing = append(missing, fmt.Sprint(next))
			if len(others) > 0 {
				r.rows, others = append(r.rows, &others[0].row), others[1:]
			}
		}
		r.rows, next = append(r.rows, &row.row), next+1
	}
	for _, row := range others {
		r.rows = append(r.rows, &row.row)
	}
	if len(missing) > 0 {
		r.warn("no row has place %s, so racers with no place fill in, or else those behind move up; check the order", some(missing))
	}
	return nil
}

// rank is higher for a row with no place that comes earlier.
func (t *tableRow) rank() int {
	if t.is(frame.Disqualified) {
		return -1
	}
	return t.LapsCompleted
}
