package game

import (
	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/state"
)

// ResultFile is what a game's server wrote about a session once it was over.
type ResultFile struct {
	Kind        frame.Kind
	Name, Track string
	// Lines are in the order of the classification.
	Lines []ResultLine
}

// ResultLine is one car of a ResultFile. A time is 0 if there is none.
type ResultLine struct {
	state.Identity
	LapsCompleted   int
	TotalMs, BestMs int64
	Disqualified    bool
	// Laps are in the order driven. Each has a Driver if the car was shared.
	Laps []state.Lap
}

// ResultReader reads a result file that is JSON in UTF-8. It returns nil and no error for another game's.
type ResultReader func(data []byte) (*ResultFile, error)

// noTime is the least of the numbers that servers write where they have no time.
const noTime = 999_999_999

// FileTime returns a result file's time in milliseconds, or 0 if it stands for none.
func FileTime(ms int64) int64 {
	if ms <= 0 || ms >= noTime {
		return 0
	}
	return ms
}

// AddLap adds the car's next lap, with those of its times that are real.
func (l *ResultLine) AddLap(ms int64, sectors []int64, marks state.LapMarks) {
	lap := state.Lap{Lap: len(l.Laps) + 1, Splits: []state.LapSplit{}, LapMarks: marks}
	if FileTime(ms) > 0 {
		lap.Ms = &ms
	}
	for i, sector := range sectors {
		if FileTime(sector) > 0 {
			lap.Splits = append(lap.Splits, state.LapSplit{Sector: i + 1, Ms: sector})
		}
	}
	l.Laps = append(l.Laps, lap)
}
