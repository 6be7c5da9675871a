package capture

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/limits"
)

const (
	// flushEvery keeps what a kill loses under a second, with half of it left for the write.
	flushEvery = 500 * time.Millisecond
	// reportEvery spaces the reports of trouble that goes on.
	reportEvery = 30 * time.Second
	// entryBytes is charged for each queued datagram, so that empty ones count.
	entryBytes = 128
)

// Recorder writes one feed's datagrams to a gzipped pcap per race. Begin,
// Append and Stats never wait for the disk.
type Recorder struct {
	dir, feed string
	report    func(error)
	open      opener
	stop      chan struct{}
	running   sync.WaitGroup
	close     func() error

	mu      sync.Mutex
	queue   []entry // a datagram stays until it is on the disk
	queued  int     // bytes
	begun   bool
	pending *raceStart // begun, and without a datagram so far
	closed  bool
	stats   RecorderStats
	dropErr error // why the latest datagram was dropped

	fileMu     sync.Mutex // taken before mu; guards the fields below
	file       *raceFile
	target     *raceStart // the race that file holds, or will once it can be created
	lastNameAt time.Time  // the time in the latest file's name
	member     memberWriter
}

// RecorderStats is a recorder's present state.
type RecorderStats struct {
	// File is the path of the race's recording, once there is one.
	File string
	// Bytes is the size of that file.
	Bytes int64
	// Dropped counts the datagrams that will never be written.
	Dropped uint64
	// Err is why the latest write failed, and nil once one succeeds.
	Err error
}

type raceStart struct {
	at    time.Time
	label string
}

type entry struct {
	frame.Datagram
	opens *raceStart // set on a race's first datagram
}

func (e entry) cost() int { return len(e.Data) + entryBytes }

// NewRecorder starts a recorder, which must be closed. report is told of write
// errors and drops, at most every 30 s, on a goroutine of the recorder's.
func NewRecorder(dir, feed string, report func(error)) *Recorder {
	return newRecorder(dir, feed, report, openLocked)
}

func newRecorder(dir, feed string, report func(error), open opener) *Recorder {
	r := &Recorder{dir: dir, feed: feed, report: report, open: open, stop: make(chan struct{})}
	r.close = sync.OnceValue(r.shutDown)
	r.running.Go(func() { r.everyFlush(r.flush) })
	if report != nil {
		// On its own goroutine, so that a disk that hangs is reported too.
		r.running.Go(func() { r.everyFlush(r.troubleReporter()) })
	}
	return r
}

// Begin makes the datagrams from here on a new race, in a file named after at,
// the feed and label. A race without datagrams leaves no file.
func (r *Recorder) Begin(at time.Time, label string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.begun, r.pending = true, &raceStart{at, label}
}

// Resume carries on in the recording at path, in place of the first Begin. It
// cuts off what a crash left unfinished, which takes one read of the whole
// file. After an error the file is unchanged, and the caller should Begin.
func (r *Recorder) Resume(path string) error {
	r.fileMu.Lock()
	defer r.fileMu.Unlock()
	if r.inUse() {
		return errors.New("a recording can only be resumed before anything else is recorded")
	}
	f, err := resumeFile(r.open, path, r.feed, &r.member)
	if err != nil {
		return fmt.Errorf("cannot carry on in %s: %w", path, err)
	}
	r.file = f
	r.mu.Lock()
	defer r.mu.Unlock()
	r.begun, r.stats.File, r.stats.Bytes = true, f.path, f.size
	return nil
}

func (r *Recorder) inUse() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.begun || r.closed
}

// Append queues a datagram, or drops it if the queue is full or it is larger
// than UDP allows.
func (r *Recorder) Append(d frame.Datagram) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.begun {
		r.begun, r.pending = true, &raceStart{at: d.At}
	}
	e := entry{d, r.pending}
	switch {
	case r.closed:
		r.stats.Dropped++
	case len(d.Data) > maxPayload(d.From):
		r.stats.Dropped++
		r.dropErr = errOversized
	case r.queued+e.cost() > limits.RecordQueueBytes:
		r.stats.Dropped++
		r.dropErr = errQueueFull
	default:
		r.queue, r.pending = append(r.queue, e), nil
		r.queued += e.cost()
	}
}

var (
	errOversized = errors.New("one was larger than a UDP datagram can be")
	errQueueFull = fmt.Errorf("the limit of %d bytes waiting for the disk was reached", limits.RecordQueueBytes)
)

// Stats returns the recorder's present state.
func (r *Recorder) Stats() RecorderStats {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.stats
}

// Close writes what is queued and closes the file. The error says what could
// not be written.
func (r *Recorder) Close() error { return r.close() }

func (r *Recorder) shutDown() error {
	r.mu.Lock()
	r.closed = true
	r.mu.Unlock()
	close(r.stop)
	r.running.Wait()
	r.flush()

	r.fileMu.Lock()
	defer r.fileMu.Unlock()
	var err error
	if r.file != nil {
		err = errors.Join(r.file.Sync(), r.file.Close())
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if lost := len(r.queue); lost > 0 {
		r.stats.Dropped += uint64(lost)
		r.queue, r.queued = nil, 0
		return fmt.Errorf("the last %d datagrams are not in the recording: %w", lost, r.stats.Err)
	}
	return err
}

func (r *Recorder) everyFlush(do func()) {
	ticker := time.NewTicker(flushEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			do()
		case <-r.stop:
			return
		}
	}
}

// flush writes what is queued now. What fails stays queued for the next time.
func (r *Recorder) flush() {
	r.fileMu.Lock()
	defer r.fileMu.Unlock()
	r.mu.Lock()
	waiting := r.queue // Append only ever adds beyond its end
	r.mu.Unlock()
	for len(waiting) > 0 {
		batch, cost := nextBatch(waiting)
		if err := r.write(batch); err != nil {
			r.mu.Lock()
			r.stats.Err = err
			r.mu.Unlock()
			return
		}
		waiting = waiting[len(batch):]
		r.mu.Lock()
		clear(r.queue[:len(batch)])
		r.queue, r.queued = r.queue[len(batch):], r.queued-cost
		r.stats.File, r.stats.Bytes, r.stats.Err = r.file.path, r.file.size, nil
		r.mu.Unlock()
	}
}

// nextBatch returns the entries for one gzip member, all of one race.
func nextBatch(waiting []entry) (batch []entry, cost int) {
	for i, e := range waiting {
		if i > 0 && (e.opens != nil || cost >= limits.RecordWriteBytes) {
			return waiting[:i], cost
		}
		cost += e.cost()
	}
	return waiting, cost
}

func (r *Recorder) write(batch []entry) error {
	if next := batch[0].opens; next != nil && next != r.target {
		old := r.file
		r.file, r.target = nil, next
		if old != nil {
			if err := old.Close(); err != nil {
				return err
			}
		}
	}
	if r.file == nil {
		if err := r.create(); err != nil {
			return err
		}
	}
	member, err := r.member.packets(batch)
	if err != nil {
		return err
	}
	return r.file.append(member)
}

// create names each file later than the one before, so that names sort in race
// order even if the clock is set back.
func (r *Recorder) create() error {
	at := r.target.at.Truncate(nameResolution)
	if !at.After(r.lastNameAt) {
		at = r.lastNameAt.Add(nameResolution)
	}
	header, err := r.member.header(r.feed)
	if err != nil {
		return err
	}
	if r.file, at, err = createFile(r.open, r.dir, at, r.feed, r.target.label, header); err != nil {
		return err
	}
	r.lastNameAt = at
	return nil
}

// troubleReporter returns a check that reports new trouble at once, and trouble
// that goes on every reportEvery.
func (r *Recorder) troubleReporter() func() {
	var reported time.Time
	var dropped uint64
	return func() {
		if time.Since(reported) < reportEvery {
			return
		}
		r.mu.Lock()
		stats, dropErr := r.stats, r.dropErr
		r.mu.Unlock()
		var err error
		switch lost := stats.Dropped - dropped; {
		case lost > 0 && dropErr != nil && stats.Err != nil:
			err = fmt.Errorf("%d datagrams are missing from the recording: %w; free some space or mend the disk, "+
				"and recording goes on by itself", lost, stats.Err)
		case lost > 0 && dropErr != nil:
			err = fmt.Errorf("%d datagrams are missing from the recording: %w", lost, dropErr)
		case stats.Err != nil:
			err = fmt.Errorf("cannot record: %w; free some space or mend the disk, and recording goes on by itself", stats.Err)
		default:
			return
		}
		reported, dropped = time.Now(), stats.Dropped
		r.report(err)
	}
}
