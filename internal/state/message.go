// Package state is the output vocabulary: the message that viewers get, and a
// race's laps and results. A value that is unavailable is absent, so a field
// for which zero is a real value is a pointer. docs/state-websocket.md
// describes each field.
package state

import "time"

// Tick is the time between two state messages of a feed.
const Tick = 200 * time.Millisecond

// Message is one self-contained tick of a feed. It is not changed once published.
type Message struct {
	Type      string  `json:"type"`
	V         int     `json:"v"`
	Feed      string  `json:"feed"`
	Epoch     string  `json:"epoch"`
	Seq       int64   `json:"seq"`
	Live      bool    `json:"live"`
	Race      Race    `json:"race"`
	Standings []Row   `json:"standings"`
	Events    []Event `json:"events"`
	// Battles are best first. The tower view has only the first.
	Battles []Battle `json:"battles,omitempty"`
}

// Battle is two racers of one class who were next to each other when the battles were last ranked.
type Battle struct {
	Ahead  string `json:"ahead"`
	Behind string `json:"behind"`
	// IntMs is the interval between them now, and RankedMs what it was then.
	IntMs    *int64 `json:"int_ms,omitempty"`
	RankedMs int64  `json:"ranked_ms"`
	// Close marks one that is worth covering the picture for.
	Close bool `json:"close,omitempty"`
	// Catching says that a catch was forecast when it was ranked.
	Catching bool `json:"catching,omitempty"`
	// Over says that one of them has pitted or retired since.
	Over bool `json:"over,omitempty"`
}

// The phases of a race, as viewers see them.
const (
	PhaseWaiting   = "waiting"
	PhaseCountdown = "countdown"
	PhaseRunning   = "running"
	PhasePaused    = "paused"
	PhaseChequered = "chequered"
	PhaseFinished  = "finished"
)

// Waiting is the message of a feed to which no game has sent anything.
func Waiting(feed, epoch string, seq int64) *Message {
	return &Message{
		Type: "state", V: 1, Feed: feed, Epoch: epoch, Seq: seq,
		Race: Race{Phase: PhaseWaiting}, Standings: []Row{}, Events: []Event{},
	}
}

// Race describes one run of a feed.
type Race struct {
	// Key is the race's lasting name: see RaceKey.
	Key         string      `json:"key,omitempty"`
	Run         int         `json:"run,omitempty"`
	ID          string      `json:"id,omitempty"`
	Name        string      `json:"name,omitempty"`
	Kind        string      `json:"kind,omitempty"`
	Phase       string      `json:"phase"`
	TMs         *int64      `json:"t_ms,omitempty"`
	Lap         int         `json:"lap,omitempty"`
	Laps        int         `json:"laps,omitempty"`
	DurationMs  int64       `json:"duration_ms,omitempty"`
	StartDist   *float64    `json:"start_dist,omitempty"`
	Sectors     int         `json:"sectors,omitempty"`
	Track       string      `json:"track,omitempty"`
	TrackStatus string      `json:"track_status,omitempty"`
	Focus       string      `json:"focus,omitempty"`
	FastestLap  *FastestLap `json:"fastest_lap,omitempty"`
	Weather     *Weather    `json:"weather,omitempty"`
	PitLossMs   int64       `json:"pit_loss_ms,omitempty"`
	// Extra is in the state, and not in results.
	Extra Extra `json:"extra,omitempty"`
	// Unordered says that nothing is known of the order, so the standings are only a list of entrants.
	Unordered bool `json:"unordered,omitempty"`
	// Replay says that the race is being played from a recording.
	Replay bool `json:"replay,omitempty"`
	// Void says that the stewards have ruled that the race counts for nothing, and Declared that it ended after Laps.
	Void     bool `json:"void,omitempty"`
	Declared bool `json:"declared,omitempty"`
	// StartedAt and Abandoned are in results, laps and lists of races, and not in the state.
	StartedAt time.Time `json:"started_at,omitzero"`
	Abandoned bool      `json:"abandoned,omitempty"`
	// Stopped says that the game has been silent for so long that it is taken to have quit.
	Stopped bool `json:"-"`
}

// Weather is the conditions at the track.
type Weather struct {
	Sky     string   `json:"sky,omitempty"`
	AirC    *float64 `json:"air_c,omitempty"`
	TrackC  *float64 `json:"track_c,omitempty"`
	RainPct *float64 `json:"rain_pct,omitempty"`
}

// FastestLap is the field's best lap so far.
type FastestLap struct {
	ID  string `json:"id"`
	Lap int    `json:"lap,omitempty"`
	Ms  int64  `json:"ms"`
}

// Identity is who a racer is and how it is shown. A roster rewrites it.
type Identity struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Code   string `json:"code,omitempty"`
	Number string `json:"number,omitempty"`
	Team   string `json:"team,omitempty"`
	Color  string `json:"color,omitempty"`
	Class  string `json:"class,omitempty"`
	Tyre   string `json:"tyre,omitempty"`
	Driver string `json:"driver,omitempty"`
	// The rest come from the roster only. Logo and Photo are files under --overlays, and Country is ISO 3166-1 alpha-2.
	Surname string `json:"surname,omitempty"`
	Logo    string `json:"logo,omitempty"`
	Photo   string `json:"photo,omitempty"`
	Country string `json:"country,omitempty"`
}

// Row is one racer's line of the standings.
type Row struct {
	Pos int `json:"pos"`
	Identity
	Status        string   `json:"status"`
	Dist          *float64 `json:"dist,omitempty"`
	Lap           int      `json:"lap,omitempty"`
	GapMs         *int64   `json:"gap_ms,omitempty"`
	IntMs         *int64   `json:"int_ms,omitempty"`
	LapsDown      int      `json:"laps_down,omitempty"`
	ClassPos      int      `json:"class_pos,omitempty"`
	ClassGapMs    *int64   `json:"class_gap_ms,omitempty"`
	ClassIntMs    *int64   `json:"class_int_ms,omitempty"`
	ClassLapsDown int      `json:"class_laps_down,omitempty"`
	LastLapMs     int64    `json:"last_lap_ms,omitempty"`
	BestLapMs     int64    `json:"best_lap_ms,omitempty"`
	FinishMs      *int64   `json:"finish_ms,omitempty"`
	Pit           bool     `json:"pit,omitempty"`
	Stops         int      `json:"stops,omitempty"`
	Stale         bool     `json:"stale,omitempty"`
	Grid          int      `json:"grid,omitempty"`
	TyreLaps      *int     `json:"tyre_laps,omitempty"`
	LastPitMs     int64    `json:"last_pit_ms,omitempty"`
	RunState      string   `json:"run_state,omitempty"`
	Penalty       *Penalty `json:"penalty,omitempty"`
	Rulings       []Ruling `json:"rulings,omitempty"`
	Investigation bool     `json:"investigation,omitempty"`
	// BestLapNumber is the lap of BestLapMs, for when a ruling makes that the fastest of the race.
	BestLapNumber int `json:"-"`
	Detail
}

// Detail is what the full view adds to the tower view.
type Detail struct {
	X        *float64  `json:"x,omitempty"`
	Y        *float64  `json:"y,omitempty"`
	SpeedMps *float64  `json:"speed_mps,omitempty"`
	Extra    Extra     `json:"extra,omitempty"`
	Timing   *Timing   `json:"timing,omitempty"`
	Launch   *Launch   `json:"launch,omitempty"`
	Guard    *Guard    `json:"guard,omitempty"`
	Rival    *Rival    `json:"rival,omitempty"`
	Stints   []Stint   `json:"stints,omitempty"`
	Forecast *Forecast `json:"forecast,omitempty"`
}

// Timing is a racer's sector and lap timing.
type Timing struct {
	Sector        int      `json:"sector,omitempty"`
	SectorMs      *int64   `json:"sector_ms,omitempty"`
	LapMs         *int64   `json:"lap_ms,omitempty"`
	RaceMs        *int64   `json:"race_ms,omitempty"`
	LastSplit     *Split   `json:"last_split,omitempty"`
	Sectors       []Sector `json:"sectors"`
	TheoreticalMs int64    `json:"theoretical_ms,omitempty"`
	PotentialMs   *int64   `json:"potential_ms,omitempty"`
	VsBestMs      *int64   `json:"vs_best_ms,omitempty"`
	UntilBestMs   *int64   `json:"until_best_ms,omitempty"`
	OverBestMs    *int64   `json:"over_best_ms,omitempty"`
}

// Split is a racer's last sector, against its previous best for that sector.
type Split struct {
	Sector  int    `json:"sector"`
	Ms      int64  `json:"ms"`
	DeltaMs *int64 `json:"delta_ms,omitempty"`
	First   bool   `json:"first,omitempty"`
}

// Sector is a racer's latest and best time for one sector.
type Sector struct {
	Ms     *int64 `json:"ms,omitempty"`
	BestMs int64  `json:"best_ms,omitempty"`
	Mark   string `json:"mark,omitempty"`
}

// Penalty is the time that a racer has been given.
type Penalty struct {
	Count       int   `json:"count,omitempty"`
	TotalMs     int64 `json:"total_ms,omitempty"`
	InLapMs     int64 `json:"in_lap_ms,omitempty"`
	InLastLapMs int64 `json:"in_last_lap_ms,omitempty"`
	AtFinishMs  int64 `json:"at_finish_ms,omitempty"`
}

// Launch estimates the time from GO to 5 km/h.
type Launch struct {
	State        string `json:"state"`
	Ms           *int64 `json:"ms,omitempty"`
	Interpolated bool   `json:"interpolated,omitempty"`
}

// Guard is the spin guard's verdict on a racer's newest sample.
type Guard struct {
	State    string   `json:"state"`
	Limit    float64  `json:"limit"`
	Reason   string   `json:"reason,omitempty"`
	Throttle *float64 `json:"throttle,omitempty"`
	Steer    *float64 `json:"steer,omitempty"`
	Brake    *float64 `json:"brake,omitempty"`
}

// Rival is the straight-line distance to a nearby opponent, and its trend.
type Rival struct {
	ID      string  `json:"id"`
	DistM   float64 `json:"dist_m"`
	Near    bool    `json:"near,omitempty"`
	Trend   string  `json:"trend,omitempty"`
	RateMps float64 `json:"rate_mps,omitempty"`
}

// Answer is the spin guard's immediate reply to a frame.
type Answer struct {
	TMs    float64     `json:"t_ms"`
	Racers []AnswerRow `json:"racers"`
}

// AnswerRow is the guard's verdict on one racer.
type AnswerRow struct {
	ID string `json:"id"`
	Guard
}

// Ms rounds a time to the nearest millisecond.
func Ms(d time.Duration) int64 { return d.Round(time.Millisecond).Milliseconds() }
