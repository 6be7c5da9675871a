package season

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/state"
)

const example = `{"title":"2026","rounds":[{"name":"Spa","sessions":[{"race":"KEY"}]}]}`

var namePattern = regexp.MustCompile(fmt.Sprintf(`^[\pL\pN_-][\pL\pN_.-]{0,%d}$`, limits.SeasonName-1))

// CheckName says why a season cannot be stored under a name, or returns nil.
func CheckName(name string) error {
	if !namePattern.MatchString(name) {
		return fmt.Errorf("%.80q cannot name a season; use up to %d letters, digits, - _ and . and put the rest in its title", name, limits.SeasonName)
	}
	return nil
}

// Parse reads a document, and refuses one that has any mistake.
func Parse(text []byte) (*Document, error) {
	var d Document
	err := state.DecodeStrictly(text, &d)
	if err == nil && d.Rounds == nil {
		err = errors.New("the document has no rounds")
	}
	if err != nil {
		return nil, fmt.Errorf("%w; send such as %s", err, example)
	}
	for i := range d.Rounds {
		d.Rounds[i].Sessions = append([]Session{}, d.Rounds[i].Sessions...)
	}
	return &d, cmp.Or(d.checkScoring(), d.checkRounds(), d.checkAliases(), d.checkAdjustments(), checkText("title", d.Title))
}

func checkText(what, text string) error {
	if utf8.RuneCountInString(text) > limits.OperatorText {
		return fmt.Errorf("%s is over the limit of %d characters; shorten it", what, limits.OperatorText)
	}
	return nil
}

func checkPoints(what string, points float64) error {
	if points < 0 || points > limits.SeasonPoints {
		return fmt.Errorf("%s is %v; use 0 to %d", what, points, limits.SeasonPoints)
	}
	return nil
}

func (d *Document) checkScoring() error {
	for _, name := range slices.Sorted(maps.Keys(d.Points)) {
		table := d.Points[name]
		if name == "" || len(table) == 0 || len(table) > limits.Racers {
			return fmt.Errorf("the table %.40q has %d places; give each table a name, and points for 1 to %d places", name, len(table), limits.Racers)
		}
		for i, points := range table {
			if err := checkPoints(fmt.Sprintf("place %d of the table %.40q", i+1, name), points); err != nil {
				return err
			}
		}
	}
	switch pct := d.ClassifiedPct; {
	case pct != nil && (*pct < 0 || *pct > 100):
		return fmt.Errorf("classified_pct is %v; use 0 to 100, or leave it out so that only finishers score", *pct)
	case min(d.Best, d.BestForTeams) < 0:
		return errors.New("best and best_for_teams are numbers of rounds; leave them out to count every round")
	case d.FastestLap == nil:
		return nil
	case d.FastestLap.Within < 0:
		return fmt.Errorf("fastest_lap.within is %d; give the last place that may score it, or leave it out", d.FastestLap.Within)
	}
	return checkPoints("fastest_lap.points", d.FastestLap.Points)
}

func (d *Document) checkRounds() error {
	if len(d.Rounds) > limits.SeasonRounds || len(d.Races()) > limits.SeasonSessions {
		return fmt.Errorf("the season has %d rounds and %d sessions, and the limits are %d and %d", len(d.Rounds), len(d.Races()), limits.SeasonRounds, limits.SeasonSessions)
	}
	roundOf := map[string]int{}
	for i, round := range d.Rounds {
		err := checkText("its name", round.Name)
		for _, s := range round.Sessions {
			switch {
			case err != nil:
			case s.Race == "":
				err = errors.New("a session has no race; give the key that /v1/races lists")
			case roundOf[s.Race] > 0:
				err = fmt.Errorf("the race %.40q is in round %d already, and would score twice", s.Race, roundOf[s.Race])
			case d.table(s) == nil:
				err = fmt.Errorf("there is no table %.40q; add it to points", s.Points)
			case s.Multiplier != nil:
				err = checkPoints("multiplier", *s.Multiplier)
			}
			roundOf[s.Race] = i + 1
		}
		if err != nil {
			return fmt.Errorf("round %d: %w", i+1, err)
		}
	}
	return nil
}

func (d *Document) checkAliases() error {
	if len(d.Aliases) > limits.SeasonAliases {
		return fmt.Errorf("the season has %d aliases, over the limit of %d; remove those that it does not need", len(d.Aliases), limits.SeasonAliases)
	}
	all := d.aliases()
	for _, from := range slices.Sorted(maps.Keys(d.Aliases)) {
		to := d.Aliases[from]
		_, ends := all.resolve(from)
		switch {
		case keyOf(from) == "" || keyOf(to) == "":
			return fmt.Errorf("the alias from %.40q to %.40q lacks a name", from, to)
		case all[keyOf(from)] != to:
			return fmt.Errorf("%.40q has two aliases, since case and spacing make no other name; keep one", from)
		case !ends:
			return fmt.Errorf("the aliases of %.40q go round in a circle; remove one", from)
		}
		if err := checkText("an alias", to); err != nil {
			return err
		}
	}
	return nil
}

func (d *Document) checkAdjustments() error {
	if len(d.Adjustments) > limits.SeasonAdjustments {
		return fmt.Errorf("the season has %d adjustments, over the limit of %d; add up those of one driver", len(d.Adjustments), limits.SeasonAdjustments)
	}
	for i, a := range d.Adjustments {
		err := cmp.Or(checkText("its name", a.Driver+a.Team), checkText("its class", a.Class), checkText("its reason", a.Reason))
		switch {
		case (strings.TrimSpace(a.Driver) == "") == (strings.TrimSpace(a.Team) == ""):
			err = errors.New("name either a driver or a team")
		case a.Round < 0 || a.Round > len(d.Rounds):
			err = fmt.Errorf("round is %d, and the season has %d; use 0 for points that are carried in", a.Round, len(d.Rounds))
		case math.Abs(a.Points) > limits.SeasonPoints:
			err = fmt.Errorf("points is %v, over the limit of %d", a.Points, limits.SeasonPoints)
		}
		if err != nil {
			return fmt.Errorf("adjustment %d: %w", i+1, err)
		}
	}
	return nil
}
