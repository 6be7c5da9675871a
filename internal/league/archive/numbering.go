package archive

import (
	"errors"
	"time"

	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/race"
	"github.com/racefeedd/racefeedd/internal/race/timeline"
	"github.com/racefeedd/racefeedd/internal/state"
)

// numbering is what the archive must know to number a race without asking the database.
type numbering struct {
	lastRun       map[string]int
	lastListed    int64
	lastSimulated int
	// newest has each feed's latest race, and present the key of its present one.
	newest  map[string]row
	present map[string]string
	// runs has the numbers of the races met so far, by key, in case a database that lacks them takes this one's place.
	runs map[string]int
}

func newNumbering() numbering {
	return numbering{lastRun: map[string]int{}, newest: map[string]row{}, present: map[string]string{}, runs: map[string]int{}}
}

func (n *numbering) noteRace(r row) {
	n.lastRun[r.feed], n.lastListed = max(n.lastRun[r.feed], r.run), max(n.lastListed, r.listed)
	// An import is not the latest race of a game that calls its feed the same.
	if newest, ok := n.newest[r.feed]; !r.added() && (!ok || r.listed >= newest.listed) {
		n.newest[r.feed] = r
	}
}

// runFor returns the number that a race had before, or else its feed's next one.
func (n *numbering) runFor(feed, key string) int {
	if run, ok := n.runs[key]; ok {
		return run
	}
	n.lastRun[feed]++
	return n.lastRun[feed]
}

// Place is a race's place in the archive. It comes from Begin or Resume, and goes back with each Save.
type Place struct {
	race.Opening
	listed, resumed int64
}

// Begin gives a feed's new race its place. It does not wait.
func (a *Archive) Begin(feed string, started time.Time) Place {
	a.mu.Lock()
	defer a.mu.Unlock()
	key := state.RaceKey(feed, started)
	a.present[feed], a.lastListed = key, max(started.UnixMicro(), a.lastListed+1)
	return Place{Opening: race.Opening{Key: key, Run: a.runFor(feed, key), Started: started}, listed: a.lastListed}
}

// BeginSimulated is Begin for one of the demo's races. It uses up no number, so a game's race may get the same one once the demo is over.
func (a *Archive) BeginSimulated(feed string, started time.Time) Place {
	a.mu.Lock()
	defer a.mu.Unlock()
	key := state.RaceKey(feed, started)
	a.present[feed], a.lastListed, a.lastSimulated = key, max(started.UnixMicro(), a.lastListed+1), max(a.lastRun[feed], a.lastSimulated)+1
	return Place{Opening: race.Opening{Key: key, Run: a.lastSimulated, Started: started}, listed: a.lastListed}
}

// Join is Begin for the first race that a feed sees, which may be one that was
// under way before a restart and has no recording to be rebuilt from. It does not wait.
func (a *Archive) Join(feed string, started time.Time, first race.FirstFrame) Place {
	r := a.newestOf(feed)
	if !r.goesOnIn(first) || started.Sub(time.UnixMicro(r.received)).Abs() >= limits.FeedExpiry {
		return a.Begin(feed, started)
	}
	a.markPresent(feed, r.key)
	place := r.place()
	place.EventsBefore, place.resumed = r.lastEvent, started.UnixMicro()
	return place
}

// MayGoOn reports whether a feed's latest race may go on under an id, which is empty if it is not known. It does not wait.
func (a *Archive) MayGoOn(feed, id string) bool {
	r := a.newestOf(feed)
	// Nothing is known yet of a recording that has only been numbered.
	return r.race.Phase == "" || (!r.finished() && (id == "" || id == r.race.ID))
}

func (a *Archive) newestOf(feed string) row {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.newest[feed]
}

// goesOnIn reports whether a frame carries on a race that was left unfinished, by the rules of a feed that had been running all along.
func (r *row) goesOnIn(first race.FirstFrame) bool {
	if first.ID == "" || first.ID != r.race.ID || r.finished() || r.race.TMs == nil {
		return false
	}
	return first.T >= time.Duration(*r.race.TMs)*time.Millisecond-timeline.LateWithin
}

func (r *row) place() Place {
	return Place{race.Opening{Key: r.key, Run: r.run, Started: time.UnixMicro(r.started), EventsBefore: r.eventsBefore}, r.listed, r.resumed}
}

// Resume is Begin for a race that is about to be rebuilt from its recording. It waits for the database.
func (a *Archive) Resume(feed string, started time.Time) Place {
	// A problem with the database has been reported, and the race then counts as new.
	r, err := a.recorded("", feed, started)
	if err != nil {
		return a.Begin(feed, started)
	}
	a.markPresent(feed, r.key)
	return a.placeWithNames(r)
}

// Recorded returns how the archive knows a race that began at a time in one of its
// folder's recordings. It is the zero value for a race that the archive lacks. It waits for the database.
func (a *Archive) Recorded(file, feed string, started time.Time) race.Opening {
	r, err := a.recorded(file, feed, started)
	if err != nil {
		return race.Opening{}
	}
	return a.placeWithNames(r).Opening
}

func (a *Archive) placeWithNames(r row) Place {
	place := r.place()
	if s, err := a.Load(a.listed(&r), 0); err == nil && s.Timed {
		place.Names = namesOf(s, a.cfg.Rename)
	}
	return place
}

// recorded finds a race by its start in a recording. The file's name may be empty.
func (a *Archive) recorded(file, feed string, started time.Time) (row, error) {
	if !state.Dated(started) {
		base, err := a.database().baseOf(file)
		if err != nil {
			return row{}, err
		}
		started = time.UnixMicro(base + started.UnixMicro())
	}
	// Races that share a start, where a tool made up the times, were each moved on by a microsecond.
	const moved = 10_000
	us, key := started.UnixMicro(), state.RaceKey(feed, started)
	if file != "" {
		r, err := a.one(func(r *row) bool {
			return r.recording == file && r.feed == feed && r.started >= us && r.started < us+moved
		},
			"recording = ?1 AND feed = ?2 AND started_us >= ?3 AND started_us < ?3 + ?4 ORDER BY started_us", file, feed, us, moved)
		if !errors.Is(err, ErrNoRace) {
			return r, err
		}
	}
	return a.one(func(r *row) bool { return r.key == key || (r.feed == feed && r.resumed == us) },
		"key = ?1 OR (resumed_us != 0 AND resumed_us = ?2 AND +feed = ?3)", key, us, feed)
}

// Overtaken reports whether the archive knows more of a feed than a recording does: a later race, or more of
// the same one. That happens when recording has stopped for lack of room, or the clock has been set back.
func (a *Archive) Overtaken(feed string, first, last time.Time) bool {
	newest := a.newestOf(feed)
	r, err := a.recorded("", feed, first)
	// A race that was copied in may lie within this one, and then did not follow it.
	followed := newest.listed > r.listed && (newest.received > r.received || newest.started < r.started)
	return err == nil && (followed || time.UnixMicro(r.received).Sub(last) > timeline.LiveFor)
}

// HasFeed reports whether a feed has ever had a race. It does not wait.
func (a *Archive) HasFeed(feed string) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.lastRun[feed] > 0
}

func (a *Archive) markPresent(feed, key string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.present[feed] = key
}

// Leave says that a race is no longer its feed's present one.
func (a *Archive) Leave(feed, key string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.present[feed] == key {
		delete(a.present, feed)
	}
}

func (a *Archive) isPresent(r *row) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.present[r.feed] == r.key
}

// namesOf shows racers as stored results do. One that is not in them goes by the roster.
func namesOf(s *state.Summary, roster race.Rename) race.Rename {
	shown := map[string]state.Identity{}
	for _, e := range s.Entrants {
		shown[e.Result.ID] = e.Result.Identity
	}
	return func(id *state.Identity) {
		if was, ok := shown[id.ID]; ok {
			was.Tyre, was.Driver = id.Tyre, id.Driver
			*id = was
		} else if roster != nil {
			roster(id)
		}
	}
}
