package relay

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go"
	"go.uber.org/zap"
)

// answerWithin is how long an edge waits for its origin to answer.
const answerWithin = 5 * time.Second

// Ask has an edge ask the origin whose show it has on air.
func (r *Relay) Ask(ctx context.Context, question string) ([]byte, error) {
	origin := r.showOrigin.Load()
	if origin == nil {
		return nil, errors.New("no origin has been heard from yet")
	}
	ctx, cancel := context.WithTimeout(ctx, answerWithin)
	defer cancel()
	reply, err := r.conn.RequestWithContext(ctx, r.askSubject(*origin), []byte(question))
	if err != nil {
		return nil, err
	}
	return reply.Data, nil
}

// Answer has an origin answer its edges, one question at a time.
func (r *Relay) Answer(ctx context.Context, answer func(ctx context.Context, question string) []byte) error {
	_, err := r.conn.Subscribe(r.askSubject(r.stamper.origin), func(asked *nats.Msg) {
		ctx, cancel := context.WithTimeout(ctx, answerWithin)
		defer cancel()
		if err := asked.Respond(answer(ctx, string(asked.Data))); err != nil {
			r.warn("an edge could not be answered", "", zap.Error(err))
		}
	})
	return err
}

func (r *Relay) askSubject(origin string) string { return r.subject + ".ask." + subjectToken(origin) }
