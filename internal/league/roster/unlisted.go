package roster

import (
	"cmp"
	"slices"

	"github.com/racefeedd/racefeedd/internal/state"
)

// Newcomer is a racer that has no row.
type Newcomer struct {
	state.Identity
	// Cells is a row that finds this racer and no other, and changes nothing yet.
	Cells map[string]string `json:"cells"`
}

// Unlisted returns the racers that have no row. They must be as the game sent them.
func (r *Roster) Unlisted(racers []state.Identity) []Newcomer {
	names, numbers := map[string]int{}, map[string]int{}
	for _, id := range racers {
		names[foldName(id.Name)]++
		numbers[id.Number]++
	}
	unlisted, _ := r.Match(racers)
	newcomers := []Newcomer{}
	for _, id := range racers {
		if !slices.Contains(unlisted, id.ID) {
			continue
		}
		// A name follows its driver from race to race best, and an id worst.
		name := plain(nameColumn, id.Name)
		cells := map[string]string{nameColumn: cmp.Or(name, id.ID)}
		switch {
		case name != "" && names[foldName(name)] == 1:
			cells[gameNameColumn] = name
		case id.Number != "" && numbers[id.Number] == 1:
			cells[numberColumn] = id.Number
		default:
			cells[idColumn] = id.ID
		}
		newcomers = append(newcomers, Newcomer{id, cells})
	}
	return newcomers
}
