package show

import (
	"maps"
	"slices"

	"github.com/racefeedd/racefeedd/internal/broadcast/manifest"
)

var (
	lookOptions = manifest.Common.Where(func(name string) bool { return slices.Contains(manifest.Look, name) })
	placeField  = manifest.Field{Type: manifest.Choice, Choices: manifest.Places}
)

// optionsOf returns the options that the show takes for a graphic.
func optionsOf(m manifest.Manifest) manifest.Options {
	// The program has one connection, one font and one style sheet. Only an archived race can be of another feed.
	return m.Options.Where(func(name string) bool {
		return name != "delay" && name != "css" && name != "font" && (name != "feed" || m.Name == results)
	})
}

// usable returns the values that a graphic takes. Its manifest may have been edited since they were set.
func usable(values map[string]string, m manifest.Manifest) map[string]string {
	values = copyOf(values)
	maps.DeleteFunc(values, func(name, value string) bool {
		o, known := m.Options.Find(name)
		return !known || o.Check(name, value) != nil
	})
	return values
}
