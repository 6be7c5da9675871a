package stewards

import (
	"cmp"
	"slices"

	"github.com/racefeedd/racefeedd/internal/race"
	"github.com/racefeedd/racefeedd/internal/state"
)

// identify says who the racers were.
func identify(lines []*line, rulings []state.Ruling) {
	for _, r := range rulings {
		i := slices.IndexFunc(lines, func(l *line) bool { return l.who.ID == r.ID })
		if r.Kind != state.RulingIdentify || i < 0 {
			continue
		}
		who, listed := lines[i].who, *cmp.Or(r.InRoster, &state.Identity{})
		if r.Name != "" {
			if who.Driver == who.Name {
				who.Driver = r.Name
			}
			// What went with the wrong name goes with it.
			if r.Name != who.Name || r.InRoster != nil {
				who.Name, who.Code, who.Surname, who.Photo, who.Country = r.Name, listed.Code, listed.Surname, listed.Photo, listed.Country
			}
		}
		if team := cmp.Or(r.Team, who.Team, listed.Team); !alike(team, who.Team) {
			known := findAlike(lines, listed, team, func(id state.Identity) string { return id.Team })
			who.Team, who.Color, who.Logo = cmp.Or(known.Team, team), known.Color, known.Logo
		} else {
			who.Team = team
		}
		if r.Class != "" {
			lines[i].reclassed = true
			who.Class = cmp.Or(findAlike(lines, listed, r.Class, func(id state.Identity) string { return id.Class }).Class, r.Class)
		}
		who.Number = cmp.Or(r.Number, who.Number)
		lines[i].who = who
	}
}

func alike(a, b string) bool { return race.Spelling(a) == race.Spelling(b) }

// findAlike returns someone of a team or a class: a racer, or else the roster's row. It is the zero value if there is nobody.
func findAlike(lines []*line, listed state.Identity, name string, of func(state.Identity) string) state.Identity {
	for _, l := range lines {
		if alike(of(l.who), name) {
			return l.who
		}
	}
	if alike(of(listed), name) {
		return listed
	}
	return state.Identity{}
}

// regroup puts each racer in the class that it has been given, and returns the classes whose members have changed.
func regroup(lines []*line) map[string]bool {
	if !slices.ContainsFunc(lines, func(l *line) bool { return l.reclassed }) {
		return nil
	}
	names, changed := map[string]bool{"": true}, map[string]bool{}
	for _, l := range lines {
		names[l.who.Class] = true
	}
	for _, l := range lines {
		class := l.who.Class
		// One class alone is no division of the field.
		if len(names) <= 2 {
			class, l.classPos, l.inClass = "", 0, gaps{}
		}
		if class != l.class {
			changed[l.class], changed[class], l.class = true, true, class
		}
	}
	return changed
}

// renamed returns stints in which a racer's former name is its new one.
func renamed(stints []state.Stint, former, name string) []state.Stint {
	if former == name {
		return stints
	}
	stints = slices.Clone(stints)
	for i := range stints {
		if stints[i].Driver == former {
			stints[i].Driver = name
		}
	}
	return stints
}
