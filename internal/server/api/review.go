package api

import "github.com/go-chi/chi/v5"

// Reviews is the replays that stewards watch.
type Reviews interface{}

func (a *API) reviewRoutes(chi.Router) {}
