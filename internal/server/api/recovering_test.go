package api

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"

	"github.com/racefeedd/racefeedd/internal/broadcast/hub"
	"github.com/racefeedd/racefeedd/internal/broadcast/show"
	"github.com/racefeedd/racefeedd/internal/league/archive"
	"github.com/racefeedd/racefeedd/internal/league/races"
	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/internal/ws"
)

// recoveringOrigin panics if it is asked for anything else.
type recoveringOrigin struct {
	Source
	races.Feeds
}

func (recoveringOrigin) Recovering(context.Context, string) bool { return true }

func TestAFeedThatIsBeingRecoveredAnswers503(t *testing.T) {
	stored := archive.Open(archive.Config{Log: zap.NewNop()})
	defer stored.Close()
	place := stored.Begin("f", time.Now())
	stored.Save(archive.Record{Place: place, Open: true, Summary: &state.Summary{Feed: "f", Race: state.Race{Key: place.Key, Run: 1}}})
	_, err := stored.AddRuling(archive.Ruling{Race: place.Key, Feed: "f", Run: 1})
	require.NoError(t, err)
	a := New(Config{
		Races: races.NewFinder(races.Config{Archive: stored, Feeds: recoveringOrigin{}}), Director: show.NewDirector(show.Config{}), Access: Access{Key: "k"},
		Hub: hub.New[*ws.Channel](hub.Config{}, nil), Source: recoveringOrigin{},
		Pages: http.NotFoundHandler(), Metrics: http.NotFoundHandler(), Now: time.Now, Log: zap.NewNop(),
	})
	for _, call := range []string{"GET results", "GET laps", "GET events", "GET races?feed=f", "DELETE rulings/1?key=k"} {
		method, route, _ := strings.Cut(call, " ")
		w := httptest.NewRecorder()
		a.ServeHTTP(w, httptest.NewRequest(method, "http://localhost/v1/"+route, nil))
		assert.Equal(t, http.StatusServiceUnavailable, w.Code, route)
		assert.Contains(t, w.Body.String(), "is being rebuilt")
		assert.NotEmpty(t, w.Header().Get("Retry-After"))
	}
}

func TestARaceOnItsGridIsNotUnknownWhileItsFeedIsRecovered(t *testing.T) {
	stored := archive.Open(archive.Config{Log: zap.NewNop()})
	defer stored.Close()
	place := stored.Begin("f", time.Now())
	stored.Save(archive.Record{Place: place, Open: true, Summary: &state.Summary{Feed: "f", Race: state.Race{Key: place.Key, Run: 1}}})
	_, err := races.NewFinder(races.Config{Archive: stored, Feeds: recoveringOrigin{}}).Results(t.Context(), races.Query{Key: place.Key})
	assert.ErrorContains(t, err, "is being rebuilt")
}
