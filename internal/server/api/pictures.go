package api

import "github.com/go-chi/chi/v5"

// Pictures is the pictures and fonts that the operator uploads.
type Pictures interface{}

func (a *API) pictureRoutes(chi.Router) {}
