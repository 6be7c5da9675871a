package state

import "time"

// The types of event.
const (
	EventRaceStart   = "race_start"
	EventLap         = "lap"
	EventFastestLap  = "fastest_lap"
	EventOvertake    = "overtake"
	EventLeadChange  = "lead_change"
	EventPitIn       = "pit_in"
	EventPitOut      = "pit_out"
	EventPenalty     = "penalty"
	EventSpin        = "spin"
	EventTrackStatus = "track_status"
	EventRetired     = "retired"
	EventFinished    = "finished"
	EventCollision   = "collision"
	EventWarning     = "warning"
	EventRewind      = "rewind"
	EventRuling      = "ruling"
)

// EventTypes lists them all.
var EventTypes = []string{
	EventRaceStart, EventLap, EventFastestLap, EventOvertake, EventLeadChange, EventPitIn, EventPitOut, EventPenalty,
	EventSpin, EventTrackStatus, EventRetired, EventFinished, EventCollision, EventWarning, EventRewind, EventRuling,
}

// Event is something that happened in a race. N only rises within an epoch.
type Event struct {
	N    int64  `json:"n"`
	Type string `json:"type"`
	TMs  int64  `json:"t_ms"`
	ID   string `json:"id,omitempty"`
	// At is when an incident reached racefeedd.
	At Instant `json:"at,omitzero"`
	// Passed is the racer that lost the place in an overtake or a lead change.
	Passed string `json:"passed,omitempty"`
	// With is the other racer in a collision.
	With string `json:"with,omitempty"`
	// Reason is the game's, for a penalty, a warning or a retirement.
	Reason string `json:"reason,omitempty"`
	// Pos is the position gained.
	Pos int `json:"pos,omitempty"`
	// Class and ClassPos are the racer's, where there are classes. ClassOnly marks
	// a lead change or a fastest lap that is not also that of the whole field.
	Class     string `json:"class,omitempty"`
	ClassPos  int    `json:"class_pos,omitempty"`
	ClassOnly bool   `json:"class_only,omitempty"`
	Lap       int    `json:"lap,omitempty"`
	// Ms is the lap time, the penalty or the finish time.
	Ms int64 `json:"ms,omitempty"`
	// AtFinish marks a penalty that is added to the finish time only.
	AtFinish bool `json:"at_finish,omitempty"`
	// Status is the new track status, or "disqualified" on a retirement.
	Status string `json:"status,omitempty"`
	// FromMs is the clock that a rewind left.
	FromMs *int64 `json:"from_ms,omitempty"`
	// Ruling is the number of a ruling that was made or withdrawn. Kind, Ms, Places, Closes, Lap, Status and Reason are its own.
	Ruling    int64  `json:"ruling,omitempty"`
	Kind      string `json:"kind,omitempty"`
	Places    int    `json:"places,omitempty"`
	Closes    bool   `json:"closes,omitempty"`
	Withdrawn bool   `json:"withdrawn,omitempty"`
}

// Instant is a time in milliseconds since 1970, which packs smaller than a time.Time. JSON has it as a date in UTC.
type Instant int64

// MarshalText writes RFC 3339.
func (i Instant) MarshalText() ([]byte, error) { return time.UnixMilli(int64(i)).UTC().MarshalText() }

// UnmarshalText reads RFC 3339.
func (i *Instant) UnmarshalText(text []byte) error {
	var t time.Time
	err := t.UnmarshalText(text)
	*i = Instant(t.UnixMilli())
	return err
}
