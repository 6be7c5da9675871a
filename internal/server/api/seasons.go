package api

import (
	"cmp"
	"context"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/racefeedd/racefeedd/internal/league/archive"
	"github.com/racefeedd/racefeedd/internal/league/races"
	"github.com/racefeedd/racefeedd/internal/league/season"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/state"
)

// listedSeason is a season as /v1/seasons gives it.
type listedSeason struct {
	Name   string   `json:"name"`
	Title  string   `json:"title,omitempty"`
	Rounds int      `json:"rounds"`
	Races  []string `json:"races"`
}

func seasonName(r *http.Request) string {
	// chi leaves a path escaped if it was written in any but the usual way.
	name, _ := url.PathUnescape(chi.URLParam(r, "name"))
	return cmp.Or(name, chi.URLParam(r, "name"))
}

func (a *API) seasons(w http.ResponseWriter, r *http.Request) {
	delay, err := parseDelay(r.URL.Query(), a.cfg.Hub.MaxDelay())
	if err != nil {
		fail(w, http.StatusBadRequest, "%v", err)
		return
	}
	list := []listedSeason{}
	for _, s := range a.cfg.Races.Seasons(delay) {
		list = append(list, listedSeason{s.Name, s.Document.Title, len(s.Document.Rounds), s.Document.Races()})
	}
	respond(w, map[string]any{"seasons": list})
}

func (a *API) season(w http.ResponseWriter, r *http.Request) {
	s, err := a.cfg.Races.Season(seasonName(r))
	if err != nil {
		failWith(w, err)
		return
	}
	sendSeason(w, http.StatusOK, s)
}

func sendSeason(w http.ResponseWriter, status int, s archive.Season) {
	// It was read from JSON.
	body, _ := state.Marshal(s.Document)
	w.Header().Set("ETag", strconv.Quote(s.Version()))
	w.Header().Set("Access-Control-Expose-Headers", "ETag")
	send(w, status, body)
}

// checkVersion refuses a change from an editor who has not seen the season as it is.
func checkVersion(r *http.Request, present archive.Season) error {
	// A proxy that compresses an answer makes its tag a weak one, so only the version is looked for.
	switch seen := r.Header.Get("If-Match"); {
	case present.Document != nil && r.Header.Get("If-None-Match") == "*":
		return refuse(http.StatusPreconditionFailed, "there is a season named %q already; open that one, or choose another name", present.Name)
	case seen != "" && present.Document == nil:
		return refuse(http.StatusPreconditionFailed, "the season has been deleted since you read it")
	case seen != "" && seen != "*" && !strings.Contains(seen, present.Version()):
		return refuse(http.StatusPreconditionFailed, "someone has changed the season since you read it; read it again, and make your change to that")
	}
	return nil
}

func (a *API) putSeason(w http.ResponseWriter, r *http.Request) {
	body, ok := readBody(w, r, limits.SeasonBytes)
	if !ok {
		return
	}
	doc, err := season.Parse(body)
	if err := cmp.Or(season.CheckName(seasonName(r)), err); err != nil {
		fail(w, http.StatusBadRequest, "%v", err)
		return
	}
	status := http.StatusOK
	stored, err := a.cfg.Races.ChangeSeason(seasonName(r), doc, func(present archive.Season) error {
		if present.Document == nil {
			status = http.StatusCreated
		}
		return checkVersion(r, present)
	})
	if err != nil {
		failWith(w, err)
		return
	}
	a.cfg.Director.Refresh(r.Context())
	sendSeason(w, status, stored)
}

func (a *API) deleteSeason(w http.ResponseWriter, r *http.Request) {
	_, err := a.cfg.Races.ChangeSeason(seasonName(r), nil, func(present archive.Season) error {
		if present.Document == nil {
			return refusal{http.StatusNotFound, archive.ErrNoSeason}
		}
		return checkVersion(r, present)
	})
	if err != nil {
		failWith(w, err)
		return
	}
	a.cfg.Director.Refresh(r.Context())
	w.WriteHeader(http.StatusNoContent)
}

func (a *API) parseStandingsQuery(r *http.Request) (q races.StandingsQuery, format string, err error) {
	query := r.URL.Query()
	q.Season, q.Race, q.Class = cmp.Or(seasonName(r), query.Get("season")), query.Get("race"), query.Get("class")
	after, afterErr := count(query, "after")
	q.After, q.Limited = int(min(after, limits.SeasonRounds+1)), query.Get("after") != ""
	q.Live, err = strconv.ParseBool(cmp.Or(query.Get("live"), "false"))
	of, format := cmp.Or(strings.ToLower(query.Get("of")), "drivers"), cmp.Or(strings.ToLower(query.Get("format")), "json")
	switch {
	case err != nil:
		return q, format, fmt.Errorf("live is %q; use true or false", clip(query.Get("live")))
	case of != "drivers" && of != "teams":
		return q, format, fmt.Errorf("of is %q; use drivers or teams", clip(of))
	case format != "json" && format != "csv":
		return q, format, fmt.Errorf("format is %q; use json or csv", clip(format))
	}
	q.Teams = of == "teams"
	q.Delay, err = parseDelay(query, a.cfg.Hub.MaxDelay())
	return q, format, cmp.Or(afterErr, err)
}

func (a *API) standings(w http.ResponseWriter, r *http.Request) {
	q, format, err := a.parseStandingsQuery(r)
	if err != nil {
		fail(w, http.StatusBadRequest, "%v", err)
		return
	}
	ans, err := a.standingsQueue.ask(r.Context(),
		q, func(ctx context.Context) (*season.Standings, error) { return a.cfg.Races.Standings(ctx, q) },
		format, func(s *season.Standings) (*answer, error) {
			if format == "json" {
				return jsonAnswer(s)
			}
			ans, err := newAnswer("text/csv; charset=utf-8", s.WriteCSV)
			ans.disposition = mime.FormatMediaType("attachment", map[string]string{"filename": fmt.Sprintf("%s_%s_after-round-%d.csv", s.Season, s.Of, s.After)})
			return ans, err
		})
	a.readers.send(w, r, ans, err)
}
