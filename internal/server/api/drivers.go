package api

import (
	"errors"
	"net/http"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/racefeedd/racefeedd/internal/league/roster"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/state"
)

// Drivers is the roster, as the operator edits it.
type Drivers interface {
	Sheet() roster.Sheet
	// Save is that of roster.Watcher.
	Save(version string, rows []roster.SheetRow) (roster.Sheet, error)
}

func (a *API) driverRoutes(r chi.Router) {
	r.Get("/v1/drivers", func(w http.ResponseWriter, _ *http.Request) { respondWithSheet(w, a.cfg.Drivers.Sheet()) })
	r.Get("/v1/drivers/unlisted", a.unlistedDrivers)
	r.With(allowSlowUpload).Put("/v1/drivers", a.saveDrivers)
	r.With(allowSlowUpload).Post("/v1/drivers/paste", readPastedDrivers)
}

func respondWithSheet(w http.ResponseWriter, sheet roster.Sheet) {
	w.Header().Set("ETag", `"`+sheet.Version+`"`)
	respond(w, sheet)
}

func (a *API) unlistedDrivers(w http.ResponseWriter, r *http.Request) {
	racers := a.entrants(r)
	respond(w, map[string]any{"racers": len(racers), "unlisted": a.cfg.Source.Roster().Unlisted(racers)})
}

func (a *API) saveDrivers(w http.ResponseWriter, r *http.Request) {
	body, ok := readBody(w, r, limits.RosterEdit)
	if !ok {
		return
	}
	var edited roster.Sheet
	if state.DecodeStrictly(body, &edited) != nil || edited.Rows == nil {
		fail(w, http.StatusBadRequest, `the body must have the rows as GET /v1/drivers gives them, such as {"rows":[{"cells":{"number":"7","name":"Ada"}}]}`)
		return
	}
	// A proxy that compresses the answer puts W/ before its ETag.
	version := strings.Trim(strings.TrimPrefix(r.Header.Get("If-Match"), "W/"), `"`)
	sheet, err := a.cfg.Drivers.Save(version, edited.Rows)
	switch mistake, inRows := errors.AsType[*roster.RowError](err); {
	case err == nil:
		respondWithSheet(w, sheet)
	case inRows:
		// A text and a number always marshal.
		answer, _ := state.Marshal(mistake)
		send(w, http.StatusBadRequest, answer)
	case !errors.Is(err, roster.ErrChanged):
		fail(w, http.StatusConflict, "%v", err)
	case version == "":
		fail(w, http.StatusPreconditionRequired, "send the ETag of GET /v1/drivers as If-Match, so that nobody's edit is overwritten")
	default:
		fail(w, http.StatusPreconditionFailed, "%v", err)
	}
}

// readPastedDrivers changes nothing.
func readPastedDrivers(w http.ResponseWriter, r *http.Request) {
	body, ok := readBody(w, r, limits.Roster)
	if !ok {
		return
	}
	pasted, err := roster.ReadPasted(body)
	if err != nil {
		fail(w, http.StatusBadRequest, "%v", err)
		return
	}
	respond(w, pasted)
}
