package api

import "github.com/go-chi/chi/v5"

// Drivers is the roster, as the operator edits it.
type Drivers interface{}

func (a *API) driverRoutes(chi.Router) {}
