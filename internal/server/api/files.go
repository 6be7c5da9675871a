package api

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/racefeedd/racefeedd/internal/league/roster"
	"github.com/racefeedd/racefeedd/internal/state"
)

// mostRosterPictures is how many of a roster's missing pictures get a warning each. With a wrong folder they are all missing.
const mostRosterPictures = 3

// fileWarning is empty if no file is named, or if pages can load it. A graphic is on air, so it never complains itself.
func (a *API) fileWarning(what, name string) string {
	if strings.TrimSpace(name) == "" {
		return ""
	}
	err := a.cfg.CheckFile(strings.TrimSpace(name))
	if err == nil {
		return ""
	}
	return fmt.Sprintf("%s %q cannot be loaded: %v", what, name, err)
}

// showFileWarnings has a warning for each logo, font or style sheet of the show that cannot be loaded.
func (a *API) showFileWarnings() []string {
	show := a.cfg.Director.OnAir()
	// A style sheet is named by its address, which may have a query, as in league.css?v=2.
	sheet := show.Look["css"]
	address, err := url.Parse(sheet)
	if err == nil && address.Host == "" {
		sheet = cmp.Or(address.Path, sheet)
	}
	warnings := []string{a.fileWarning("the league's logo", show.Look["logo"]), a.fileWarning("the font", show.Look["font"]), a.fileWarning("the style sheet", sheet)}
	for _, name := range show.Catalogue.Names() {
		warnings = append(warnings, a.fileWarning("the "+name+" graphic's logo", show.Graphics[name].Options["logo"]))
	}
	return slices.DeleteFunc(warnings, func(text string) bool { return text == "" })
}

// rosterFileWarnings names the logos and photos that a roster gives these racers, and that cannot be loaded.
func (a *API) rosterFileWarnings(names *roster.Roster, racers []state.Identity) (warnings []string) {
	uses := map[string]string{}
	for _, racer := range racers {
		names.Apply(&racer)
		uses[racer.Logo], uses[racer.Photo] = "logo", "photo"
	}
	for _, file := range slices.Sorted(maps.Keys(uses)) {
		warning := a.fileWarning("the roster's "+uses[file], file)
		if warning != "" {
			warnings = append(warnings, warning)
		}
	}
	if len(warnings) > mostRosterPictures {
		return append(warnings[:mostRosterPictures], fmt.Sprintf("%d more of the roster's pictures cannot be loaded", len(warnings)-mostRosterPictures))
	}
	return warnings
}
