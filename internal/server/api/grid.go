package api

import (
	"context"
	"net/http"

	"github.com/go-chi/chi/v5"

	"github.com/racefeedd/racefeedd/internal/league/races"
)

func (a *API) gridRoutes(r chi.Router) {
	var grids queue[races.Grid]
	r.Get("/v1/grid", func(w http.ResponseWriter, r *http.Request) {
		race, err := parseRace(r.URL.Query(), a.cfg.Hub.MaxDelay())
		if err != nil {
			fail(w, http.StatusBadRequest, "%v", err)
			return
		}
		ans, err := grids.ask(r.Context(),
			race, func(ctx context.Context) (races.Grid, error) { return a.cfg.Races.Grid(ctx, race) },
			nil, func(grid races.Grid) (*answer, error) { return jsonAnswer(grid) })
		a.readers.send(w, r, ans, err)
	})
}
