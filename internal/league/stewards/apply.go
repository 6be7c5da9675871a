// Package stewards applies rulings to states, results and events on their way
// out. The race itself never sees them, so nothing that a game sends can change
// one, and withdrawing one leaves no trace in the figures.
package stewards

import (
	"slices"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/state"
)

// Results returns a race's classification with rulings applied.
func Results(measured *state.Summary, rulings []state.Ruling) *state.Results {
	return applyToResults(measured.Results(), measured, rulings)
}

func applyToResults(results *state.Results, measured *state.Summary, rulings []state.Ruling) *state.Results {
	if len(rulings) == 0 {
		return results
	}
	lines := make([]*line, len(results.Results))
	for i := range lines {
		lines[i] = lineOfResult(i, &results.Results[i])
	}
	ruled := &state.Results{Race: results.Race, Results: make([]state.Result, len(lines))}
	for _, r := range rulings {
		if r.ID == "" && r.Announced() {
			ruled.Rulings = append(ruled.Rulings, r)
		}
	}
	// Results are the race as it would be classified if it ended now.
	_, order := classify(&ruled.Race, lines, measured, rulings, true)
	for i, l := range order {
		r := results.Results[l.row]
		r.Stints = renamed(r.Stints, r.Name, l.who.Name)
		r.Pos, r.Identity, r.Status, r.FinishMs, r.BestLapMs, r.Rulings = i+1, l.who, string(l.status), l.finishMs, l.bestMs, l.rulings
		r.GapMs, r.LapsDown = l.overall.gapMs, l.overall.lapsDown
		r.ClassPos, r.ClassGapMs, r.ClassLapsDown = l.classPos, l.inClass.gapMs, l.inClass.lapsDown
		if l.lostLaps && r.TheoreticalMs > 0 {
			r.TheoreticalMs = l.theoreticalMs(ruled.Race.Sectors)
		}
		if l.cut {
			r.LapsCompleted, r.LapTimesMs, r.Penalty = l.laps, r.LapTimesMs[:min(l.laps, len(r.LapTimesMs))], l.penalty
			r.Stints, r.Stops = l.stintsUntilFinish(r.Stints, r.Stops)
		}
		ruled.Results[i] = r
	}
	return ruled
}

// Laps returns every racer's laps, under the names that the rulings give, and with those that are struck out marked invalid.
func Laps(measured *state.Summary, rulings []state.Ruling) *state.Laps {
	laps := measured.Laps()
	if len(rulings) == 0 {
		return laps
	}
	results := Results(measured, rulings)
	laps.Race = results.Race
	for i := range laps.Racers {
		racer := &laps.Racers[i]
		r := results.Results[slices.IndexFunc(results.Results, func(r state.Result) bool { return r.ID == racer.ID })]
		for k := range racer.Laps {
			lap := &racer.Laps[k]
			if isStruck(r.Rulings, lap.Lap) {
				strikeOut(lap)
			}
			if lap.Driver == racer.Name {
				lap.Driver = r.Name
			}
		}
		racer.Identity = r.Identity
	}
	return laps
}

// applyToState replaces a message's standings with ones that have rulings applied. measured may be nil.
func applyToState(m *state.Message, measured *state.Summary, rulings []state.Ruling) {
	if len(rulings) == 0 {
		return
	}
	lines := make([]*line, len(m.Standings))
	for i := range lines {
		lines[i] = lineOfRow(i, &m.Standings[i])
	}
	before, order := classify(&m.Race, lines, measured, rulings, isOver(&m.Race))
	rows := make([]state.Row, len(order))
	for i, l := range order {
		r := m.Standings[l.row]
		r.Stints = renamed(r.Stints, r.Name, l.who.Name)
		if r.Status != string(l.status) {
			r.Forecast, r.RunState, r.Stale = nil, "", false
		}
		r.Pos, r.Identity, r.Status, r.FinishMs, r.BestLapMs = i+1, l.who, string(l.status), l.finishMs, l.bestMs
		r.Rulings, r.Investigation = l.rulings, investigated(l.rulings)
		r.GapMs, r.IntMs, r.LapsDown = l.overall.gapMs, l.overall.intMs, l.overall.lapsDown
		r.ClassPos, r.ClassGapMs, r.ClassIntMs, r.ClassLapsDown = l.classPos, l.inClass.gapMs, l.inClass.intMs, l.inClass.lapsDown
		r.Forecast = forecastAfter(r.Forecast, l, before, i > 0 && order[i-1].row == l.row-1)
		if l.lostLaps && r.Timing != nil {
			// The sectors' bests are the game's, but nothing is compared with a lap that no longer counts.
			timing := *r.Timing
			timing.TheoreticalMs, timing.VsBestMs = l.theoreticalMs(m.Race.Sectors), nil
			r.Timing = &timing
		}
		if l.cut {
			r.Lap, r.Pit, r.Penalty, r.LastLapMs = l.laps, false, l.penalty, 0
			if ms := l.lap(l.laps).Ms; ms != nil {
				r.LastLapMs = *ms
			}
			r.Stints, r.Stops = l.stintsUntilFinish(r.Stints, r.Stops)
		}
		rows[i] = r
	}
	m.Standings = rows
	if slices.ContainsFunc(order, func(l *line) bool { return l.cut }) {
		m.Battles = nil
	}
}

func isOver(race *state.Race) bool { return race.Phase == state.PhaseFinished || race.Stopped }

// investigated reports whether a racer's newest ruling is a note that leaves an investigation open.
func investigated(rulings []state.Ruling) bool {
	last := len(rulings) - 1
	return last >= 0 && rulings[last].Kind == state.RulingNote && !rulings[last].Closes
}

// forecastAfter leaves disqualified racers out of a forecast that was made with them in the race.
func forecastAfter(made *state.Forecast, own *line, before []*line, sameAhead bool) *state.Forecast {
	if made == nil {
		return nil
	}
	forecast := *made
	if !sameAhead {
		forecast = state.Forecast{}
	}
	if made.Rejoin != nil {
		rejoin := *made.Rejoin
		for _, l := range before[:min(made.Rejoin.Pos, len(before))] {
			if l.status == frame.Disqualified {
				rejoin.Pos--
				if l.class == own.class && rejoin.ClassPos > 1 {
					rejoin.ClassPos--
				}
			}
		}
		forecast.Rejoin = &rejoin
	}
	if forecast == (state.Forecast{}) {
		return nil
	}
	return &forecast
}
