// Package archive keeps each race's results, laps, events and rulings in SQLite, with the
// seasons, and numbers the races of each feed. Nothing that a feed calls waits for the
// database: what is not stored yet waits in memory, and is read from there.
// adr/0006-recordings.md gives the reasons.
package archive

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/race"
	"github.com/racefeedd/racefeedd/internal/race/track"
)

// closeWithin is how long Close goes on storing. What is left is taken from the recordings at the next start.
const closeWithin = 3 * time.Second

// Config says where an archive is.
type Config struct {
	// Dir is the data folder. Without one, everything is kept in memory.
	Dir string
	// ReadOnly leaves the folder's database as it is, and keeps what is new in memory.
	ReadOnly bool
	// NoRulings, unless empty, is why every ruling is refused.
	NoRulings Refusal
	// Keep, unless zero, is the most bytes that racefeedd's own recordings may take.
	Keep int64
	// Rename applies the roster to races that are taken from recordings. It may be nil.
	Rename race.Rename
	Log    *zap.Logger

	// frozen says that it is used so briefly that changes to the file need not be followed.
	frozen bool
}

// Archive is the races of every feed.
type Archive struct {
	cfg  Config
	wake chan struct{}
	// ctx ends the background work, and working waits for it. writes ends a little later.
	ctx, writes      context.Context
	stop, stopWrites context.CancelFunc
	working          sync.WaitGroup

	// writing is held while the database is opened or written. Take it before mu.
	writing sync.Mutex
	file    file

	mu sync.Mutex
	// db is nil while there is none that can be read.
	db *database
	// problem is why the folder's database is not being written.
	problem error
	// waiting and waitingFiles are what is not stored yet, oldest first.
	waiting      []*entry
	waitingFiles []recording
	// waitingTracks has the outlines that are not stored yet, by name.
	waitingTracks map[string]*track.Outline
	// idle is closed while nothing waits, or while waiting is of no use.
	idle chan struct{}
	numbering
	// rulings has each race's, by its key. A list is replaced, and never changed.
	rulings    map[string][]Ruling
	lastRuling int64
	// seasons has the latest versions of each, oldest first.
	seasons map[string][]Season
}

// Open returns an archive, which must be closed. A problem with its database is
// logged and given by Problem, and is no reason to stop timing races.
func Open(cfg Config) *Archive {
	a := &Archive{
		cfg: cfg, wake: make(chan struct{}, 1), idle: make(chan struct{}), numbering: newNumbering(),
		waitingTracks: map[string]*track.Outline{}, rulings: map[string][]Ruling{}, seasons: map[string][]Season{},
	}
	a.ctx, a.stop = context.WithCancel(context.Background())
	a.writes, a.stopWrites = context.WithCancel(context.Background())
	close(a.idle)
	a.reconnect()
	a.working.Go(a.write)
	return a
}

// stores reports whether this archive writes to a database.
func (a *Archive) stores() bool { return a.cfg.Dir != "" && !a.cfg.ReadOnly }

// Close stores what waits, if it can do so soon.
func (a *Archive) Close() {
	a.stop()
	defer time.AfterFunc(closeWithin, a.stopWrites).Stop()
	a.working.Wait()
	a.writing.Lock()
	defer a.writing.Unlock()
	a.stopWrites()
	a.file.replaced.close()
	a.database().close()
}

// database returns the database, or nil.
func (a *Archive) database() *database {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.db
}

// Problem says why the folder's database cannot be used as it should be. It is nil if it can.
func (a *Archive) Problem() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.problem
}

// Warning is Problem, with what follows from it. It is empty if there is none.
func (a *Archive) Warning() string {
	switch problem := a.Problem(); {
	case problem == nil:
		return ""
	case a.cfg.ReadOnly:
		return fmt.Sprintf("the archive cannot be read: %v", problem)
	default:
		return fmt.Sprintf("races are kept in memory and in their recordings only: %v", problem)
	}
}

// Save stores a race in place of what was stored of it. It does not wait.
func (a *Archive) Save(r Record) {
	a.queue(newEntry(r))
	a.trim()
}

func (a *Archive) queue(e *entry) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if fromFuture := e.imported && e.started > time.Now().UnixMicro(); !e.simulated && !fromFuture {
		a.noteRace(e.row)
	}
	if e.timed && !e.simulated && a.cfg.Dir != "" {
		a.runs[e.key] = e.run
	}
	if i := slices.IndexFunc(a.waiting, func(old *entry) bool { return old.key == e.key }); i < 0 {
		a.waiting = append(a.waiting, e)
	} else if old := *a.waiting[i]; e.replaces(&old.row) {
		a.waiting[i] = e
	} else {
		old.open = e.open
		a.waiting[i] = &old
	}
	a.wakeWriter()
}

// trim keeps the races in memory within their limits, though never without the
// newest. With a folder, a race that is dropped is taken from its recording later.
func (a *Archive) trim() {
	a.mu.Lock()
	defer a.mu.Unlock()
	bytes := 0
	for _, e := range a.waiting {
		bytes += len(e.packed)
	}
	for len(a.waiting) > limits.MemoryRaces || bytes > limits.MemoryArchiveBytes {
		worth := func(e *entry) int {
			return slices.Index([]bool{!e.open && !e.timed && a.rulings[e.key] == nil, !e.open && e.abandoned, !e.open, true}, true)
		}
		older := a.waiting[:len(a.waiting)-1]
		if len(older) == 0 {
			return
		}
		i := slices.Index(older, slices.MinFunc(older, func(x, y *entry) int { return worth(x) - worth(y) }))
		bytes -= len(older[i].packed)
		a.waiting = slices.Delete(a.waiting, i, i+1)
	}
}

// DropSimulated forgets the demo's races and its season.
func (a *Archive) DropSimulated() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.waiting = a.toStore()
	maps.DeleteFunc(a.seasons, func(_ string, versions []Season) bool { return versions[len(versions)-1].Simulated })
}

// IsSimulated reports whether a race that has been saved is the demo's.
func (a *Archive) IsSimulated(key string) bool {
	return len(a.waitingRows(func(e *entry) bool { return e.simulated && e.key == key })) > 0
}

// toStore returns the races in memory that are not the demo's. The caller holds mu.
func (a *Archive) toStore() []*entry {
	return slices.DeleteFunc(slices.Clone(a.waiting), func(e *entry) bool { return e.simulated })
}

// Stored waits until all that has been saved is in the database, unless that is failing or ctx ends.
func (a *Archive) Stored(ctx context.Context) {
	a.mu.Lock()
	idle := a.idle
	a.mu.Unlock()
	select {
	case <-idle:
	case <-ctx.Done():
	}
}
