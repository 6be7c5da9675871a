package archive

import (
	"errors"
	"time"

	"github.com/racefeedd/racefeedd/internal/state"
)

// Add stores a race that is over and that no feed has timed, and returns it with its key and its number.
// As with a ruling, it is either on the disk or refused. It waits for the database.
func (a *Archive) Add(s state.Summary) (*state.Summary, error) {
	if a.cfg.NoRulings != "" {
		return nil, a.cfg.NoRulings
	}
	a.writing.Lock()
	defer a.writing.Unlock()
	// This comes first because a new database may bring races of its own.
	if problem := a.storeWaiting(true); problem != nil && a.stores() {
		return nil, problem
	}
	started, err := a.freeStart(s.Feed, s.Started)
	if err != nil {
		return nil, err
	}
	s.Started, s.LastReceived, s.Race.StartedAt, s.Race.Key = started, started, started.UTC(), state.RaceKey(s.Feed, started)
	a.mu.Lock()
	s.Race.Run = a.runFor(s.Feed, s.Race.Key)
	a.runs[s.Race.Key] = s.Race.Run
	a.mu.Unlock()
	// A date in the future must not put it after the races that are still to be driven.
	e := newEntry(Record{Summary: &s, Place: Place{listed: min(started.UnixMicro(), time.Now().UnixMicro())}})
	if !a.stores() {
		a.queue(e)
		a.trim()
		return &s, nil
	}
	return &s, a.change(func(tx *transaction) error {
		_, err := a.put(tx, e, nil, nil)
		return err
	})
}

// freeStart returns the first millisecond from a time on in which no race began. A race's
// start makes its key, and stands for its place when a list is read in pages.
func (a *Archive) freeStart(feed string, wanted time.Time) (time.Time, error) {
	for at := wanted.Truncate(time.Millisecond); ; at = at.Add(time.Millisecond) {
		// A race that is no longer kept may have left rulings under its key.
		a.mu.Lock()
		_, used := a.runs[state.RaceKey(feed, at)]
		a.mu.Unlock()
		if used {
			continue
		}
		if _, err := a.ByStart("", at); errors.Is(err, ErrNoRace) {
			return at, nil
		} else if err != nil {
			return at, err
		}
	}
}

// Added reports whether a race came from Add. Only such a race is over from its start, and has never had a clock.
func (l *Listed) Added() bool { return l.row.added() }

func (r *row) added() bool { return r.finished() && r.race.TMs == nil && r.received == r.started }

// notAdded is the opposite of added, in SQL.
const notAdded = "(received_us != started_us OR race ->> 'phase' IS NOT 'finished' OR race ->> 't_ms' IS NOT NULL)"
