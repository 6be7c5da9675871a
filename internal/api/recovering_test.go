package api

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"go.uber.org/zap"

	"github.com/racefeedd/racefeedd/internal/archive"
	"github.com/racefeedd/racefeedd/internal/hub"
	"github.com/racefeedd/racefeedd/internal/ws"
)

// recoveringOrigin panics if it is asked for anything else.
type recoveringOrigin struct{ Origin }

func (recoveringOrigin) Recovering(context.Context, string) bool { return true }

func TestAFeedThatIsBeingRecoveredAnswers503(t *testing.T) {
	races := archive.Open(archive.Config{Log: zap.NewNop()})
	defer races.Close()
	a := New(Config{
		Archive: races,
		Hub:     hub.New[*ws.Channel](hub.Config{}, nil), Origin: recoveringOrigin{},
		Pages: http.NotFoundHandler(), Metrics: http.NotFoundHandler(), Now: time.Now, Log: zap.NewNop(),
	})
	for _, route := range []string{"results", "laps", "events", "races?feed=f"} {
		w := httptest.NewRecorder()
		a.ServeHTTP(w, httptest.NewRequest(http.MethodGet, "http://localhost/v1/"+route, nil))
		assert.Equal(t, http.StatusServiceUnavailable, w.Code, route)
		assert.Contains(t, w.Body.String(), "is being rebuilt")
		assert.NotEmpty(t, w.Header().Get("Retry-After"))
	}
}
