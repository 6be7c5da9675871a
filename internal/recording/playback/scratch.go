package playback

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"sort"
	"sync"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/race/feed"
	"github.com/racefeedd/racefeedd/internal/recording/folder"
)

const (
	// blockBytes is the input in one block, and so the most that is inflated in vain to reach an item.
	blockBytes = 256 << 10
	// entryBytes is about what an entry takes besides its data.
	entryBytes = 64
)

// entry is an item before it is parsed.
type entry struct {
	frame.Datagram
	Where  string
	Offset time.Duration
}

// block is a run of entries that is compressed on its own.
type block struct {
	// The block holds the items numbered from first up to, but not including, end.
	first, end int64
	at, size   int64
}

// scratch is a temporary copy of a recording's items that can be entered
// anywhere, which a gzipped file cannot. One goroutine writes it while any
// number read.
type scratch struct {
	mu     sync.Mutex
	file   *os.File
	blocks []block
	// grown is closed and replaced with each new block. It is nil if readers are not to wait for one.
	grown chan struct{}
}

func newScratch() *scratch { return &scratch{grown: make(chan struct{})} }

// fill writes items until there are none left, or until it can write no
// more. The file lasts until ctx ends.
func (s *scratch) fill(ctx context.Context, next func() (*Item, bool), limit int64) error {
	w, err := s.newWriter(ctx, limit)
	for err == nil {
		items := gather(next)
		if len(items) == 0 {
			break
		}
		err = w.write(items)
	}
	return err
}

// gather returns the items for one block.
func gather(next func() (*Item, bool)) (items []*Item) {
	for size := 0; size < blockBytes; {
		item, ok := next()
		if !ok {
			break
		}
		items, size = append(items, item), size+entryBytes+len(item.Data)
	}
	return items
}

// scratchWriter adds blocks to a scratch copy.
type scratchWriter struct {
	scratch *scratch
	file    *os.File
	limit   int64
	packer  *zstd.Encoder
	last    block
	plain   bytes.Buffer
	packed  []byte
}

// newWriter makes the file, which lasts until ctx ends.
func (s *scratch) newWriter(ctx context.Context, limit int64) (*scratchWriter, error) {
	file, err := scratchFile()
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { file.Close() })
	packer, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(blockBytes))
	return &scratchWriter{scratch: s, file: file, limit: limit, packer: packer}, err
}

// write adds one block.
func (w *scratchWriter) write(items []*Item) error {
	entries := make([]entry, len(items))
	for i, item := range items {
		entries[i] = entry{item.Datagram, item.Where, item.Offset}
	}
	w.plain.Reset()
	if err := gob.NewEncoder(&w.plain).Encode(entries); err != nil {
		return err
	}
	w.packed = w.packer.EncodeAll(w.plain.Bytes(), w.packed[:0])
	b := block{first: w.last.end, end: w.last.end + int64(len(entries)), at: w.last.at + w.last.size, size: int64(len(w.packed))}
	if b.at+b.size > w.limit {
		return fmt.Errorf("it has reached the limit of %d bytes", w.limit)
	}
	// The data folder may be on the same disk.
	if err := folder.CheckRoom(os.TempDir()); err != nil {
		return err
	}
	if _, err := w.file.Write(w.packed); err != nil {
		return err
	}
	s := w.scratch
	s.mu.Lock()
	defer s.mu.Unlock()
	w.last, s.file, s.blocks = b, w.file, append(s.blocks, b)
	if s.grown != nil {
		close(s.grown)
		s.grown = make(chan struct{})
	}
	return nil
}

// seal tells readers that no more blocks will come.
func (s *scratch) seal() {
	s.mu.Lock()
	defer s.mu.Unlock()
	close(s.grown)
	s.grown = nil
}

// find returns the block that holds item n. Without one, it returns a channel
// to wait on if more are coming.
func (s *scratch) find(n int64) (b block, file *os.File, grown <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := sort.Search(len(s.blocks), func(i int) bool { return s.blocks[i].end > n }); i < len(s.blocks) {
		return s.blocks[i], s.file, nil
	}
	return block{}, nil, s.grown
}

// send sends a stream the items from n on, and returns the number of the first that it has not sent. At the end of the copy it returns io.EOF.
func (s *scratch) send(ctx context.Context, to *Stream, n int64) (int64, error) {
	unpacker, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
	if err != nil {
		return n, err
	}
	defer unpacker.Close()
	parser := feed.Parser{Spare: &spareFrames}
	for err == nil {
		var entries []entry
		entries, err = s.read(ctx, unpacker, n)
		for _, e := range entries {
			if ctx.Err() != nil {
				return n, ctx.Err()
			}
			item := &Item{parser.Parse(e.Datagram), e.Offset}
			item.Where = e.Where
			to.send(ctx, item)
			n++
		}
	}
	return n, err
}

// read returns the entries from item n to the end of its block, waiting for
// them to be written if need be. Beyond the last block it returns io.EOF.
func (s *scratch) read(ctx context.Context, unpacker *zstd.Decoder, n int64) ([]entry, error) {
	b, file, grown := s.find(n)
	for ; file == nil; b, file, grown = s.find(n) {
		if grown == nil {
			return nil, io.EOF
		}
		select {
		case <-grown:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	packed := make([]byte, b.size)
	_, err := file.ReadAt(packed, b.at)
	var plain []byte
	if err == nil {
		plain, err = unpacker.DecodeAll(packed, nil)
	}
	var entries []entry
	if err == nil {
		err = gob.NewDecoder(bytes.NewReader(plain)).Decode(&entries)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the scratch copy: %w", err)
	}
	return entries[n-b.first:], nil
}
