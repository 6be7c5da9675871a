package loop

import (
	"context"
	"os"
	"time"

	"go.uber.org/zap"

	"github.com/racefeedd/racefeedd/internal/feed"
	"github.com/racefeedd/racefeedd/internal/tape"
)

// restore rebuilds the feed from its recording, and has the recorder carry on
// in that same file. If it cannot, the feed joins the race as it finds it.
func (r *runner) restore(path string) {
	log := r.feeds.cfg.Log.With(zap.String("feed", r.name), zap.String("file", path))
	log.Info("rebuilding the race from its recording")
	began := time.Now()
	rebuilt := feed.New(r.name, r.feeds.cfg.Rename)
	var err error
	if panicked := r.feeds.survive("rebuilding feed "+r.name, func() { err = r.readInto(rebuilt, path) }); panicked != nil {
		err = panicked
	}
	if err != nil {
		log.Warn("the race was not rebuilt; it goes on in a new recording", zap.Error(err))
		return
	}
	rebuilt.Record(r.recorder)
	r.feed = rebuilt
	log.Info("the race is rebuilt", zap.Duration("took", time.Since(began).Round(time.Millisecond)))
}

func (r *runner) readInto(f *feed.Feed, path string) error {
	if err := r.recorder.Resume(path); err != nil {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	stream := tape.ReadAhead(ctx, file, func() (*tape.Tape, error) { return tape.New(file, nil) })
	for item := range stream.Items {
		if r.stopping.Load() {
			// The file is whole, and what is queued will be added to it.
			return nil
		}
		if !item.Refused && item.Feed == r.name {
			f.Apply(&item.Input)
		}
	}
	return stream.Err
}
