// Package season scores championships. It keeps nothing: standings are worked out from
// the results as they stand each time, so a late ruling moves them. docs/seasons.md has the rules.
package season

import (
	"cmp"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/racefeedd/racefeedd/internal/race"
)

// mainTable scores a session that names no table. Places in its sessions break ties.
const mainTable = "race"

// usualPoints is the main table of a document that has none.
var usualPoints = []float64{25, 18, 15, 12, 10, 8, 6, 4, 2, 1}

// Document is a season as its organiser writes it.
type Document struct {
	Title string `json:"title,omitempty"`
	// Points has tables by name, each with the points for first place, second and so on.
	Points     map[string][]float64 `json:"points,omitempty"`
	FastestLap *Bonus               `json:"fastest_lap,omitempty"`
	// ClassifiedPct, unless nil, is the share of the winner's laps with which a retired racer still scores.
	ClassifiedPct *float64 `json:"classified_pct,omitempty"`
	// Best and BestForTeams, unless zero, are how many rounds count.
	Best         int `json:"best,omitempty"`
	BestForTeams int `json:"best_for_teams,omitempty"`
	// Aliases has the name that another name stands for.
	Aliases     map[string]string `json:"aliases,omitempty"`
	Adjustments []Adjustment      `json:"adjustments,omitempty"`
	Rounds      []Round           `json:"rounds"`
}

// Bonus is for the fastest lap of a race.
type Bonus struct {
	Points float64 `json:"points"`
	// Within, unless zero, is the last place in which its holder scores it.
	Within int `json:"within,omitempty"`
}

// Adjustment gives points to a driver or a team, or takes them away.
type Adjustment struct {
	Driver string `json:"driver,omitempty"`
	Team   string `json:"team,omitempty"`
	// Class is by default the one in which they last raced.
	Class  string  `json:"class,omitempty"`
	Points float64 `json:"points"`
	// Round counts from 1, and is 0 for points that are carried in.
	Round  int    `json:"round"`
	Reason string `json:"reason,omitempty"`
}

// Round is the sessions of one event.
type Round struct {
	Name     string    `json:"name,omitempty"`
	Sessions []Session `json:"sessions"`
}

// Session is a race, and how it is scored.
type Session struct {
	// Race is its key, and Points the name of a table.
	Race       string   `json:"race"`
	Points     string   `json:"points,omitempty"`
	Multiplier *float64 `json:"multiplier,omitempty"`
	FastestLap *bool    `json:"fastest_lap,omitempty"`
}

func (s Session) tableName() string { return cmp.Or(s.Points, mainTable) }

// table returns the points of a session's places, or nil if the document has no such table.
func (d *Document) table(s Session) []float64 {
	if points := d.Points[s.tableName()]; points != nil || s.tableName() != mainTable {
		return points
	}
	return usualPoints
}

// Races returns the keys of the season's races, in order.
func (d *Document) Races() []string {
	keys := []string{}
	for _, round := range d.Rounds {
		for _, s := range round.Sessions {
			keys = append(keys, s.Race)
		}
	}
	return keys
}

// Session returns how a race is scored, and reports whether it is in the season.
func (d *Document) Session(key string) (Session, bool) {
	for _, round := range d.Rounds {
		if i := slices.IndexFunc(round.Sessions, func(s Session) bool { return s.Race == key }); i >= 0 {
			return round.Sessions[i], true
		}
	}
	return Session{}, false
}

// keyOf is the same for names that differ only in case or spacing, or in how an accent is encoded.
func keyOf(name string) string { return race.Spelling(norm.NFC.String(name)) }

// aliases has the name that each name stands for, by key.
type aliases map[string]string

func (d *Document) aliases() aliases {
	all := aliases{}
	for from, to := range d.Aliases {
		all[keyOf(from)] = to
	}
	return all
}

// resolve follows a name through its aliases, and reports false if they go round in a circle.
func (a aliases) resolve(name string) (string, bool) {
	for range len(a) + 1 {
		next, isAlias := a[keyOf(name)]
		if !isAlias {
			return name, true
		} else if keyOf(next) == keyOf(name) {
			return next, true
		}
		name = next
	}
	return name, false
}
