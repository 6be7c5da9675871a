package season

import (
	"cmp"
	"math"
	"slices"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/state"
)

// award is what one car scored in one session.
type award struct {
	*state.Result
	points float64
	// place is within its class, and 0 unless it was classified.
	place int
}

// Scored returns each racer's points in one of the season's sessions, by id.
func (d *Document) Scored(s Session, results *state.Results) map[string]float64 {
	points := map[string]float64{}
	for _, a := range d.awards(s, results) {
		points[a.ID] = a.points
	}
	return points
}

// awards scores a session as if it ended now.
func (d *Document) awards(s Session, results *state.Results) []award {
	all, classes := make([]award, len(results.Results)), map[string][]*award{}
	isDivided := hasClasses(results)
	for i := range all {
		all[i].Result = &results.Results[i]
		class := ""
		if isDivided {
			class = keyOf(all[i].Class)
		}
		classes[class] = append(classes[class], &all[i])
	}
	table, multiplier := d.table(s), *cmp.Or(s.Multiplier, new(1.0))
	for _, class := range classes {
		for i, a := range class {
			if !d.isClassified(a.Result, class[0].Result, &results.Race) {
				continue
			}
			a.place = i + 1
			if i < len(table) {
				a.points = table[i]
			}
		}
		if holder := fastestOf(class, &results.Race); holder != nil && d.givesBonus(s, holder) {
			holder.points += d.FastestLap.Points
		}
		for _, a := range class {
			a.points = rounded(a.points * multiplier)
		}
	}
	return all
}

func hasClasses(results *state.Results) bool {
	return slices.ContainsFunc(results.Results, func(r state.Result) bool { return r.ClassPos > 0 })
}

func (d *Document) isClassified(r, winner *state.Result, race *state.Race) bool {
	switch status := frame.Status(r.Status); {
	case status == frame.Disqualified || (status == frame.Racing && race.Abandoned):
		return false
	case race.Kind != "race":
		return r.BestLapMs > 0 && !wasTakenOut(r)
	case status == frame.Retired:
		return d.ClassifiedPct != nil && r.LapsCompleted > 0 && !wasTakenOut(r) && float64(100*r.LapsCompleted) >= *d.ClassifiedPct*float64(winner.LapsCompleted)
	}
	return true
}

// wasTakenOut reports whether it was the stewards who retired a racer, which they do so that it is not classified.
func wasTakenOut(r *state.Result) bool {
	return frame.Status(r.Status) == frame.Retired && slices.ContainsFunc(r.Rulings, func(ruling state.Ruling) bool { return ruling.Kind == state.RulingStatus })
}

// fastestOf returns who holds a class's fastest lap. Nobody does in a race that was joined too late to tell.
func fastestOf(class []*award, race *state.Race) (holder *award) {
	if race.Kind != "race" || race.FastestLap == nil {
		return nil
	}
	for _, a := range class {
		switch {
		case a.BestLapMs == 0 || frame.Status(a.Status) == frame.Disqualified:
		case a.ID == race.FastestLap.ID:
			return a
		case holder == nil || a.BestLapMs < holder.BestLapMs:
			holder = a
		}
	}
	return holder
}

func (d *Document) givesBonus(s Session, holder *award) bool {
	if d.FastestLap == nil || !*cmp.Or(s.FastestLap, new(true)) {
		return false
	}
	return d.FastestLap.Within == 0 || (holder.place > 0 && holder.place <= d.FastestLap.Within)
}

// rounded keeps sums of fractions, such as 0.1 and 0.2, from breaking a tie.
func rounded(points float64) float64 { return math.Round(points*1e6)/1e6 + 0 }

// crewOf names those who had a stint in a car.
func crewOf(r *state.Result) (names []string) {
	for _, stint := range r.Stints {
		if stint.Driver != "" && !slices.Contains(names, stint.Driver) {
			names = append(names, stint.Driver)
		}
	}
	return names
}

// scorers returns who gets a car's points. Where cars are shared, a car's name is its team's.
func scorers(r *state.Result, ofTeams, carsAreShared bool) []state.Identity {
	crew := crewOf(r)
	if !carsAreShared || len(crew) == 0 {
		crew = []string{r.Name}
	}
	team := r.Team
	if team == "" && !slices.Contains(crew, r.Name) {
		team = r.Name
	}
	if ofTeams {
		return []state.Identity{{Name: team, Color: r.Color, Logo: r.Logo, Class: r.Class}}
	}
	all := make([]state.Identity, len(crew))
	for i, name := range crew {
		all[i] = r.Identity
		if name != r.Name {
			all[i] = state.Identity{Name: name, Number: r.Number, Color: r.Color, Logo: r.Logo, Class: r.Class}
		}
		all[i].Team = team
	}
	return all
}
