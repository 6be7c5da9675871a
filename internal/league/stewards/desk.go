package stewards

import (
	"cmp"
	"sync"
	"time"

	"github.com/racefeedd/racefeedd/internal/league/archive"
	"github.com/racefeedd/racefeedd/internal/race"
	"github.com/racefeedd/racefeedd/internal/state"
)

// AsOf returns rulings as they were at a time in the past. One that is dated after
// now was made before the clock was set back, and so is older than it looks.
func AsOf(rulings []archive.Ruling, at, now time.Time) (then []archive.Ruling) {
	since := func(m *archive.Moment) bool { return m != nil && m.At.After(at) && !m.At.After(now) }
	for _, r := range rulings {
		if since(r.Withdrawn) {
			r.Withdrawn = nil
		}
		if !since(&r.Made) {
			then = append(then, r)
		}
	}
	return then
}

// Standing leaves out the rulings that have been withdrawn.
func Standing(rulings []archive.Ruling) (standing []state.Ruling) {
	for _, r := range rulings {
		if r.Withdrawn == nil {
			standing = append(standing, r.Ruling)
		}
	}
	return standing
}

// Desk puts rulings into each feed's ticks and events. The zero value is ready.
type Desk struct {
	mu    sync.Mutex
	feeds map[string]*numbering
}

// Tick returns a feed's next tick as viewers get it. measured has the laps of its race, and may be nil.
func (d *Desk) Tick(m *state.Message, measured *state.Summary, rulings []archive.Ruling, at time.Time) *state.Message {
	d.mu.Lock()
	n := d.follow(m, at)
	all, earlier := n.notices(m.Race.Run, rulings, m.Events), n.earlier(m.Race.Run)
	d.mu.Unlock()
	ruled := *m
	applyToState(&ruled, measured, Standing(rulings))
	ruled.Events = all.merge(m.Events, earlier, func(e notice) bool { return !e.At.Before(n.jumped) && at.Sub(e.At).Abs() < race.EventsLinger })
	return &ruled
}

// PastTick is Tick for one from before a restart. Give it the rulings as of its time.
func PastTick(m *state.Message, measured *state.Summary, rulings []archive.Ruling, at time.Time) *state.Message {
	ruled := *m
	applyToState(&ruled, measured, Standing(rulings))
	ruled.Events = noticesOf(rulings, nil).merge(m.Events, 0, func(e notice) bool { return at.Sub(e.At).Abs() < race.EventsLinger })
	return &ruled
}

// Events returns a race's events with those of its rulings among them.
func (d *Desk) Events(s *state.Summary, rulings []archive.Ruling) []state.Event {
	events := s.Events()
	d.mu.Lock()
	n := cmp.Or(d.feeds[s.Feed], newNumbering("", 0))
	all, earlier, isPresent := n.notices(s.Race.Run, rulings, events), n.earlier(s.Race.Run), n.run == s.Race.Run
	d.mu.Unlock()
	// A replay has yet to reach the rulings that were made further on.
	return all.merge(events, earlier, func(e notice) bool {
		return !isPresent || !e.At.Before(n.jumped) || e.AfterEvent <= max(s.EventsBefore, s.LastEvent())
	})
}

// OwnNumber turns the number that viewers were given for an event of a feed's present race into the race's own.
func (d *Desk) OwnNumber(feed string, shown int64) int64 {
	d.mu.Lock()
	defer d.mu.Unlock()
	n := d.feeds[feed]
	if n == nil {
		return shown
	}
	return n.shown.ownNumber(shown, n.earlier(n.run))
}

// follow brings a feed's numbering up to a tick. The caller holds mu.
func (d *Desk) follow(m *state.Message, at time.Time) *numbering {
	n := d.feeds[m.Feed]
	if n == nil || n.epoch != m.Epoch {
		next := newNumbering(m.Epoch, m.Race.Run)
		if n != nil {
			next.jumped = at
		} else if d.feeds == nil {
			d.feeds = map[string]*numbering{}
		}
		n, d.feeds[m.Feed] = next, next
	}
	if n.run != m.Race.Run && len(n.shown) > 0 {
		n.steps = append(n.steps, step{n.run, n.earlier(n.run) + int64(len(n.shown))})
	}
	if n.run != m.Race.Run {
		n.run, n.shown = m.Race.Run, nil
	}
	return n
}

// Retire forgets the event numbers of a feed that has gone.
func (d *Desk) Retire(feed string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.feeds, feed)
}
