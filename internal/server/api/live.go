package api

import (
	"encoding/json"
	"net/http"

	"github.com/racefeedd/racefeedd/internal/broadcast/hub"
	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/internal/ws"
)

// query reads a viewer's query, or answers the request with what is wrong with it.
func (a *API) query(w http.ResponseWriter, r *http.Request) (hub.Query, bool) {
	q, err := parseQuery(r.URL.Query(), a.cfg.Hub.MaxDelay())
	if err != nil {
		fail(w, http.StatusBadRequest, "%v", err)
	}
	return q, err == nil
}

// subscription returns the channel that a request asks for and what to call when its viewer has gone, or else answers the request.
type subscription func(http.ResponseWriter, *http.Request) (channel *ws.Channel, leave func(), ok bool)

func (a *API) subscribe(w http.ResponseWriter, r *http.Request) (channel *ws.Channel, leave func(), ok bool) {
	q, ok := a.query(w, r)
	if !ok {
		return nil, nil, false
	}
	channel, leave, err := a.cfg.Hub.Subscribe(q, a.cfg.Now())
	if err != nil {
		fail(w, http.StatusServiceUnavailable, "%v", err)
	}
	return channel, leave, err == nil
}

func (a *API) webSocket(w http.ResponseWriter, r *http.Request) {
	a.orReview(w, r, func(w http.ResponseWriter, r *http.Request, subscribe subscription) {
		if channel, leave, ok := subscribe(w, r); ok {
			a.cfg.Viewers.ServeWebSocket(w, r, channel, leave)
		}
	})
}

func (a *API) stream(w http.ResponseWriter, r *http.Request) {
	a.orReview(w, r, func(w http.ResponseWriter, r *http.Request, subscribe subscription) {
		if r.Method == http.MethodHead {
			w.Header().Set("Content-Type", "text/event-stream")
		} else if channel, leave, ok := subscribe(w, r); ok {
			defer leave()
			a.cfg.Viewers.ServeEvents(w, r, channel)
		}
	})
}

func (a *API) state(w http.ResponseWriter, r *http.Request) {
	if q, ok := a.query(w, r); ok {
		send(w, http.StatusOK, a.cfg.Hub.State(q, a.cfg.Now()))
	}
}

func (a *API) rows(w http.ResponseWriter, r *http.Request) {
	q, ok := a.query(w, r)
	if !ok {
		return
	}
	var m state.Message
	q.View, q.Show = state.Tower, false
	if json.Unmarshal(a.cfg.Hub.State(q, a.cfg.Now()), &m) != nil {
		fail(w, http.StatusBadGateway, "the origin's state cannot be read; run the same racefeedd on the edge")
		return
	}
	respond(w, m.TextRows())
}

func (a *API) feeds(w http.ResponseWriter, _ *http.Request) {
	answer := map[string]any{"feeds": a.cfg.Hub.Feeds(a.cfg.Now())}
	// An edge has no /v1/ingest to list these in.
	if sites, tokens := a.access.refusedSites(), a.access.tokens.list(a.cfg.Now()); a.cfg.Source == nil && len(sites)+len(tokens) > 0 {
		answer["refused_origins"], answer["refused_tokens"] = sites, append([]state.RefusedToken{}, tokens...)
	}
	respond(w, answer)
}

func (a *API) ingest(w http.ResponseWriter, _ *http.Request) {
	status := a.cfg.Source.Ingest()
	status.RefusedOrigins, status.RefusedTokens = a.access.refusedSites(), a.access.tokens.list(a.cfg.Now())
	respond(w, status)
}
