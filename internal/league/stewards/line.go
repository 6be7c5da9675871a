package stewards

import (
	"slices"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/state"
)

// line is what rulings need to know of one row of the standings or the results.
type line struct {
	// row is the index of the row that it was made from, and was its place before penalties, from 0.
	row, was int
	who      state.Identity
	status   frame.Status
	// class is empty unless the field has classes.
	class    string
	classPos int
	// laps is how many it has completed.
	laps     int
	finishMs *int64
	penalty  *state.Penalty
	// bestMs is 0 without a lap time, and bestLap if it is not known which lap that was.
	bestMs  int64
	bestLap int
	// history has its laps as the rulings leave them. It is only read for a race in which laps are taken away.
	history []state.Lap
	// cut says that a declared result ends its race, and lostLaps that some of its laps no longer count.
	cut, lostLaps bool
	// crossedMs is about when it took the flag of a declared result.
	crossedMs int64
	// takenOut says that a ruling has retired it, and reclassed that one has given it a class.
	takenOut, reclassed bool
	// addedMs is how much time the rulings have added.
	addedMs          int64
	overall, inClass gaps
	rulings          []state.Ruling
}

func lineOfResult(i int, r *state.Result) *line {
	return &line{
		row: i, who: r.Identity, status: frame.Status(r.Status), class: classOf(r.Identity, r.ClassPos), classPos: r.ClassPos,
		laps: r.LapsCompleted, finishMs: r.FinishMs, penalty: r.Penalty,
		bestMs: r.BestLapMs, bestLap: 1 + slices.IndexFunc(r.LapTimesMs, func(ms *int64) bool { return ms != nil && *ms == r.BestLapMs }),
		overall: gaps{gapMs: r.GapMs, lapsDown: r.LapsDown}, inClass: gaps{gapMs: r.ClassGapMs, lapsDown: r.ClassLapsDown},
	}
}

func lineOfRow(i int, r *state.Row) *line {
	l := &line{
		row: i, who: r.Identity, status: frame.Status(r.Status), class: classOf(r.Identity, r.ClassPos), classPos: r.ClassPos,
		laps: r.Lap, finishMs: r.FinishMs, penalty: r.Penalty, bestMs: r.BestLapMs, bestLap: r.BestLapNumber,
		overall: gaps{r.GapMs, r.IntMs, r.LapsDown}, inClass: gaps{r.ClassGapMs, r.ClassIntMs, r.ClassLapsDown},
	}
	// Until its finish, a row has the lap that is being driven.
	if r.FinishMs == nil {
		l.laps = max(0, r.Lap-1)
	}
	return l
}

func classOf(id state.Identity, classPos int) string {
	if classPos == 0 {
		return ""
	}
	return id.Class
}

func (l *line) hasFinishTime() bool { return l.status == frame.Finished && l.finishMs != nil }

// endedAtLine is false for a racer that is still on the road, or was when it retired or the game stopped.
func (l *line) endedAtLine() bool { return l.cut || l.hasFinishTime() }

// lap returns one lap of the history, which is the zero value if that lap was not seen.
func (l *line) lap(n int) state.Lap {
	i, found := slices.BinarySearchFunc(l.history, n, func(lap state.Lap, n int) int { return lap.Lap - n })
	if !found {
		return state.Lap{}
	}
	return l.history[i]
}

// lastOf returns the newest ruling of a kind.
func lastOf(rulings []state.Ruling, kind string) (state.Ruling, bool) {
	for _, r := range slices.Backward(rulings) {
		if r.Kind == kind {
			return r, true
		}
	}
	return state.Ruling{}, false
}
