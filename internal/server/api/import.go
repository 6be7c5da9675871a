package api

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-chi/chi/v5"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/league/imports"
	"github.com/racefeedd/racefeedd/internal/league/table"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/state"
)

func (a *API) importRoutes(operator chi.Router) { operator.Post("/v1/races", a.importRace) }

// importAnswer is what was understood of an import. The race of a preview has no key.
type importAnswer struct {
	Race     state.ListedRace `json:"race"`
	Results  []state.Result   `json:"results"`
	Warnings []string         `json:"warnings,omitempty"`
}

func (a *API) importRace(w http.ResponseWriter, r *http.Request) {
	details, preview, err := parseImportQuery(r)
	if err != nil {
		fail(w, http.StatusBadRequest, "%v", err)
		return
	}
	body, ok := readBody(w, r, limits.Import)
	if !ok {
		return
	}
	read, err := imports.Read(body, details, a.cfg.Source.Roster().Apply)
	if err != nil {
		fail(w, http.StatusBadRequest, "%v", err)
		return
	}
	race, status := read.Summary, http.StatusOK
	if !preview {
		status = http.StatusCreated
		race, err = a.cfg.Races.Import(*race)
	}
	if err != nil {
		failWith(w, err)
		return
	}
	// It has only text, whole numbers and a date that has been checked.
	text, _ := state.Marshal(importAnswer{state.ListedRace{Race: race.Race, Feed: race.Feed}, race.Results().Results, read.Warnings})
	send(w, status, text)
}

func parseImportQuery(r *http.Request) (d imports.Details, preview bool, err error) {
	query, err := parseStrictly(r)
	if err != nil {
		return d, false, err
	}
	for _, name := range slices.Sorted(maps.Keys(query)) {
		// A mistyped preview must not store a race.
		if !slices.Contains([]string{"name", "kind", "track", "started_at", "preview", "key", "token"}, name) {
			return d, false, fmt.Errorf("the query has %q; it takes name, kind, track, started_at and preview, and the result goes in the body", clip(name))
		}
		if text := query.Get(name); (name == "name" || name == "track") && (len(text) > limits.Text || !utf8.ValidString(text)) {
			return d, false, fmt.Errorf("%s must be UTF-8 within the limit of %d bytes", name, limits.Text)
		}
	}
	d = imports.Details{
		Name: table.Clean(query.Get("name")), Track: table.Clean(query.Get("track")), Kind: frame.Kind(strings.ToLower(query.Get("kind"))), Zone: time.Local,
	}
	if d.Kind != "" && !slices.Contains(imports.Kinds, d.Kind) {
		return d, false, fmt.Errorf("kind is %q; use race, qualifying, practice or time_attack", clip(query.Get("kind")))
	}
	if text := query.Get("started_at"); text != "" {
		d.Started, err = imports.ParseDate(text, d.Zone)
		if err != nil {
			return d, false, fmt.Errorf("started_at is %q; %w", clip(text), err)
		}
	}
	if query.Has("preview") {
		preview, err = strconv.ParseBool(cmp.Or(query.Get("preview"), "true"))
		if err != nil {
			return d, false, fmt.Errorf("preview is %q; use true or false", clip(query.Get("preview")))
		}
	}
	return d, preview, nil
}
