package archive

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/racefeedd/racefeedd/internal/race/track"
)

// retryEvery is how often the file is looked at, and a database that is failing is tried again.
const retryEvery = time.Second

// wakeWriter says that something waits. The caller holds mu.
func (a *Archive) wakeWriter() {
	select {
	case <-a.idle:
		if a.problem == nil && a.stores() {
			a.idle = make(chan struct{})
		}
	default:
	}
	select {
	case a.wake <- struct{}{}:
	default:
	}
}

// write stores what waits, until the archive is closed.
func (a *Archive) write() {
	retry := time.NewTicker(retryEvery)
	defer retry.Stop()
	for last := false; !last; {
		select {
		case <-a.wake:
		case <-retry.C:
		case <-a.ctx.Done():
			last = true
		}
		a.writing.Lock()
		// It reports its own problems.
		_ = a.storeWaiting(last)
		a.writing.Unlock()
		if !last {
			a.packWaiting()
		}
	}
}

// storeWaiting stores all that waits, or says why it cannot. The caller holds writing.
func (a *Archive) storeWaiting(urgent bool) error {
	a.refresh(urgent)
	defer a.settle()
	db := a.database()
	if !a.stores() || db == nil || !db.writable {
		return a.Problem()
	}
	err := db.checkOnce(a.writes)
	if err == nil {
		err = a.catchUp(db)
	}
	if err == nil {
		err = a.store()
	}
	err = db.explain(err)
	if a.writes.Err() == nil {
		a.report(err)
	}
	return err
}

// change writes to the database, which storeWaiting has just found to be fit for that. The caller holds writing.
func (a *Archive) change(work func(*transaction) error) error {
	db := a.database()
	err := db.explain(db.change(a.writes, work))
	if now := a.look(); now != nil && os.SameFile(a.file.seen, now) {
		a.file.seen = now
	} else if err == nil {
		err = fmt.Errorf("%s was removed or replaced while it was being written; try again", db.path)
	}
	if isUnusable(err) {
		a.report(err)
	}
	return err
}

// storeNow writes what a person has decided, or refuses it if it would be lost. problem is what storeWaiting has just returned. The caller holds writing.
func (a *Archive) storeNow(problem error, put func(*transaction)) error {
	switch {
	case a.cfg.NoRulings != "":
		return a.cfg.NoRulings
	case !a.stores():
		return nil
	case problem != nil:
		return problem
	}
	return a.change(func(tx *transaction) error {
		put(tx)
		return nil
	})
}

func (a *Archive) store() error {
	a.mu.Lock()
	entries, files, tracks := a.toStore(), slices.Clone(a.waitingFiles), maps.Clone(a.waitingTracks)
	a.mu.Unlock()
	if len(entries)+len(files)+len(tracks) == 0 {
		return nil
	}
	paths := make([][]string, len(entries))
	for i, e := range entries {
		if e.files != nil {
			paths[i] = e.files()
		}
	}
	stored := maps.Clone(a.file.stored)
	err := a.change(func(tx *transaction) error {
		for i, e := range entries {
			replaced, err := a.put(tx, e, paths[i], stored[e.key])
			if err != nil {
				return err
			}
			delete(stored, e.key)
			if replaced && e.open {
				stored[e.key] = e.summary
			}
		}
		for _, f := range files {
			putRecording(tx, f)
		}
		putTracks(tx, tracks)
		return nil
	})
	if err != nil {
		return err
	}
	a.file.stored = stored
	a.mu.Lock()
	defer a.mu.Unlock()
	a.waiting = slices.DeleteFunc(a.waiting, func(e *entry) bool { return slices.Contains(entries, e) })
	a.waitingFiles = a.waitingFiles[len(files):]
	maps.DeleteFunc(a.waitingTracks, func(name string, o *track.Outline) bool { return tracks[name] == o })
	return nil
}

// packWaiting packs the races that have ended and are still in memory.
func (a *Archive) packWaiting() {
	a.mu.Lock()
	entries := slices.Clone(a.waiting)
	a.mu.Unlock()
	for _, e := range entries {
		if e.open || e.summary == nil || (a.stores() && a.Problem() == nil && !e.simulated) {
			continue
		}
		// One that cannot be packed stays as it is.
		if packed, err := e.pack(); err == nil {
			a.mu.Lock()
			if i := slices.Index(a.waiting, e); i >= 0 {
				a.waiting[i] = packed
			}
			a.mu.Unlock()
		}
	}
}

// settle lets go of those who wait for the writer, unless there is more to write at once.
func (a *Archive) settle() {
	a.mu.Lock()
	defer a.mu.Unlock()
	select {
	case <-a.idle:
	default:
		if len(a.toStore())+len(a.waitingFiles)+len(a.waitingTracks) == 0 || a.problem != nil || a.writes.Err() != nil {
			close(a.idle)
		}
	}
}

// report notes how a use of the database went. A damaged one is still read, but never written again. The caller holds writing.
func (a *Archive) report(err error) {
	a.mu.Lock()
	before := a.problem
	a.problem = err
	if a.db != nil && isUnusable(err) {
		a.db.writable = false
	}
	a.mu.Unlock()
	switch {
	case err == nil && before != nil:
		a.cfg.Log.Info("the archive is working again")
	case err != nil && (before == nil || before.Error() != err.Error()):
		a.cfg.Log.Error(a.Warning())
	}
}
