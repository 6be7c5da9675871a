package roster

import (
	"bytes"
	"errors"
	"io/fs"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	pollEvery = 250 * time.Millisecond
	// A save takes several steps, so new content counts once two polls agree,
	// and a mistake or a missing file only once it has lasted a second.
	pollsForChange  = 2
	pollsForMistake = 5
)

// Watcher keeps a roster up to date with its file. It compares content, since
// editors replace the file, and network and synchronised folders give neither
// notifications nor reliable times.
type Watcher struct {
	path   string
	report func(*Roster, error)
	// optional says that without the file there is no roster, and no mistake.
	optional bool
	status   atomic.Pointer[status]
	stop     func()
	done     chan struct{}

	// mu keeps a poll and a Save apart. On Windows a file cannot be replaced while it is being read.
	mu sync.Mutex
	// The latest poll, and for how many in a row it has been the same.
	data    []byte
	readErr error
	polls   int
	handled bool // it has been loaded, reported, or found to be no change
}

type status struct {
	roster *Roster
	data   []byte
	err    error
}

// Watch loads the roster, and fails if it cannot. From then on report, which
// may be nil, is called once for each change, one call at a time: with
// the new roster, or with the last good one and the mistake.
func Watch(path string, report func(*Roster, error)) (*Watcher, error) {
	data, err := readFile(path)
	if err != nil {
		return nil, err
	}
	r, err := parseFile(path, data)
	if err != nil {
		return nil, err
	}
	return start(&Watcher{path: path, report: report}, &status{roster: r, data: data}), nil
}

// WatchOptional is Watch for a file that may come and go. A mistake in it is given by Err, also at first.
func WatchOptional(path string, report func(*Roster, error)) *Watcher {
	w := &Watcher{path: path, report: report, optional: true}
	return start(w, w.parse(readFile(path)))
}

func start(w *Watcher, first *status) *Watcher {
	stop := make(chan struct{})
	w.done, w.data, w.handled = make(chan struct{}), first.data, true
	if first.data == nil {
		w.readErr = first.err
	}
	w.stop = sync.OnceFunc(func() { close(stop) })
	w.status.Store(first)
	go w.run(stop)
	return w
}

func (w *Watcher) parse(data []byte, err error) *status {
	s := &status{data: data, err: err}
	if err == nil {
		s.roster, s.err = parseFile(w.path, data)
	} else if w.optional && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)) {
		s.err = nil
	}
	return s
}

// Current returns the last good roster. A nil Watcher has a nil one.
func (w *Watcher) Current() *Roster {
	if w == nil {
		return nil
	}
	return w.status.Load().roster
}

// Err returns what is wrong with the file as it is now, if anything.
func (w *Watcher) Err() error {
	if w == nil {
		return nil
	}
	return w.status.Load().err
}

// Close stops watching. No report follows it.
func (w *Watcher) Close() {
	if w != nil {
		w.stop()
		<-w.done
	}
}

func (w *Watcher) run(stop <-chan struct{}) {
	defer close(w.done)
	ticker := time.NewTicker(pollEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			w.poll()
		case <-stop:
			return
		}
	}
}

func (w *Watcher) poll() {
	w.mu.Lock()
	defer w.mu.Unlock()
	data, err := readFile(w.path)
	if !bytes.Equal(data, w.data) || (err == nil) != (w.readErr == nil) {
		w.data, w.readErr, w.polls, w.handled = data, err, 0, false
	}
	if w.handled {
		return
	}
	w.polls++
	if w.polls < pollsForChange {
		return
	}
	old := w.status.Load()
	if err == nil && old.err == nil && old.roster != nil && bytes.Equal(data, old.data) {
		w.handled = true
		return
	}
	next := w.parse(data, err)
	if next.roster == nil && w.polls < pollsForMistake {
		return
	} else if next.err != nil {
		next.roster = old.roster
	}
	w.handled = true
	w.status.Store(next)
	if w.report != nil && (next.roster != old.roster || next.err != nil) {
		w.report(next.roster, next.err)
	}
}
