package api

import (
	"net/http"
	"slices"

	"github.com/racefeedd/racefeedd/internal/league/roster"
	"github.com/racefeedd/racefeedd/internal/state"
)

// controlStatus is what only the operator sees.
type controlStatus struct {
	// Roster is absent if there is none.
	Roster   *rosterMatch `json:"roster,omitempty"`
	Warnings []string     `json:"warnings"`
	Replay   bool         `json:"replay,omitempty"`
	// Missing names the graphics that are switched on, and whose folders have gone or have a mistake.
	Missing []string `json:"missing,omitempty"`
	// NotKept says why races and rulings are lost when the daemon stops. It is absent if they are kept.
	NotKept string `json:"not_kept,omitempty"`
	// DataFolder is where they are kept.
	DataFolder string `json:"data_folder,omitempty"`
	// Token is the viewers', for the preview and for links, whose addresses must not have the key.
	Token string `json:"token,omitempty"`
}

type rosterMatch struct {
	// Unlisted has the racers with no row, as the game names them, and Unused the rows that match nobody, or several.
	Unlisted []state.Identity `json:"unlisted"`
	Unused   []roster.Row     `json:"unused"`
}

func (a *API) control(w http.ResponseWriter, r *http.Request) {
	input := a.cfg.Source.Ingest()
	status := controlStatus{Warnings: input.Warnings, Replay: a.cfg.Replayer != nil, NotKept: input.NotKept, DataFolder: input.DataFolder, Token: a.cfg.Access.Token}
	if warning := a.cfg.Director.Warning(); warning != "" {
		status.Warnings = append(status.Warnings, warning)
	}
	catalogue := a.cfg.Graphics()
	status.Warnings = append(status.Warnings, slices.Concat(a.showFileWarnings(), catalogue.Problems, a.failures.warnings(catalogue, a.cfg.Now()))...)
	status.Missing = a.cfg.Director.OnAir().MissingButOn()
	if names := a.cfg.Source.Roster(); names != nil {
		racers := a.entrants(r)
		status.Warnings = append(status.Warnings, a.rosterFileWarnings(names, racers)...)
		unlisted, unused := names.Match(racers)
		racers = slices.DeleteFunc(racers, func(id state.Identity) bool { return !slices.Contains(unlisted, id.ID) })
		status.Roster = &rosterMatch{append([]state.Identity{}, racers...), append([]roster.Row{}, unused...)}
	}
	respond(w, status)
}

// entrants returns the racers of the request's feed, as the game names them.
func (a *API) entrants(r *http.Request) []state.Identity {
	return a.cfg.Source.Entrants(r.Context(), a.cfg.Hub.Resolve(r.URL.Query().Get("feed"), a.cfg.Now()))
}
