// Package web serves the pages.
package web

import "net/http"

// New returns the handler of the pages. userDir, if not empty, holds the user's own.
func New(userDir string) (http.Handler, error) { return http.NotFoundHandler(), nil }
