package api

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	"github.com/go-chi/chi/v5"
	"github.com/tidwall/gjson"
)

// leagueRoutes are those that graphics and the season's page need, and that ticks are too small to carry. An edge passes them on to its origin.
func (a *API) leagueRoutes(r chi.Router) {
	r.Get("/v1/seasons", a.seasons)
	r.Get("/v1/seasons/{name}/standings", a.standings)
	r.Get("/v1/standings", a.standings)
	a.gridRoutes(r)
}

// relayed is an answer on its way from an origin to an edge.
type relayed struct {
	Status                   int
	ContentType, Disposition string
	// Body and Size are as in an answer.
	Body []byte
	Size int
}

// fromOrigin has an edge ask its origin, once for all the viewers who want the same.
func (a *API) fromOrigin(next http.Handler) http.Handler {
	if a.cfg.Source != nil {
		return next
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		query.Del("token")
		query.Del("key")
		route := r.URL.EscapedPath() + "?" + query.Encode()
		ans, err := a.originQueue.ask(r.Context(),
			route, func(ctx context.Context) (*answer, error) { return a.askOrigin(ctx, route) },
			nil, func(ans *answer) (*answer, error) { return ans, nil })
		a.readers.send(w, r, ans, err)
	})
}

func (a *API) askOrigin(ctx context.Context, route string) (*answer, error) {
	var got relayed
	text, err := a.cfg.AskOrigin(ctx, route)
	if err == nil {
		err = json.Unmarshal(text, &got)
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("this is an edge, and its origin did not answer over NATS: %w", err)
	case got.Status >= http.StatusBadRequest && got.Status <= http.StatusServiceUnavailable:
		return nil, refuse(got.Status, "%s", gjson.GetBytes(got.Body, "error").Str)
	}
	return &answer{contentType: got.ContentType, disposition: got.Disposition, body: got.Body, size: got.Size}, nil
}

// AnswerEdge answers what an edge asks of its origin. Only the league's routes can be reached this way.
func (a *API) AnswerEdge(ctx context.Context, route string) []byte {
	w := &recorder{header: http.Header{}, status: http.StatusOK}
	ans, _ := newAnswer("", func(body io.Writer) error {
		w.Writer = body
		r, err := http.NewRequestWithContext(ctx, http.MethodGet, route, nil)
		if err != nil {
			fail(w, http.StatusBadRequest, "%v", err)
		} else {
			a.forEdges.ServeHTTP(w, r)
		}
		return nil
	})
	// It has only text and numbers.
	text, _ := json.Marshal(relayed{w.status, w.header.Get("Content-Type"), w.header.Get("Content-Disposition"), ans.body, ans.size})
	return text
}

// recorder takes a response in place of a connection.
type recorder struct {
	io.Writer
	header http.Header
	status int
}

func (r *recorder) Header() http.Header    { return r.header }
func (r *recorder) WriteHeader(status int) { r.status = status }
