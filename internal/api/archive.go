package api

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/racefeedd/racefeedd/internal/state"
)

// visit calls look with the archive of the feed that a request means. A feed
// that was not named and has yet to begin is no error: it is just empty.
func (a *API) visit(w http.ResponseWriter, r *http.Request, look func(Archive)) bool {
	named := r.URL.Query().Get("feed")
	name := a.cfg.Hub.Resolve(named, a.cfg.Now())
	if a.cfg.Origin.Recovering(r.Context(), name) {
		w.Header().Set("Retry-After", "2")
		fail(w, http.StatusServiceUnavailable, "feed %q is being rebuilt from its recording after a restart; ask again in a moment", name)
		return false
	}
	if !a.cfg.Origin.Visit(r.Context(), name, look) && named != "" {
		fail(w, http.StatusNotFound, "there is no feed %q; /v1/feeds lists them", named)
		return false
	}
	return true
}

func (a *API) events(w http.ResponseWriter, r *http.Request) {
	after, err := count(r.URL.Query(), "after")
	if err != nil {
		fail(w, http.StatusBadRequest, "%v", err)
		return
	}
	events := []state.Event{}
	if a.visit(w, r, func(feed Archive) { events = feed.Events() }) {
		respond(w, map[string]any{"events": slices.DeleteFunc(events, func(e state.Event) bool { return e.N <= after })})
	}
}

func (a *API) laps(w http.ResponseWriter, r *http.Request) {
	laps := state.NoLaps()
	if a.visit(w, r, func(feed Archive) { laps = feed.Laps() }) {
		respond(w, laps)
	}
}

func (a *API) races(w http.ResponseWriter, r *http.Request) {
	races := []state.Race{}
	if a.visit(w, r, func(feed Archive) { races = feed.Races() }) {
		respond(w, map[string]any{"races": races})
	}
}

func (a *API) results(w http.ResponseWriter, r *http.Request) {
	run, err := count(r.URL.Query(), "run")
	format := strings.ToLower(r.URL.Query().Get("format"))
	if err == nil && !slices.Contains([]string{"", "json", "csv", "table"}, format) {
		err = fmt.Errorf("format is %q; use json, csv or table", format)
	}
	if err != nil {
		fail(w, http.StatusBadRequest, "%v", err)
		return
	}
	var results *state.Results
	if !a.visit(w, r, func(feed Archive) { results = feed.Results(int(run)) }) {
		return
	}
	// A client that has gone needs no telling that the write failed.
	switch {
	case results == nil && run == 0:
		fail(w, http.StatusNotFound, "there has been no race yet; /v1/ingest shows whether the game is being heard")
	case results == nil:
		fail(w, http.StatusNotFound, "run %d is not kept; /v1/races lists those that are", run)
	case format == "csv":
		w.Header().Set("Content-Type", "text/csv; charset=utf-8")
		w.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="results-run-%d.csv"`, results.Race.Run))
		_ = results.WriteCSV(w)
	case format == "table":
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		_ = results.WriteTable(w)
	default:
		respond(w, results)
	}
}
