package playback

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/racefeedd/racefeedd/internal/limits"
)

// Seekable is a recording that can be read from any item on, any number of times
// and by several readers at once. Items are numbered from 0.
type Seekable struct {
	// Game is as for NewReader. Set it before any reading.
	Game string

	open         func() (Files, error)
	warn         func(string)
	scratch      *scratch
	scratchBytes int64

	mu sync.Mutex
	// warned is how many of the file's warnings have been passed on.
	warned int
	// whole says that the scratch copy holds all of the file, as it was at copiedSize.
	whole      bool
	copiedSize int64
}

// NewSeekable reads nothing yet. warn is called with each damage to the file once,
// however often it is read.
func NewSeekable(open func() (Files, error), warn func(string)) *Seekable {
	return &Seekable{open: open, warn: warn, scratch: newScratch(), scratchBytes: limits.ScratchBytes}
}

// Load reads the recording through into the scratch copy, and returns the offset of
// its last item. Call it once: readers that start in the middle wait for it.
// If the scratch copy cannot take everything, uncopied is given the reason why, and such readers
// get the rest from the file. The scratch copy lasts until ctx ends.
func (r *Seekable) Load(ctx context.Context, uncopied func(error)) (last time.Duration, err error) {
	seal := sync.OnceFunc(r.scratch.seal)
	defer seal()
	size := r.size()
	stream, err := r.From(ctx, 0)
	if err != nil {
		return 0, err
	}
	var ended error
	next := func() (item *Item, ok bool) {
		item, ended = stream.Next(ctx)
		if ended == nil {
			last = item.Offset
		}
		return item, ended == nil
	}
	if err := r.scratch.fill(ctx, next, r.scratchBytes); err != nil {
		seal()
		if ctx.Err() == nil {
			uncopied(err)
		}
		for ended == nil {
			next()
		}
		return last, ctx.Err()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.whole, r.copiedSize = errors.Is(ended, io.EOF), size
	return last, ctx.Err()
}

// Quick reports whether reading can start at item n without going through those before it.
func (r *Seekable) Quick(n int64) bool {
	_, file, grown := r.scratch.find(n - 1)
	return file != nil || grown != nil
}

// From starts to read at item n, until ctx ends.
func (r *Seekable) From(ctx context.Context, n int64) (*Stream, error) {
	if n > 0 {
		return newStream(func(s *Stream) error { return r.resume(ctx, s, n) }), nil
	}
	t, file, err := r.openReader()
	if err != nil {
		return nil, err
	}
	return ReadAhead(ctx, file, func() (*Reader, error) { return t, nil }), nil
}

// resume sends what the scratch copy has from item n on, and anything more from the file.
func (r *Seekable) resume(ctx context.Context, s *Stream, n int64) error {
	n, err := r.scratch.send(ctx, s, n)
	// A wrapped io.EOF is a scratch copy that was cut short, and not its end.
	if ctx.Err() != nil || (err == io.EOF && r.allCopied()) { //nolint:errorlint // See above.
		return cmp.Or(ctx.Err(), err)
	}
	t, file, err := r.openReader()
	if err != nil {
		return err
	}
	defer file.Close()
	return s.sendAll(ctx, t, n)
}

// allCopied is false for a file that has grown, as one does while it is being recorded.
func (r *Seekable) allCopied() bool {
	size := r.size()
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.whole && size <= r.copiedSize
}

// size is 0 if it is not known.
func (r *Seekable) size() int64 {
	file, err := r.open()
	if err != nil {
		return 0
	}
	defer file.Close()
	return file.Size()
}

func (r *Seekable) openReader() (*Reader, io.Closer, error) {
	file, err := r.open()
	if err != nil {
		return nil, nil, err
	}
	// Every reading meets the same warnings in the same order, so a count tells which are new.
	met := 0
	t, err := NewReader(r.Game, func(text string) {
		r.mu.Lock()
		defer r.mu.Unlock()
		met++
		if met > r.warned {
			r.warned = met
			r.warn(text)
		}
	}, file.Readers()...)
	if err != nil {
		file.Close()
		return nil, nil, err
	}
	return t, file, nil
}
