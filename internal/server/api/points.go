package api

import (
	"net/http"

	"github.com/go-chi/chi/v5"

	"github.com/racefeedd/racefeedd/internal/league/season"
	"github.com/racefeedd/racefeedd/internal/limits"
)

func (a *API) pointsRoutes(operator chi.Router) {
	operator.Post("/v1/points", readCarriedPoints)
}

// readCarriedPoints answers with the adjustments that a table of points stands for. It stores nothing.
func readCarriedPoints(w http.ResponseWriter, r *http.Request) {
	of := r.URL.Query().Get("of")
	if of != "" && of != "drivers" && of != "teams" {
		fail(w, http.StatusBadRequest, "of is %q; use drivers or teams", clip(of))
		return
	}
	body, ok := readBody(w, r, limits.CarriedTable)
	if !ok {
		return
	}
	adjustments, err := season.ReadCarried(body, of == "teams")
	if err != nil {
		fail(w, http.StatusBadRequest, "%v", err)
		return
	}
	respond(w, map[string]any{"adjustments": adjustments})
}
