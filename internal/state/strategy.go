package state

// Stint is the laps between two stops.
type Stint struct {
	FromLap int `json:"from_lap"`
	// Laps is how many of them have been completed.
	Laps   int    `json:"laps"`
	Tyre   string `json:"tyre,omitempty"`
	Driver string `json:"driver,omitempty"`
	// PitMs is the time in the pit lane at the stop that began it.
	PitMs int64 `json:"pit_ms,omitempty"`
}

// Forecast holds a racer's estimates. Each is absent when its basis is missing.
type Forecast struct {
	Rejoin *Rejoin `json:"rejoin,omitempty"`
	// CatchLaps is the number of laps until it is within a second of the racer ahead.
	CatchLaps int `json:"catch_laps,omitempty"`
	// IntRateMs is how its interval is changing, for each lap. Negative is closing.
	IntRateMs *int64 `json:"int_rate_ms,omitempty"`
}

// Rejoin is where a racer would come out if it stopped now and nobody else did.
type Rejoin struct {
	Pos      int `json:"pos"`
	ClassPos int `json:"class_pos,omitempty"`
	// It would be GapMs behind one racer, and MarginMs ahead of another.
	Behind   string `json:"behind,omitempty"`
	GapMs    *int64 `json:"gap_ms,omitempty"`
	AheadOf  string `json:"ahead_of,omitempty"`
	MarginMs *int64 `json:"margin_ms,omitempty"`
	// LossMs is what the stop is taken to cost.
	LossMs int64 `json:"loss_ms"`
}
