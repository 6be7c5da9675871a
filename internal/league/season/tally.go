package season

import (
	"cmp"
	"slices"
	"strings"

	"github.com/racefeedd/racefeedd/internal/state"
)

// tally adds sessions up, for drivers or for teams.
type tally struct {
	ofTeams     bool
	best        int
	aliases     aliases
	adjustments []Adjustment
	// hasClasses says that the season is a championship for each class.
	hasClasses bool
	// classOf has the class in which each name last raced, by key.
	classOf map[string]string
	// names has what each name in the results stands for, since the same ones come in every round.
	names map[string]name
}

// name is a name after its aliases, and its key.
type name struct{ shown, key string }

func newTally(d *Document, q Query, sessions []counted) *tally {
	t := &tally{ofTeams: q.Teams, best: d.Best, aliases: d.aliases(), classOf: map[string]string{}, names: map[string]name{}}
	if q.Teams {
		t.best = d.BestForTeams
	}
	// A round whose cars are of several classes has them, whether or not they share a race. Round -1 is what was carried in.
	firstClass := map[int]string{}
	note := func(round int, who, class string) {
		if class != "" {
			firstClass[round] = cmp.Or(firstClass[round], class)
			t.hasClasses = t.hasClasses || (class != firstClass[round] && keyOf(class) != keyOf(firstClass[round]))
			t.classOf[t.name(who).key] = class
		}
	}
	for _, a := range d.Adjustments {
		if (strings.TrimSpace(a.Team) != "") == q.Teams && (!q.Limited || a.Round <= q.After) {
			t.adjustments = append(t.adjustments, a)
			note(-1, a.Driver+a.Team, a.Class)
		}
	}
	for _, c := range sessions {
		t.eachScorer(c, func(who state.Identity, _ award) { note(c.round, who.Name, who.Class) })
	}
	return t
}

func (t *tally) name(given string) name {
	n, known := t.names[given]
	if !known {
		n.shown, _ = t.aliases.resolve(given)
		n.shown, n.key = strings.TrimSpace(n.shown), keyOf(n.shown)
		t.names[given] = n
	}
	return n
}

// eachScorer visits whoever scores in a session, in the order of its results. A driver
// who is in them twice, as after joining again under another id, counts only where it scored most.
func (t *tally) eachScorer(c counted, visit func(state.Identity, award)) {
	carsAreShared := slices.ContainsFunc(c.awards, func(a award) bool { return len(crewOf(a.Result)) > 1 })
	type scorer struct {
		who   state.Identity
		award award
	}
	all, indexOf := make([]scorer, 0, len(c.awards)), make(map[string]int, len(c.awards))
	for _, a := range c.awards {
		for _, who := range scorers(a.Result, t.ofTeams, carsAreShared) {
			key := t.name(who.Name).key
			switch i, seen := indexOf[key]; {
			case key == "":
			case t.ofTeams || !seen:
				indexOf[key], all = len(all), append(all, scorer{who, a})
			case a.points > all[i].award.points:
				all[i] = scorer{who, a}
			}
		}
	}
	for _, s := range all {
		visit(s.who, s.award)
	}
}

// table is standings that have been worked out.
type table struct {
	rows  []*Row
	byKey map[rowKey]*Row
}

type rowKey struct{ class, name string }

// table adds up some sessions, and the adjustments.
func (t *tally) table(sessions []counted, rounds int) *table {
	sums := &table{rows: []*Row{}, byKey: map[rowKey]*Row{}}
	spelled := map[string]string{}
	rowOf := func(given, class string) *Row {
		n := t.name(given)
		class = cmp.Or(class, t.classOf[n.key])
		key := rowKey{name: n.key}
		if t.hasClasses {
			key.class = keyOf(class)
			spelled[key.class] = cmp.Or(spelled[key.class], class)
		}
		if sums.byKey[key] == nil {
			sums.byKey[key] = &Row{Name: n.shown, Class: spelled[key.class], Rounds: make([]RoundScore, rounds)}
			sums.rows = append(sums.rows, sums.byKey[key])
		}
		return sums.byKey[key]
	}
	for i, c := range sessions {
		t.eachScorer(c, func(who state.Identity, a award) {
			row := rowOf(who.Name, who.Class)
			row.add(i, c, a)
			row.show(t.name(who.Name).shown, who, t.name(who.Team).shown)
		})
	}
	for _, a := range t.adjustments {
		row := rowOf(a.Driver+a.Team, a.Class)
		row.Adjusted, row.Adjustments = rounded(row.Adjusted+a.Points), append(row.Adjustments, Adjustment{Points: a.Points, Round: a.Round, Reason: a.Reason})
	}
	for _, row := range sums.rows {
		row.total(t.best)
		slices.Sort(row.places)
	}
	sums.rank()
	return sums
}

// add takes what one of the row's cars scored in the session of an index.
func (r *Row) add(session int, c counted, a award) {
	round, isFirstCar := &r.Rounds[c.round], len(r.sessions) == 0 || r.sessions[len(r.sessions)-1] != session
	round.Points = new(rounded(*cmp.Or(round.Points, new(0.0)) + a.points))
	if isFirstCar {
		r.sessions = append(r.sessions, session)
	}
	if !c.breaksTies {
		return
	}
	if isFirstCar || round.Place == 0 {
		round.Place = a.place
	}
	if a.place > 0 {
		r.places = append(r.places, a.place)
	}
	if a.place == 1 {
		r.Wins++
	}
}

// show takes how the row's driver or team was shown in a later session. What that lacks, as an imported table may, stays.
func (r *Row) show(name string, who state.Identity, team string) {
	was := r.Looks
	if team != "" && team != was.Team {
		was.Color, was.Logo = "", ""
	}
	r.Name, r.Looks = name, Looks{
		Surname: cmp.Or(who.Surname, was.Surname), Code: cmp.Or(who.Code, was.Code), Number: cmp.Or(who.Number, was.Number), Team: cmp.Or(team, was.Team),
		Color: cmp.Or(who.Color, was.Color), Logo: cmp.Or(who.Logo, was.Logo), Photo: cmp.Or(who.Photo, was.Photo), Country: cmp.Or(who.Country, was.Country),
	}
}

// total works out the points after each round, of which only the best count unless that is 0.
func (r *Row) total(best int) {
	adjusted := make([]float64, len(r.Rounds)+1)
	for _, a := range r.Adjustments {
		adjusted[a.Round] += a.Points
	}
	r.Points = rounded(adjusted[0])
	// kept has the rounds that count so far, best first. Of equal ones, the later is dropped.
	var kept []*RoundScore
	for i := range r.Rounds {
		round := &r.Rounds[i]
		if round.Points != nil {
			at := len(kept)
			for at > 0 && *kept[at-1].Points < *round.Points {
				at--
			}
			kept, r.Points = slices.Insert(kept, at, round), r.Points+*round.Points
		}
		if best > 0 && len(kept) > best {
			kept[best].Dropped, r.Points = true, r.Points-*kept[best].Points
			kept = kept[:best]
		}
		r.Points = rounded(r.Points + adjusted[i+1])
		round.Total = r.Points
	}
}

// compareRows is negative if a is ahead: on points, then on wins, then on second places, and so on.
func compareRows(a, b *Row) int {
	n := min(len(a.places), len(b.places))
	return cmp.Or(cmp.Compare(b.Points, a.Points), slices.Compare(a.places[:n], b.places[:n]), cmp.Compare(len(b.places), len(a.places)))
}

// rank orders the rows class by class, with the classes as they were first met and racers of no class last. Those who are level share a position.
func (t *table) rank() {
	order := map[string]int{"": len(t.rows) + 1}
	for _, r := range t.rows {
		order[r.Class] = cmp.Or(order[r.Class], len(order))
	}
	slices.SortFunc(t.rows, func(a, b *Row) int {
		return cmp.Or(cmp.Compare(order[a.Class], order[b.Class]), compareRows(a, b), cmp.Compare(a.Name, b.Name))
	})
	first := 0
	for i, r := range t.rows {
		if r.Class != t.rows[first].Class {
			first = i
		}
		r.Pos = i - first + 1
		if i > first && compareRows(t.rows[i-1], r) == 0 {
			r.Pos = t.rows[i-1].Pos
		}
	}
}

func (t *table) compareWith(before *table) {
	for key, r := range t.byKey {
		r.PointsChange = new(r.Points)
		if was := before.byKey[key]; was != nil {
			r.PointsChange, r.PosChange = new(rounded(r.Points-was.Points)), new(was.Pos-r.Pos)
		}
	}
}

func (t *table) classes() (names []string) {
	for _, r := range t.rows {
		if r.Class != "" && !slices.Contains(names, r.Class) {
			names = append(names, r.Class)
		}
	}
	return names
}

// rowsOf returns the rows of a class. A season without classes is all one, whatever it is called.
func (t *table) rowsOf(class string) []*Row {
	if class == "" || len(t.classes()) == 0 {
		return t.rows
	}
	return slices.DeleteFunc(slices.Clone(t.rows), func(r *Row) bool { return keyOf(r.Class) != keyOf(class) })
}
