package state

// Results is the classification of a race, provisional while it runs.
type Results struct {
	Race    Race     `json:"race"`
	Results []Result `json:"results"`
	// Rulings has those that are announced, and are about the whole race.
	Rulings []Ruling `json:"rulings,omitempty"`
}

// Result is one racer's line of a classification.
type Result struct {
	Pos int `json:"pos"`
	Identity
	Status        string `json:"status"`
	LapsCompleted int    `json:"laps_completed"`
	FinishMs      *int64 `json:"finish_ms,omitempty"`
	GapMs         *int64 `json:"gap_ms,omitempty"`
	LapsDown      int    `json:"laps_down,omitempty"`
	BestLapMs     int64  `json:"best_lap_ms,omitempty"`
	// LapTimesMs has one entry per completed lap, nil for one that was not timed.
	LapTimesMs    []*int64 `json:"lap_times_ms"`
	ClassPos      int      `json:"class_pos,omitempty"`
	ClassGapMs    *int64   `json:"class_gap_ms,omitempty"`
	ClassLapsDown int      `json:"class_laps_down,omitempty"`
	Grid          int      `json:"grid,omitempty"`
	Stops         int      `json:"stops,omitempty"`
	TheoreticalMs int64    `json:"theoretical_ms,omitempty"`
	Penalty       *Penalty `json:"penalty,omitempty"`
	Launch        *Launch  `json:"launch,omitempty"`
	Stints        []Stint  `json:"stints,omitempty"`
	Rulings       []Ruling `json:"rulings,omitempty"`
	// Points are those that it scores for a season.
	Points *float64 `json:"points,omitempty"`
}

// Laps is every racer's laps and splits, in position order.
type Laps struct {
	Race   Race        `json:"race"`
	Racers []RacerLaps `json:"racers"`
	// Cursor is there for a client that asks only for what is new.
	Cursor string `json:"cursor,omitempty"`
}

// RacerLaps is one racer's laps. The last may still be in progress.
type RacerLaps struct {
	Identity
	// Kept is how many laps of the answer before still hold. Laps follows them.
	Kept int   `json:"kept,omitempty"`
	Laps []Lap `json:"laps"`
}

// Lap is one lap on which a racer crossed at least one gate, or that the game has reported.
type Lap struct {
	Lap int `json:"lap"`
	// Ms is the lap time, once the lap is complete and if it was timed.
	Ms *int64 `json:"ms,omitempty"`
	// TMs is the race clock at the line that ended the lap.
	TMs *int64 `json:"t_ms,omitempty"`
	// GapMs is the time behind the first racer to complete this lap.
	GapMs  *int64     `json:"gap_ms,omitempty"`
	Splits []LapSplit `json:"splits"`
	LapMarks
}

// LapMarks is what else is known of a lap. It can be compared, so it has no pointers.
type LapMarks struct {
	PenaltyMs int64 `json:"penalty_ms,omitempty"`
	// Invalid marks a lap that sets no best.
	Invalid bool `json:"invalid,omitempty"`
	// Pos is the racer's place in the order of completing this lap, in a race.
	Pos    int    `json:"pos,omitempty"`
	Tyre   string `json:"tyre,omitempty"`
	Driver string `json:"driver,omitempty"`
	// These mark a lap on which it entered the pit lane, made a stop there, or left it.
	PitIn   bool `json:"pit_in,omitempty"`
	PitStop bool `json:"pit_stop,omitempty"`
	PitOut  bool `json:"pit_out,omitempty"`
}

// LapSplit is one timed sector of a lap.
type LapSplit struct {
	Sector int   `json:"sector"`
	Ms     int64 `json:"ms"`
	// Invalid marks a sector that sets no best.
	Invalid bool `json:"invalid,omitempty"`
}
