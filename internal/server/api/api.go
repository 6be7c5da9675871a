// Package api is the HTTP side: routes, queries and who may ask.
// docs/http.md describes the routes.
package api

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"go.uber.org/zap"

	"github.com/racefeedd/racefeedd/internal/broadcast/hub"
	"github.com/racefeedd/racefeedd/internal/broadcast/manifest"
	"github.com/racefeedd/racefeedd/internal/broadcast/outlines"
	"github.com/racefeedd/racefeedd/internal/broadcast/show"
	"github.com/racefeedd/racefeedd/internal/league/races"
	"github.com/racefeedd/racefeedd/internal/league/roster"
	"github.com/racefeedd/racefeedd/internal/league/season"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/internal/ws"
)

// DefaultPort is the port of --http.
const DefaultPort = 8777

// Source is the part of a daemon that receives a game or plays a recording.
type Source interface {
	// Entrants returns the racers of a feed's present race, as the game names them.
	Entrants(ctx context.Context, feed string) []state.Identity
	Ingest() state.Ingest
	// Roster is nil if there is none.
	Roster() *roster.Roster
}

// Replayer is a replay that can be steered.
type Replayer interface {
	Status() state.Replay
	Landmarks() state.Landmarks
	// Seeking reports whether a seek is under way, and how far into the recording it has played.
	Seeking() (reached time.Duration, underWay bool)
	// Control fails with context.DeadlineExceeded if it ran out of time, and is worth repeating.
	Control(context.Context, state.ReplayControl) error
}

// Config is what the routes serve.
type Config struct {
	Hub     *hub.Hub[*ws.Channel]
	Viewers *ws.Server
	Tracks  *outlines.Recent
	// Source, Races and Director are nil on an edge, and Replayer unless this is a replay.
	Source   Source
	Races    *races.Finder
	Director *show.Director
	Replayer Replayer
	// AskOrigin is an edge's. It returns what AnswerEdge makes of a route on the origin.
	AskOrigin func(ctx context.Context, route string) ([]byte, error)
	// Pages serves whatever is not a route of the API.
	Pages http.Handler
	// CheckFile says why a page could not load one of the user's files, such as a logo. It is nil if it could.
	CheckFile func(name string) error
	// Graphics returns the graphics that there are now.
	Graphics func() manifest.Catalogue
	// These are the parts of the league's desk. Each is nil on an edge.
	Games    Games
	Drivers  Drivers
	Pictures Pictures
	Reviews  Reviews

	Metrics http.Handler
	Access  Access
	Version string
	Now     func() time.Time
	Log     *zap.Logger
}

// API is the daemon's HTTP handler.
type API struct {
	http.Handler
	cfg    Config
	access *checker
	// Each route has its own queue, so that a crowd at one does not hold up another.
	resultsQueue   queue[*state.Results]
	lapsQueue      queue[*state.Laps]
	eventsQueue    queue[[]state.Event]
	racesQueue     queue[races.List]
	rulingsQueue   queue[[]listedRuling]
	standingsQueue queue[*season.Standings]
	originQueue    queue[*answer]
	// forEdges has the routes that an edge may ask its origin for.
	forEdges chi.Router
	readers  readers
	failures failures
}

// New builds the routes.
func New(cfg Config) *API {
	a := &API{cfg: cfg, access: &checker{Access: cfg.Access, log: cfg.Log, now: cfg.Now}, forEdges: chi.NewRouter()}
	r := chi.NewRouter()
	r.Use(a.access.checkHost, middleware.GetHead)
	r.NotFound(withDeadline(cfg.Pages).ServeHTTP)
	r.MethodNotAllowed(a.wrongMethod)

	r.Group(func(r chi.Router) {
		r.Use(withDeadline, openToAll)
		r.Get("/healthz", a.health)
		r.Get("/v1/schema/frame.json", schema(state.FrameSchema))
		r.Get("/v1/schema/state.json", schema(state.StateSchema))
		r.Get("/v1/*", func(w http.ResponseWriter, r *http.Request) {
			fail(w, http.StatusNotFound, "there is no %s; try /v1/state, /v1/results or /v1/ingest", r.URL.Path)
		})
	})
	r.Group(func(r chi.Router) {
		r.Use(a.access.checkViewer)
		r.Get("/ws", a.webSocket)
		r.Get("/v1/stream", a.stream)
		r.Group(func(r chi.Router) {
			r.Use(withDeadline)
			r.Get("/v1/state", a.state)
			r.Get("/v1/rows", a.rows)
			r.Get("/v1/show", a.show)
			r.Post("/v1/failures/{graphic}", a.reportFailure)
			r.Get("/v1/feeds", a.feeds)
			r.Get("/v1/track", a.track)
			r.Method(http.MethodGet, "/metrics", cfg.Metrics)
			r.Group(func(r chi.Router) {
				r.Use(a.notOnEdge)
				r.Get("/v1/events", a.events)
				r.Get("/v1/laps", a.laps)
				r.Get("/v1/races", a.races)
				r.Get("/v1/results", a.results)
				r.Get("/v1/rulings", a.rulings)
				r.Get("/v1/seasons/{name}", a.season)
				r.Get("/v1/ingest", a.ingest)
				r.With(a.replayOnly).Get("/v1/replay", a.replayStatus)
			})
		})
	})
	r.Group(func(r chi.Router) {
		r.Use(withDeadline, a.notOnEdge, a.access.checkOperator)
		r.Patch("/v1/show", a.patchShow)
		r.Post("/v1/show/{graphic}/{action}", a.switchGraphic)
		r.Post("/v1/rulings", a.makeRuling)
		r.Delete("/v1/rulings/{n}", a.withdrawRuling)
		r.With(a.replayOnly).Post("/v1/replay", a.replayControl)
		r.Get("/v1/control", a.control)
	})
	operator := r.With(withDeadline, a.notOnEdge, a.access.checkOperator)
	a.gameRoutes(operator)
	a.driverRoutes(operator)
	a.pictureRoutes(operator)
	a.importRoutes(operator)
	a.pointsRoutes(operator)
	a.reviewRoutes(operator)
	operator.Put("/v1/seasons/{name}", a.putSeason)
	operator.Delete("/v1/seasons/{name}", a.deleteSeason)
	a.leagueRoutes(r.With(a.access.checkViewer, withDeadline, a.fromOrigin))
	a.leagueRoutes(a.forEdges)
	// A browser's address bar sends GET, and so does a button that was left as it came.
	r.Get("/v1/show/{graphic}/{action}", a.wrongMethod)
	a.Handler = r
	return a
}

func (a *API) wrongMethod(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodOptions {
		a.access.preflight(w, r)
		return
	}
	use := "POST /v1/show/GRAPHIC/on, off, toggle or auto"
	if !strings.HasPrefix(r.URL.Path, "/v1/show/") {
		routes := chi.RouteContext(r.Context()).Routes
		allowed := slices.DeleteFunc([]string{"GET", "POST", "PUT", "PATCH", "DELETE"}, func(method string) bool {
			pattern := routes.Find(chi.NewRouteContext(), method, r.URL.Path)
			return pattern == "" || pattern == "/v1/*"
		})
		use = cmp.Or(strings.Join(allowed, " or "), "GET")
	}
	fail(w, http.StatusMethodNotAllowed, "%s is not allowed here; use %s", r.Method, use)
}

// Refusals counts the requests that were turned away, by reason.
func (a *API) Refusals() map[string]uint64 { return a.access.counts() }

// withDeadline keeps a client that stops reading or writing from holding a
// request open. Streams have their own rule for that.
func withDeadline(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// A writer that cannot have deadlines, as in a test, needs none.
		control := http.NewResponseController(w)
		_ = control.SetWriteDeadline(time.Now().Add(limits.IdleTimeout))
		if r.ContentLength != 0 {
			_ = control.SetReadDeadline(time.Now().Add(limits.HeaderTimeout))
		}
		next.ServeHTTP(w, r)
	})
}

func openToAll(next http.Handler) http.Handler {
	return middleware.SetHeader("Access-Control-Allow-Origin", "*")(next)
}

func (a *API) notOnEdge(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if a.cfg.Source == nil {
			fail(w, http.StatusNotFound, "this is an edge, and only the origin has %s; ask the racefeedd that the game sends to", r.URL.Path)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (a *API) health(w http.ResponseWriter, _ *http.Request) {
	role := "origin"
	if a.cfg.Source == nil {
		role = "edge"
	} else if a.cfg.Replayer != nil {
		role = "replay"
	}
	respond(w, map[string]string{"status": "ok", "role": role, "version": a.cfg.Version})
}

func schema(text []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/schema+json")
		_, _ = w.Write(text)
	}
}

func respond(w http.ResponseWriter, v any) {
	body, err := state.Marshal(v)
	if err != nil {
		fail(w, http.StatusInternalServerError, "the answer could not be written: %v", err)
		return
	}
	send(w, http.StatusOK, body)
}

func fail(w http.ResponseWriter, status int, format string, args ...any) {
	// A text always marshals.
	body, _ := state.Marshal(map[string]string{"error": fmt.Sprintf(format, args...)})
	send(w, status, body)
}

// send ends the body with a newline, for the sake of curl in a terminal.
func send(w http.ResponseWriter, status int, body []byte) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	// A client that has gone needs no telling.
	_, _ = w.Write(body)
	_, _ = w.Write([]byte("\n"))
}
