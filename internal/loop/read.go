package loop

import (
	"cmp"
	"context"
	"io"
	"os"

	"github.com/racefeedd/racefeedd/internal/feed"
	"github.com/racefeedd/racefeedd/internal/tape"
)

// reader applies a feed's input from the first size bytes of a file. Tests
// replace it, to hold a recovery up.
type reader func(ctx context.Context, path string, size int64, name string, apply func(*feed.Input)) error

func readFile(ctx context.Context, path string, size int64, name string, apply func(*feed.Input)) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	stream := tape.ReadAhead(ctx, file, func() (*tape.Tape, error) { return tape.New(io.LimitReader(file, size), nil) })
	for item := range stream.Items {
		if !item.Refused && item.Feed == name {
			apply(&item.Input)
		}
	}
	return cmp.Or(stream.Err, ctx.Err())
}
