package api

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"strconv"

	"github.com/go-chi/chi/v5"
	"go.uber.org/zap"

	"github.com/racefeedd/racefeedd/internal/broadcast/hub"
	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/league/races"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/race/track"
	"github.com/racefeedd/racefeedd/internal/run/replay"
	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/internal/ws"
)

// Reviews is the replays that stewards watch.
type Reviews interface {
	// Open seeks to a time on a race's clock, or without one to its start, unless ctx ends first.
	Open(ctx context.Context, race races.Query, fromMs frame.Opt[int64]) (Review, error)
	// Track returns the track of a recorded race.
	Track(context.Context, races.Query) (track.Report, error)
}

// Review hands over a race's ticks until ctx ends, and then frees its place. It must be called, and only once.
type Review func(ctx context.Context, publish func(*state.Message))

func (a *API) reviewRoutes(r chi.Router) {
	r.With(a.notInReplay).Get("/v1/review/track", a.reviewTrack)
}

// orReview serves a stream of a feed, or of a review if the request asks for one.
func (a *API) orReview(w http.ResponseWriter, r *http.Request, serve func(http.ResponseWriter, *http.Request, subscription)) {
	if query := r.URL.Query(); !query.Has("race") && !query.Has("from") {
		serve(w, r, a.subscribe)
		return
	}
	if a.cfg.Source == nil {
		fail(w, http.StatusNotFound, "this is an edge, which has no recordings to review; ask the racefeedd that the game sends to")
		return
	}
	review := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { serve(w, r, a.openReview) })
	a.access.checkOperator(a.notInReplay(review)).ServeHTTP(w, r)
}

func (a *API) notInReplay(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if a.cfg.Reviews == nil {
			fail(w, http.StatusNotFound, "this is a replay, which has no reviews; move the replay itself with POST /v1/replay")
			return
		}
		next.ServeHTTP(w, r)
	})
}

// reviewQuery is what the viewer of a review asks for.
type reviewQuery struct {
	race   races.Query
	fromMs frame.Opt[int64]
	view   state.View
	hz     float64
}

func parseReview(values url.Values) (q reviewQuery, err error) {
	if !values.Has("race") {
		return q, errors.New("a review needs race, with a key from /v1/races")
	}
	if delay, err := ParseDuration(values.Get("delay")); values.Get("delay") != "" && (err != nil || delay > 0) {
		return q, errors.New("a review has no delay; leave it out, and use from")
	}
	q.race, err = parseRace(values, 0)
	if err != nil {
		return q, err
	}
	if text := values.Get("from"); values.Has("from") {
		ms, err := strconv.ParseFloat(text, 64)
		if inRange := math.Abs(ms) <= float64(limits.Clock.Milliseconds()); err != nil || !inRange {
			return q, fmt.Errorf("from is %q; use milliseconds on the race clock, as in an event's t_ms", clip(text))
		}
		q.fromMs = frame.Some(int64(math.Round(ms)))
	}
	values.Del("race")
	viewer, err := parseQuery(values, 0)
	q.view, q.hz = viewer.View, viewer.Hz
	return q, err
}

// openReview is a subscription to a channel of the viewer's own. It answers only once the seek is over, so that any refusal has a status.
func (a *API) openReview(w http.ResponseWriter, r *http.Request) (channel *ws.Channel, leave func(), ok bool) {
	q, err := parseReview(r.URL.Query())
	if err != nil {
		fail(w, http.StatusBadRequest, "%v", err)
		return nil, nil, false
	}
	review, err := a.cfg.Reviews.Open(r.Context(), q.race, q.fromMs)
	if err != nil {
		failReview(w, err)
		return nil, nil, false
	}
	channel = a.cfg.Viewers.NewChannel()
	// A WebSocket outlasts its request.
	ctx, leave := context.WithCancel(context.Background())
	// As in the hub, credit builds up by hz at each tick, and a message costs the full rate.
	credit := hub.FullRate - q.hz
	go review(ctx, func(m *state.Message) {
		credit += q.hz
		if credit < hub.FullRate-1e-9 {
			return
		}
		credit -= hub.FullRate
		text, err := m.Encode(q.view)
		if err != nil {
			a.cfg.Log.Error("a state of a review could not be encoded", zap.Error(err))
			return
		}
		channel.Publish(text)
	})
	return channel, leave, true
}

func (a *API) reviewTrack(w http.ResponseWriter, r *http.Request) {
	q, err := parseReview(r.URL.Query())
	if err != nil {
		fail(w, http.StatusBadRequest, "%v", err)
		return
	}
	report, err := a.cfg.Reviews.Track(r.Context(), q.race)
	if err != nil {
		failReview(w, err)
		return
	}
	respond(w, report)
}

func failReview(w http.ResponseWriter, err error) {
	switch {
	case errors.As(err, new(replay.Unrecorded)):
		fail(w, http.StatusNotFound, "%v", err)
	case errors.As(err, new(replay.Beyond)):
		fail(w, http.StatusBadRequest, "%v", err)
	default:
		failWith(w, err)
	}
}
