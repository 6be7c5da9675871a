package api

import "github.com/go-chi/chi/v5"

// Games is the games that racefeedd connects to.
type Games interface{}

func (a *API) gameRoutes(chi.Router) {}
