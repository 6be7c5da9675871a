package games

import (
	"slices"

	"github.com/racefeedd/racefeedd/internal/game"
)

// Asked returns the games that must be asked.
func Asked() []*game.Game {
	return slices.DeleteFunc(slices.Clone(All), func(g *game.Game) bool { return g.Call == nil })
}

// AskedNames returns their names.
func AskedNames() (names []string) {
	for _, g := range Asked() {
		names = append(names, g.Name)
	}
	return names
}

// FindAsked returns the one of a name, or nil.
func FindAsked(name string) *game.Game {
	for _, g := range All {
		if g.Name == name && g.Call != nil {
			return g
		}
	}
	return nil
}
