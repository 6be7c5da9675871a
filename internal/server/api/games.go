package api

import (
	"errors"
	"net/http"

	"github.com/go-chi/chi/v5"

	"github.com/racefeedd/racefeedd/internal/ingest"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/state"
)

// Games is the games that racefeedd connects to. It is nil in a replay.
type Games interface {
	List() ingest.Listing
	Add(ingest.Settings) (ingest.ListedGame, error)
	Remove(id string) error
}

func (a *API) gameRoutes(r chi.Router) {
	r = r.With(a.needsGames)
	r.Get("/v1/games", func(w http.ResponseWriter, _ *http.Request) { respond(w, a.cfg.Games.List()) })
	r.Post("/v1/games", a.addGame)
	r.Delete("/v1/games/{id}", a.removeGame)
}

func (a *API) needsGames(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if a.cfg.Games == nil {
			fail(w, http.StatusNotFound, "this is a replay, which connects to no game; to add one, start racefeedd without replay")
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (a *API) addGame(w http.ResponseWriter, r *http.Request) {
	body, ok := readBody(w, r, limits.GameSettings)
	if !ok {
		return
	}
	var settings ingest.Settings
	// The decoder's own error may quote part of the password.
	if state.DecodeStrictly(body, &settings) != nil {
		fail(w, http.StatusBadRequest, `send one JSON object with only these fields: "game", "host" and "password" as text, and "port" and "listen" as numbers up to 65535`)
		return
	}
	added, err := a.cfg.Games.Add(settings)
	if err != nil {
		failWith(w, gameRefusal(err))
		return
	}
	// Texts and numbers always marshal.
	answer, _ := state.Marshal(added)
	send(w, http.StatusCreated, answer)
}

func (a *API) removeGame(w http.ResponseWriter, r *http.Request) {
	if err := a.cfg.Games.Remove(chi.URLParam(r, "id")); err != nil {
		failWith(w, gameRefusal(err))
		return
	}
	w.WriteHeader(http.StatusNoContent)
}

func gameRefusal(err error) error {
	switch {
	case errors.As(err, new(ingest.WrongSettings)):
		return refusal{http.StatusBadRequest, err}
	case errors.As(err, new(ingest.Conflict)):
		return refusal{http.StatusConflict, err}
	case errors.Is(err, ingest.ErrNoSuchGame):
		return refusal{http.StatusNotFound, err}
	}
	return err
}
