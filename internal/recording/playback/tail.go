package playback

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/recording/format"
)

// Tail is like Seekable, for a recording that a daemon may still be writing. It makes its scratch
// copy only as far as somebody reads, so it costs nothing while nobody does, and reads no byte twice.
type Tail struct {
	// ctx ends the copy, which outlasts its readers.
	ctx     context.Context
	parts   func() []Part
	scratch *scratch

	// copying admits one goroutine at a time to the rest.
	copying  chan struct{}
	writer   *scratchWriter
	reader   *Reader
	searcher format.Searcher
	// stream is the stretch that is being copied, or nil.
	stream *Stream
	// taken is how far into each file those stretches reach.
	taken map[string]int64
	// uncopied is why the copy can take no more. Readers then go through the files from their start.
	uncopied error
}

// NewTail reads nothing yet. parts returns the recording's files as they are now, and at least one.
func NewTail(ctx context.Context, parts func() []Part, warn func(string)) *Tail {
	t := &Tail{
		ctx: ctx, parts: parts, scratch: new(scratch),
		copying: make(chan struct{}, 1), reader: newReader("", warn), taken: map[string]int64{},
	}
	t.writer, t.uncopied = t.scratch.newWriter(ctx, limits.ScratchBytes)
	return t
}

// Quick reports whether reading can start at item n without going through those before it.
func (t *Tail) Quick(n int64) bool { return t.copied(n - 1) }

func (t *Tail) copied(n int64) bool {
	_, file, _ := t.scratch.find(n)
	return file != nil
}

// Has reports whether item n has been recorded by now. Ask only for one that follows an item that was read.
func (t *Tail) Has(ctx context.Context, n int64) bool {
	// Without the copy it is false, since each look would mean reading the whole recording.
	_, _ = t.copyMore(ctx, n)
	return t.copied(n)
}

// From starts to read at item n, until ctx ends. The stream ends where the recording does when it gets there.
func (t *Tail) From(ctx context.Context, n int64) (*Stream, error) {
	return newStream(func(s *Stream) (err error) {
		for err == nil {
			n, err = t.sendMore(ctx, s, n)
		}
		// A wrapped io.EOF is a scratch copy that was cut short, and not the end.
		if ctx.Err() != nil || err == io.EOF { //nolint:errorlint // See above.
			return err
		}
		return s.sendParts(ctx, newReader("", nil), t.parts(), n)
	}), nil
}

// sendMore sends some items from n on, and returns the number of the next.
func (t *Tail) sendMore(ctx context.Context, s *Stream, n int64) (int64, error) {
	if t.copied(n) {
		next, err := t.scratch.send(ctx, s, n)
		if err == io.EOF { //nolint:errorlint // Only the copy has ended.
			err = nil
		}
		return next, err
	}
	items, err := t.copyMore(ctx, n)
	for _, item := range items {
		s.send(ctx, item)
	}
	return n + int64(len(items)), err
}

// copyMore copies the block that begins with item n, and returns its items. It
// returns none if another reader has just done so, and io.EOF if there is no such item.
func (t *Tail) copyMore(ctx context.Context, n int64) ([]*Item, error) {
	select {
	case t.copying <- struct{}{}:
		defer func() { <-t.copying }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if t.uncopied != nil || t.copied(n) {
		return nil, errors.Join(t.uncopied, ctx.Err())
	}
	var ended error
	items := gather(func() (item *Item, ok bool) {
		item, ended = t.next(ctx)
		return item, ended == nil
	})
	if len(items) == 0 {
		return nil, ended
	}
	t.uncopied = t.writer.write(items)
	return items, ctx.Err()
}

// next returns the first item that has not been copied.
func (t *Tail) next(ctx context.Context) (*Item, error) {
	for {
		if t.stream == nil {
			added := t.added()
			if len(added) == 0 {
				return nil, io.EOF
			}
			t.stream = newStream(func(s *Stream) error { return s.sendParts(t.ctx, t.reader, added, 0) })
		}
		item, err := t.stream.Next(ctx)
		if err == nil || ctx.Err() != nil {
			return item, err
		}
		t.stream = nil
		if !errors.Is(err, io.EOF) {
			t.reader.warnOfPart(err)
		}
	}
}

// added returns the stretches that have been written since it was last called.
func (t *Tail) added() (added []Part) {
	for _, part := range t.parts() {
		part.From = max(part.From, t.taken[part.Path])
		part.Size = t.readableSize(part)
		if part.Size > part.From {
			added, t.taken[part.Path] = append(added, part), part.Size
		}
	}
	return added
}

// readableSize is where the last whole gzip member of one of our files ends, since the next
// may be half written. Another tool's file cannot be entered in the middle, and is only read once.
func (t *Tail) readableSize(part Part) int64 {
	file, err := os.Open(part.Path)
	if err != nil {
		return 0
	}
	defer file.Close()
	size := Files{file}.Size()
	if size <= part.From {
		return 0
	}
	switch _, ours := t.searcher.FeedOf(file); {
	case ours:
		last, _ := t.searcher.Last(file, size)
		return last.Until
	case part.From > 0:
		return 0
	}
	return size
}
