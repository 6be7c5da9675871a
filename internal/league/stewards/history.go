package stewards

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/state"
)

// aheadOfClockMs is how far a crossing that the game reports may run ahead of the frame that carries it.
const aheadOfClockMs = 1000

// readHistories gives their laps so far to the racers whose place or times may change: in a race with
// no declared result, only those that have a lap struck out.
func readHistories(lines []*line, measured *state.Summary, clockMs *int64, all bool) {
	nowMs := *cmp.Or(clockMs, new(int64(math.MaxInt64-aheadOfClockMs))) + aheadOfClockMs
	for _, l := range lines {
		i := slices.IndexFunc(measured.Entrants, func(e state.Entrant) bool { return e.Result.ID == l.who.ID })
		if i < 0 || (!all && !NeedLaps(l.rulings) && measured.Race.Kind == "race") {
			continue
		}
		for lap := range measured.Entrants[i].Laps.From(0) {
			if lap.TMs != nil && *lap.TMs > nowMs {
				break
			}
			l.history = append(l.history, lap)
		}
		// A game's own figure for the best lap may differ a little from our time for that lap.
		const sameLapMs = 1000
		if ms, lap := l.bestOfHistory(); l.bestLap == 0 && ms < l.bestMs+sameLapMs {
			l.bestLap = lap
		}
	}
}

func strike(l *line) {
	for i := range l.history {
		if lap := &l.history[i]; isStruck(l.rulings, lap.Lap) {
			strikeOut(lap)
			l.loseLaps(*lap)
		}
	}
}

func strikeOut(lap *state.Lap) {
	lap.Invalid = true
	for i := range lap.Splits {
		lap.Splits[i].Invalid = true
	}
}

func isStruck(rulings []state.Ruling, lap int) bool {
	return slices.ContainsFunc(rulings, func(r state.Ruling) bool { return r.Kind == state.RulingStrike && r.Lap == lap })
}

// loseLaps finds the best lap again, if it was among some that have just been struck out or cut from the history.
func (l *line) loseLaps(lost ...state.Lap) {
	l.lostLaps = l.lostLaps || len(lost) > 0
	if slices.ContainsFunc(lost, func(lap state.Lap) bool { return lap.Lap == l.bestLap }) {
		l.bestMs, l.bestLap = l.bestOfHistory()
	}
}

// bestOfHistory returns the time and the number of the best lap that counts, or zeros.
func (l *line) bestOfHistory() (ms int64, number int) {
	for _, lap := range l.history {
		if lap.Ms != nil && *lap.Ms > 0 && !lap.Invalid && (ms == 0 || *lap.Ms < ms) {
			ms, number = *lap.Ms, lap.Lap
		}
	}
	return ms, number
}

// byBestLap orders a practice or a qualifying. Of equal times, the one that was set first is ahead.
func byBestLap(a, b *line) int {
	key := func(l *line) int64 {
		if l.status == frame.Disqualified {
			return math.MaxInt64
		}
		return cmp.Or(l.bestMs, math.MaxInt64-1)
	}
	setA, setB := a.lap(a.bestLap).TMs, b.lap(b.bestLap).TMs
	if key(a) != key(b) || setA == nil || setB == nil {
		return cmp.Compare(key(a), key(b))
	}
	return cmp.Compare(*setA, *setB)
}

// theoreticalMs is the sum of the best sectors of the laps that still count, or 0 if a sector has none.
func (l *line) theoreticalMs(sectors int) (sum int64) {
	bests := map[int]int64{}
	for _, lap := range l.history {
		for _, split := range lap.Splits {
			if !split.Invalid && split.Ms > 0 {
				bests[split.Sector] = min(split.Ms, cmp.Or(bests[split.Sector], split.Ms))
			}
		}
	}
	if len(bests) < sectors {
		return 0
	}
	for ms := range maps.Values(bests) {
		sum += ms
	}
	return sum
}
