package api

import "net/http"

// fromOrigin has an edge ask its origin for the answer.
func (a *API) fromOrigin(next http.Handler) http.Handler { return a.notOnEdge(next) }
