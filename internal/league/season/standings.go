package season

import (
	"cmp"
	"slices"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/state"
)

// The states of a session.
const (
	Counted = "counted"
	// Running counts only "as it stands", and Waiting has yet to start.
	Running = "running"
	Waiting = "waiting"
	Void    = "void"
	// Abandoned is a race that was given up before anyone finished. It counts once its result is declared.
	Abandoned = "abandoned"
	// Missing is a race that the archive does not have.
	Missing = "missing"
)

// StateOf says how a session stands. results is nil if there are none.
func StateOf(results *state.Results) string {
	switch {
	case results == nil:
		return Missing
	case results.Race.Void:
		return Void
	case results.Race.Abandoned && !slices.ContainsFunc(results.Results, func(r state.Result) bool { return frame.Status(r.Status) == frame.Finished }):
		return Abandoned
	case results.Race.Phase == state.PhaseFinished:
		return Counted
	case results.Race.Unordered || results.Race.Phase == state.PhaseWaiting || results.Race.Phase == state.PhaseCountdown || *cmp.Or(results.Race.TMs, new(int64)) < 0:
		return Waiting
	}
	return Running
}

// Query says which standings are wanted. The zero value is the drivers' of every class, after all that has ended.
type Query struct {
	Teams bool
	Class string
	// Limited says that nothing later than the round After counts.
	Limited bool
	After   int
	// Live counts a running session in its present order.
	Live bool
	// Race is the key of a session whose effect is shown. By default that is the running one's.
	Race string
}

// Standings is a championship table.
type Standings struct {
	Season string `json:"season"`
	Title  string `json:"title,omitempty"`
	Of     string `json:"of"`
	// Classes is empty unless there are several. Rows are then grouped by class, and placed within it.
	Classes []string `json:"classes,omitempty"`
	// After is the last round in which anything counts.
	After int `json:"after"`
	// Live says that a running session is counted.
	Live      bool          `json:"live,omitempty"`
	Rounds    []ListedRound `json:"rounds"`
	Standings []*Row        `json:"standings"`
	// Scored has each racer's points, by id, in the session that the query names.
	Scored map[string]float64 `json:"scored,omitempty"`
	// Alike has pairs of names that may be one driver's, or one team's.
	Alike [][2]string `json:"alike,omitempty"`
}

// ListedRound is a round as the standings list it.
type ListedRound struct {
	Name     string          `json:"name"`
	Sessions []ListedSession `json:"sessions"`
}

// ListedSession is a session as the standings list it.
type ListedSession struct {
	Race   string `json:"race"`
	Points string `json:"points"`
	Name   string `json:"name,omitempty"`
	Kind   string `json:"kind,omitempty"`
	Track  string `json:"track,omitempty"`
	State  string `json:"state"`
}

// Row is one driver's or team's line.
type Row struct {
	Pos    int     `json:"pos"`
	Name   string  `json:"name"`
	Points float64 `json:"points"`
	Class  string  `json:"class,omitempty"`
	Wins   int     `json:"wins,omitempty"`
	Looks
	// Adjusted is the sum of Adjustments.
	Adjusted    float64      `json:"adjusted,omitempty"`
	Adjustments []Adjustment `json:"adjustments,omitempty"`
	// These are what one session has changed. A gain is positive, and a newcomer has no change of position.
	PointsChange *float64 `json:"points_change,omitempty"`
	PosChange    *int     `json:"pos_change,omitempty"`
	// Rounds has one for each round up to the standings' After.
	Rounds []RoundScore `json:"rounds"`

	// places are its places in the sessions that break ties, and sessions the index of each that it took part in.
	places, sessions []int
}

// Looks is how a driver or a team was last shown.
type Looks struct {
	Surname string `json:"surname,omitempty"`
	Code    string `json:"code,omitempty"`
	Number  string `json:"number,omitempty"`
	Team    string `json:"team,omitempty"`
	Color   string `json:"color,omitempty"`
	Logo    string `json:"logo,omitempty"`
	Photo   string `json:"photo,omitempty"`
	Country string `json:"country,omitempty"`
}

// RoundScore is how a driver or a team did in one round.
type RoundScore struct {
	// Points is nil if it took no part.
	Points *float64 `json:"points,omitempty"`
	// Place is its best in the round's last session that the main table scores, if it was classified.
	Place   int  `json:"place,omitempty"`
	Dropped bool `json:"dropped,omitempty"`
	// Total is its championship points after this round.
	Total float64 `json:"total"`
}

// counted is a session that counts.
type counted struct {
	// round counts from 0.
	round      int
	breaksTies bool
	// shown says that its effect is to be shown.
	shown   bool
	results *state.Results
	awards  []award
}

// Score works out a season's standings from the results of its races, which are by key and have their rulings.
func Score(d *Document, results map[string]*state.Results, q Query) *Standings {
	s := &Standings{Title: d.Title, Of: "drivers", Rounds: make([]ListedRound, len(d.Rounds))}
	if q.Teams {
		s.Of = "teams"
	}
	var sessions []counted
	for i, round := range d.Rounds {
		s.Rounds[i] = ListedRound{Name: round.Name, Sessions: []ListedSession{}}
		for _, session := range round.Sessions {
			r := results[session.Race]
			listed := ListedSession{Race: session.Race, Points: session.tableName(), State: StateOf(r)}
			if r != nil {
				listed.Name, listed.Kind, listed.Track = r.Race.Name, r.Race.Kind, r.Race.Track
			}
			s.Rounds[i].Name, s.Rounds[i].Sessions = cmp.Or(s.Rounds[i].Name, listed.Track), append(s.Rounds[i].Sessions, listed)
			isLive := q.Live && listed.State == Running
			if (listed.State != Counted && !isLive) || (q.Limited && i >= q.After) {
				continue
			}
			s.After, s.Live = i+1, s.Live || isLive
			isShown := session.Race == q.Race || (q.Race == "" && isLive)
			sessions = append(sessions, counted{i, session.tableName() == mainTable, isShown, r, d.awards(session, r)})
			if session.Race == q.Race {
				s.Scored = d.Scored(session, r)
			}
		}
	}
	t := newTally(d, q, sessions)
	for _, a := range t.adjustments {
		s.After = max(s.After, a.Round)
	}
	now := t.table(sessions, s.After)
	if earlier := slices.DeleteFunc(slices.Clone(sessions), func(c counted) bool { return c.shown }); len(earlier) < len(sessions) {
		now.compareWith(t.table(earlier, s.After))
	}
	s.Classes, s.Standings, s.Alike = now.classes(), now.rowsOf(q.Class), alike(now.rows)
	return s
}
