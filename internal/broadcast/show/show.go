// Package show is what is on air: the operator's settings, and automatic
// direction for what the operator has left alone. docs/control.md describes it.
package show

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/racefeedd/racefeedd/internal/broadcast/manifest"
	"github.com/racefeedd/racefeedd/internal/league/races"
)

// The graphics that direction treats specially.
const (
	tower     = "tower"
	battle    = "battle"
	grid      = "grid"
	results   = "results"
	standings = "standings"
	banner    = "banner"
)

// Settings is what the operator has set. It is stored and sent to edges as JSON.
// The zero value leaves everything to automatic direction.
type Settings struct {
	// Manual says that automatic direction is off.
	Manual   bool               `json:"manual,omitempty"`
	Feed     string             `json:"feed,omitempty"`
	Racer    string             `json:"racer,omitempty"`
	Meant    *Meant             `json:"meant,omitempty"`
	Look     map[string]string  `json:"look,omitempty"`
	Graphics map[string]Setting `json:"graphics,omitempty"`
	// ResultsFeed is the feed that was meant when the results were given a run and no feed.
	ResultsFeed string `json:"results_feed,omitempty"`
}

// Setting is what the operator has set for one graphic.
type Setting struct {
	// On is nil unless the operator has switched it.
	On      *bool             `json:"on,omitempty"`
	Place   string            `json:"place,omitempty"`
	Options map[string]string `json:"options,omitempty"`
	// Meant is for the option racer.
	Meant *Meant `json:"meant,omitempty"`
}

func (s Setting) switchedOn() bool { return s.On != nil && *s.On }

// Document is the show as viewers and /v1/show see it.
type Document struct {
	Auto     bool               `json:"auto"`
	Feed     string             `json:"feed,omitempty"`
	Racer    string             `json:"racer,omitempty"`
	Look     map[string]string  `json:"look"`
	Graphics map[string]Graphic `json:"graphics"`
	// Catalogue tells a page that is open when to load the graphics again.
	Catalogue string          `json:"catalogue,omitempty"`
	Results   json.RawMessage `json:"results,omitempty"`
}

// Graphic is one graphic of a Document.
type Graphic struct {
	On   bool `json:"on"`
	Auto bool `json:"auto"`
	// Standby is the banner's while nobody has switched it: it shows flags and rulings when there are any.
	Standby bool              `json:"standby,omitempty"`
	Place   string            `json:"place"`
	Options map[string]string `json:"options"`
}

// in returns the show as it is in a scene. It leaves out a graphic that the catalogue lacks, whose setting waits for its return.
func (s Settings) in(scene Scene, catalogue manifest.Catalogue) Document {
	// A full-screen graphic that the operator has put on has the picture to itself.
	stage := scene.Stage
	if s.Graphics[grid].switchedOn() || s.Graphics[results].switchedOn() {
		stage = Nothing
	}
	// So do the standings, except during a session, when they are a panel beside the tower.
	theirTurn := scene.StandingsTurn && stage != Nothing && !s.Manual && s.Graphics[standings].On == nil
	if (theirTurn || s.Graphics[standings].switchedOn()) && (stage == BeforeStart || stage == AfterFlag) {
		stage = Nothing
	}
	doc := Document{Auto: !s.Manual, Feed: s.Feed, Racer: s.Meant.in(scene, s.Racer), Look: copyOf(s.Look), Graphics: map[string]Graphic{}}
	doc.Catalogue = catalogue.Version
	for _, known := range catalogue.Graphics {
		name, set := known.Name, s.Graphics[known.Name]
		g := Graphic{Auto: doc.Auto && set.On == nil, Place: known.Place, Options: usable(set.Options, known)}
		g.On, g.Standby = set.switchedOn() || (g.Auto && stage.wants(name)) || (name == standings && theirTurn), name == banner && set.On == nil
		if name == grid && s.Graphics[results].switchedOn() {
			g.On = false
		}
		if racer, named := g.Options["racer"]; named {
			g.Options["racer"] = set.Meant.in(scene, racer)
		}
		if set.Place != "" {
			g.Place = set.Place
		}
		doc.Graphics[name] = g
	}
	// With the results switched off, the tower has the classification instead.
	if set := s.Graphics[results]; stage == AfterFlag && set.On != nil && doc.Graphics[tower].Auto {
		g := doc.Graphics[tower]
		g.On = true
		doc.Graphics[tower] = g
	}
	return doc
}

// missing names the graphics that have a setting, and that the catalogue lacks.
func (s Settings) missing(catalogue manifest.Catalogue) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.Graphics)), catalogue.Has)
}

// copyOf never returns nil, so that JSON has an empty object.
func copyOf[V any](m map[string]V) map[string]V {
	c := make(map[string]V, len(m))
	maps.Copy(c, m)
	return c
}

// wantedRace is the race that the results graphic has been given, and reports whether it has been given one.
func (s Settings) wantedRace() (races.Query, bool) {
	options := s.Graphics[results].Options
	if options["race"] != "" {
		return races.Query{Key: options["race"]}, true
	}
	// It was checked to be a whole number.
	run, _ := strconv.ParseFloat(strings.TrimSpace(options["run"]), 64)
	if run == 0 {
		return races.Query{}, false
	}
	return races.Query{Feed: cmp.Or(options["feed"], s.ResultsFeed), Run: int(run)}, true
}
