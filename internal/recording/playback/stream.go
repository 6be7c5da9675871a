package playback

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"runtime/debug"
	"sync"

	"github.com/racefeedd/racefeedd/internal/recording/format"
)

// Stream is the Source that reads on one goroutine and parses on another, since
// each takes about as long as applying, and a pipe may keep it waiting.
type Stream struct {
	items *queue[*Item]
}

// ReadAhead starts to read, until ctx ends. It closes the file when it stops.
func ReadAhead(ctx context.Context, file io.Closer, open func() (*Reader, error)) *Stream {
	return newStream(func(s *Stream) error {
		defer file.Close()
		r, err := open()
		if err != nil {
			return err
		}
		return s.sendAll(ctx, r, 0)
	})
}

// Files is the open parts of one recording, in order.
type Files []io.ReadCloser

// OpenFiles opens the parts of a recording.
func OpenFiles(paths ...string) (files Files, err error) {
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			return nil, errors.Join(err, files.Close())
		}
		files = append(files, file)
	}
	return files, nil
}

// Close closes them all.
func (files Files) Close() (err error) {
	for _, file := range files {
		err = errors.Join(err, file.Close())
	}
	return err
}

// Size is what they take on the disk, as far as that is known.
func (files Files) Size() (size int64) {
	for _, file := range files {
		if file, ok := file.(fs.File); ok {
			if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
				size += info.Size()
			}
		}
	}
	return size
}

// Readers returns them as NewReader takes them.
func (files Files) Readers() (readers []io.Reader) {
	for _, file := range files {
		readers = append(readers, file)
	}
	return readers
}

// Part is one file of a recording.
type Part struct {
	Path string
	// From, unless zero, is the gzip member at which to begin, in a file that racefeedd wrote.
	From int64
	// Size, unless zero, is where to stop.
	Size int64
}

// WholeParts returns a part for the whole of each file.
func WholeParts(paths []string) (parts []Part) {
	for _, path := range paths {
		parts = append(parts, Part{Path: path})
	}
	return parts
}

// of returns the part's stretch of its file, as a recording of its own.
func (p Part) of(file *os.File) io.Reader {
	stretch := io.NewSectionReader(file, p.From, cmp.Or(p.Size, math.MaxInt64)-p.From)
	if p.From == 0 {
		return stretch
	}
	header, err := new(format.Writer).Header("")
	if err != nil {
		return unopened{err}
	}
	return io.MultiReader(bytes.NewReader(header), stretch)
}

// ReadParts starts to read a recording's files one after another, until ctx ends. warn may be nil.
func ReadParts(ctx context.Context, warn func(string), parts ...Part) *Stream {
	return newStream(func(s *Stream) error { return s.sendParts(ctx, newReader("", warn), parts, 0) })
}

// sendParts has a reader go on with some parts, and sends all but the first few of their items.
func (s *Stream) sendParts(ctx context.Context, r *Reader, parts []Part, skip int64) error {
	var files []io.Reader
	for _, part := range parts {
		file, err := os.Open(part.Path)
		if err != nil {
			files = append(files, unopened{err})
			continue
		}
		defer file.Close()
		files = append(files, part.of(file))
	}
	if err := r.begin(files); err != nil {
		return err
	}
	return s.sendAll(ctx, r, skip)
}

// unopened stands for a part that could not be opened, so that the others are still read.
type unopened struct{ err error }

func (u unopened) Read([]byte) (int, error) { return 0, u.err }

// newStream runs read, which returns io.EOF once it has sent everything.
func newStream(read func(*Stream) error) *Stream {
	s := &Stream{items: newQueue[*Item]()}
	go func() {
		var err error
		defer func() { s.items.close(err) }()
		defer asError(&err)
		err = read(s)
	}()
	return s
}

// asError turns a panic into an error. It must be deferred.
func asError(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("a bug in racefeedd: %v\n%s", cause, debug.Stack())
	}
}

// Next waits for the next item. If ctx ends first, a later call still gets that item.
func (s *Stream) Next(ctx context.Context) (*Item, error) { return s.items.next(ctx) }

// sendAll parses all but a recording's first few items and sends them, while another goroutine reads.
func (s *Stream) sendAll(ctx context.Context, r *Reader, skip int64) error {
	var reading sync.WaitGroup
	defer reading.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	records := newQueue[record]()
	reading.Go(func() { records.close(readInto(ctx, records, r)) })
	for {
		rec, err := records.next(ctx)
		if err != nil {
			return err
		}
		switch item := r.itemOf(&rec); {
		case item == nil:
		case skip > 0:
			skip--
		default:
			s.send(ctx, item)
		}
	}
}

func readInto(ctx context.Context, records *queue[record], r *Reader) (err error) {
	defer asError(&err)
	for {
		rec, err := r.read(ctx)
		if err != nil {
			return err
		}
		records.put(ctx, rec, entryBytes+len(rec.Data))
	}
}

func (s *Stream) send(ctx context.Context, item *Item) { s.items.put(ctx, item, item.Size()) }
