package archive

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/racefeedd/racefeedd/internal/state"
)

const (
	// stillFor is how long another app must have left a recording alone before it is read,
	// and the longest wait for it to finish copying the database.
	stillFor = time.Second
	// After a try to open the database has failed, the next waits retryRest times as long as that one took.
	retryRest = 3
)

// file is what the writer knows of the database's file. Archive.writing guards it.
type file struct {
	// seen is the file as we left it, or nil if there was none.
	seen    fs.FileInfo
	retryAt time.Time
	// replaced is a copy of a database whose file has been removed or replaced.
	replaced *database
	// caughtUp says that the database has all that the one before it had.
	caughtUp bool
	// stored has the last summary that was stored of each race that is open, and show the last show.
	stored map[string]*state.Summary
	show   []byte
}

func (a *Archive) path() string { return filepath.Join(a.cfg.Dir, FileName) }

// look returns the database's file as it is now, or nil.
func (a *Archive) look() fs.FileInfo {
	info, _ := os.Stat(a.path())
	return info
}

func unchanged(was, is fs.FileInfo) bool {
	if was == nil || is == nil {
		return was == nil && is == nil
	}
	return os.SameFile(was, is) && was.Size() == is.Size() && was.ModTime().Equal(is.ModTime())
}

// refresh opens the database again if another app has touched its file, or if
// it could not be opened for writing before. The caller holds writing.
func (a *Archive) refresh(urgent bool) {
	if a.cfg.Dir == "" || a.cfg.frozen {
		return
	}
	now, db, problem := a.look(), a.database(), a.Problem()
	if a.cfg.ReadOnly && problem == nil && db != nil && !db.isCopy && now != nil && os.SameFile(a.file.seen, now) {
		// The daemon that writes to it may have made a ruling.
		if !unchanged(a.file.seen, now) && a.learn(db) == nil {
			a.file.seen = now
		}
		return
	}
	if unchanged(a.file.seen, now) {
		lacking := problem != nil && (db == nil || !db.writable) && !isUnusable(problem)
		if !lacking || (!urgent && time.Now().Before(a.file.retryAt)) {
			return
		}
	} else if a.stores() {
		// A copy may be half-way there.
		for tries, was := 0, a.file.seen; tries < 10 && !unchanged(was, now); tries++ {
			<-time.After(stillFor / 10)
			was, now = now, a.look()
		}
	}
	a.reconnect()
}

// reconnect opens the database as well as it can be opened.
func (a *Archive) reconnect() {
	if a.cfg.Dir == "" {
		return
	}
	began, before, old := time.Now(), a.look(), a.database()
	same := unchanged(a.file.seen, before)
	if moved := before == nil || !os.SameFile(a.file.seen, before); old != nil && moved && a.stores() && old != a.file.replaced {
		old = a.setAside(old)
	}
	var db *database
	var problem error
	if a.stores() {
		db, problem = a.open(toWrite)
	}
	if db == nil && same && old != nil && problem != nil {
		db = old
	} else if db == nil && before != nil {
		var err error
		db, err = a.openToRead()
		problem = cmp.Or(problem, err)
	}
	if db != nil && db != old {
		problem = cmp.Or(db.explain(a.learn(db)), problem)
		// What is known of it must be whole before anything is added.
		db.writable = db.writable && problem == nil
	}
	a.mu.Lock()
	a.db = db
	a.mu.Unlock()
	if old != db && old != a.file.replaced {
		old.close()
	}
	a.file.seen, a.file.caughtUp, a.file.stored = before, false, map[string]*state.Summary{}
	if db != nil && db.writable {
		a.file.seen = a.look()
	}
	a.file.retryAt = time.Now().Add(retryRest * time.Since(began))
	a.report(problem)
}

// setAside closes a database whose file has been removed or replaced, and returns a copy of it, or nil. It must
// not stay open beside the new one: SQLite would take the new file's journal for the old file's, and spoil both.
func (a *Archive) setAside(old *database) *database {
	var copied *database
	if a.file.replaced == nil {
		var err error
		copied, err = old.copyToTemp()
		if err != nil {
			a.cfg.Log.Warn("the archive's file has gone, and its races can only be taken from their recordings", zap.Error(err))
		}
		a.file.replaced = copied
	}
	a.mu.Lock()
	a.db = copied
	a.mu.Unlock()
	old.close()
	return copied
}

// openToRead opens a database that cannot be written, so that its races can still be read and new ones get the right numbers.
func (a *Archive) openToRead() (*database, error) {
	db, err := a.open(toRead)
	switch {
	case errors.Is(err, errLocked):
		return a.open(pastLock)
	case isHalfWritten(err):
		return a.open(toRollBack)
	}
	return db, err
}

// learn reads what is kept in memory of a database: its numbers, rulings and seasons.
func (a *Archive) learn(db *database) error {
	var known []row
	err1 := each(db, func(rows *sql.Rows) error {
		r := row{listed: math.MinInt64}
		err := rows.Scan(&r.feed, &r.run)
		known = append(known, r)
		return err
	}, "SELECT name, last_run FROM feeds")
	// A recording from the future was copied in from a computer with a wrong clock, and is no feed's latest race.
	err2 := eachRow(db, func(r row) bool {
		known = append(known, r)
		return true
	}, `id IN (SELECT (SELECT id FROM races WHERE feed = feeds.name AND `+notAdded+` AND (started_us <= ? OR recording NOT IN (SELECT name FROM recordings WHERE NOT own))
		ORDER BY listed_us DESC LIMIT 1) FROM feeds)`, time.Now().UnixMicro())
	a.mu.Lock()
	for _, r := range known {
		a.noteRace(r)
	}
	a.mu.Unlock()
	_, err3 := a.mergeRulings(db)
	_, err4 := a.mergeSeasons(db)
	return cmp.Or(err1, err2, err3, err4)
}

// learnRuns notes every race's number, in case an older copy is written over the file. It reads every row, so start-up does not wait for it.
func (a *Archive) learnRuns(db *database) error {
	return each(db, func(rows *sql.Rows) error {
		var r row
		err := rows.Scan(&r.key, &r.run)
		a.mu.Lock()
		defer a.mu.Unlock()
		a.runs[r.key] = r.run
		return err
	}, "SELECT key, run FROM races WHERE timed")
}

// catchUp gives a database that has just been opened all that it lacks of what was
// stored before, so that removing or replacing the file loses nothing. The caller holds writing.
func (a *Archive) catchUp(db *database) error {
	if a.file.caughtUp {
		return nil
	}
	missing, err := a.mergeRulings(db)
	seasons, seasonsErr := a.mergeSeasons(db)
	if err := cmp.Or(err, seasonsErr, a.learnRuns(db)); err != nil {
		return err
	}
	if len(missing)+len(seasons) > 0 || a.file.replaced != nil || a.file.show != nil {
		err = a.change(func(tx *transaction) error {
			for i := range missing {
				putRuling(tx, &missing[i])
				putLastRun(tx, missing[i].Feed, missing[i].Run)
			}
			for _, s := range seasons {
				putSeason(tx, s)
			}
			if a.file.replaced != nil {
				a.carryOver(tx, a.file.replaced)
			}
			if a.file.show != nil {
				putShow(tx, a.file.show)
			}
			return nil
		})
	}
	if err == nil {
		a.file.replaced.close()
		a.file.replaced, a.file.caughtUp = nil, true
	}
	return err
}

// carryOver copies what can be read of a database, and is not in the new one. The old
// one may have been moved away for being damaged, and what it cannot give comes from the recordings.
func (a *Archive) carryOver(tx *transaction, old *database) {
	var rows []row
	whole := eachRow(old, func(r row) bool {
		rows = append(rows, r)
		return true
	}, "true") == nil
	for _, r := range rows {
		if stored, found, _ := firstRow(tx, "key = ?", r.key); found && stored.received >= r.received && stored.open == r.open {
			continue
		}
		s, err := old.summaryOf(&r, Laps|Events)
		if err != nil {
			whole = false
			continue
		}
		_, err = a.put(tx, &entry{row: r, summary: s}, nil, nil)
		tx.err = cmp.Or(tx.err, err)
	}
	tables := map[string]string{"show": "id, settings", "tracks": "name, outline"}
	if whole {
		tables["recordings"] = "name, size, base_us, own"
	}
	for table, columns := range tables {
		values := make([]any, strings.Count(columns, ",")+1)
		for i := range values {
			values[i] = new(any)
		}
		insert := fmt.Sprintf("INSERT OR IGNORE INTO %s (%s) VALUES (?%s)", table, columns, strings.Repeat(", ?", len(values)-1))
		_ = each(old, func(rows *sql.Rows) error {
			err := rows.Scan(values...)
			if err == nil {
				tx.exec(insert, values...)
			}
			return err
		}, "SELECT "+columns+" FROM "+table)
	}
}
