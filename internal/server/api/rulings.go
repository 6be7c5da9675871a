package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/racefeedd/racefeedd/internal/league/archive"
	"github.com/racefeedd/racefeedd/internal/league/races"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/state"
)

// listedRuling is a ruling as /v1/rulings gives it.
type listedRuling struct {
	state.Ruling
	Race   string    `json:"race"`
	Feed   string    `json:"feed"`
	Run    int       `json:"run"`
	TMs    int64     `json:"t_ms"`
	MadeAt time.Time `json:"made_at"`
}

func listed(r archive.Ruling) listedRuling {
	return listedRuling{r.Ruling, r.Race, r.Feed, r.Run, r.Made.TMs, r.Made.At.UTC().Truncate(time.Millisecond)}
}

func standing(race *races.Race) []listedRuling {
	list := []listedRuling{}
	for _, r := range race.Rulings {
		// A recording numbers its races from 1, whatever they are in the archive.
		r.Run = race.Race.Run
		if r.Withdrawn == nil {
			list = append(list, listed(r))
		}
	}
	return list
}

func (a *API) rulings(w http.ResponseWriter, r *http.Request) {
	race, err := parseRace(r.URL.Query(), a.cfg.Hub.MaxDelay())
	if err != nil {
		fail(w, http.StatusBadRequest, "%v", err)
		return
	}
	ans, err := a.rulingsQueue.ask(r.Context(),
		race, partOf(a, race, 0, standing, []listedRuling{}),
		nil, func(list []listedRuling) (*answer, error) { return jsonAnswer(map[string]any{"rulings": list}) })
	a.readers.send(w, r, ans, err)
}

func parseRuling(body []byte) (state.Ruling, error) {
	var sent struct {
		state.Ruling
		// A game's id and a race number may be integers.
		ID     any `json:"id"`
		Number any `json:"number"`
	}
	if err := state.DecodeStrictly(body, &sent); err != nil {
		return sent.Ruling, fmt.Errorf(`%w; send such as {"id":"14","kind":"time","ms":5000,"reason":"Track limits"}, with whole numbers`, err)
	}
	r := sent.Ruling
	if sent.ID != nil {
		r.ID = fmt.Sprint(sent.ID)
	}
	switch sent.Number.(type) {
	case nil:
	case string, json.Number:
		r.Number = fmt.Sprint(sent.Number)
	default:
		return r, errors.New(`number must be a text, such as "14"`)
	}
	for _, text := range []*string{&r.Reason, &r.Name, &r.Team, &r.Class, &r.Number} {
		*text = strings.TrimSpace(*text)
	}
	return r, nil
}

func (a *API) makeRuling(w http.ResponseWriter, r *http.Request) {
	body, ok := readBody(w, r, limits.Inbound)
	if !ok {
		return
	}
	made, err := a.rule(r, body)
	if err != nil {
		failWith(w, err)
		return
	}
	// It has only text, numbers and the present time.
	text, _ := state.Marshal(listed(made))
	send(w, http.StatusCreated, text)
}

func (a *API) rule(r *http.Request, body []byte) (made archive.Ruling, err error) {
	// A mistyped query must not send a ruling to another race.
	query, err := parseStrictly(r)
	for name := range query {
		if !slices.Contains([]string{"race", "feed", "run", "key", "token"}, name) {
			err = fmt.Errorf("the query has %q; it takes race, or feed and run, and the ruling goes in the body", clip(name))
		}
	}
	race, raceErr := parseRace(query, 0)
	ruling, bodyErr := parseRuling(body)
	if err := errors.Join(err, raceErr, bodyErr); err != nil {
		return made, refusal{http.StatusBadRequest, err}
	}
	ctx, cancel := context.WithTimeout(r.Context(), limits.AnswerWait)
	defer cancel()
	made, err = a.cfg.Races.Rule(ctx, race, ruling)
	if err == nil {
		// The race may be the one that the results graphic has on air.
		a.cfg.Director.Refresh(ctx)
	}
	return made, err
}

func (a *API) withdrawRuling(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), limits.AnswerWait)
	defer cancel()
	// What is no number is no ruling's.
	n, _ := strconv.ParseInt(chi.URLParam(r, "n"), 10, 64)
	if err := a.cfg.Races.Withdraw(ctx, n); err != nil {
		failWith(w, err)
		return
	}
	a.cfg.Director.Refresh(ctx)
	w.WriteHeader(http.StatusNoContent)
}
