package loop

import (
	"errors"
	"io"
	"os"
	"time"

	"go.uber.org/zap"

	"github.com/racefeedd/racefeedd/internal/capture"
	"github.com/racefeedd/racefeedd/internal/feed"
	"github.com/racefeedd/racefeedd/internal/ingest/native"
)

// restore rebuilds the feed from its recording, and has the recorder carry on
// in that same file. If it cannot, the feed joins the race as it finds it.
func (r *runner) restore(path string) {
	log := r.feeds.cfg.Log.With(zap.String("feed", r.name), zap.String("file", path))
	log.Info("rebuilding the race from its recording")
	began := time.Now()
	rebuilt := feed.New(r.name)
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
	defer file.Close()
	reader, err := capture.NewReader(file, native.Times, nil)
	if err != nil {
		return err
	}

	// Inflating and parsing take as long as applying, so they get a core of their own.
	const batchSize = 256
	batches, stop := make(chan []feed.Input, 4), make(chan struct{})
	defer close(stop)
	var readErr error
	go func() {
		defer close(batches)
		var parser feed.Parser
		for readErr == nil {
			batch := make([]feed.Input, 0, batchSize)
			if panicked := r.feeds.survive("reading the recording of feed "+r.name, func() {
				for len(batch) < batchSize && readErr == nil {
					if d, err := reader.Next(); err != nil {
						readErr = err
					} else if in := parser.Parse(d); in.Feed == r.name {
						batch = append(batch, in)
					}
				}
			}); panicked != nil {
				readErr = panicked
			}
			select {
			case batches <- batch:
			case <-stop:
				return
			}
		}
	}()
	for batch := range batches {
		if r.stopping.Load() {
			// The file is whole, and what is queued will be added to it.
			return nil
		}
		for i := range batch {
			f.Apply(&batch[i])
		}
	}
	if errors.Is(readErr, io.EOF) {
		return nil
	}
	return readErr
}
