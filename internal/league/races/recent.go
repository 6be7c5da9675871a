package races

import (
	"maps"
	"slices"
	"sort"
	"sync"
	"time"

	"github.com/racefeedd/racefeedd/internal/league/stewards"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/state"
)

// Tick returns a feed's next tick as viewers get it. race is the feed's
// race at that tick, or up to a second before. It is nil if that is not known.
func (f *Finder) Tick(m *state.Message, race *state.Summary, at time.Time) *state.Message {
	if race != nil || m.Race.Run == 0 {
		f.recent.add(m.Feed, sighting{at: at, race: race, live: m.Live})
	}
	rulings := f.cfg.Rulings.Rulings(m.Race.Key)
	if len(rulings) > 0 && (race == nil || race.Race.Key != m.Race.Key) {
		race = f.recent.byKey(m.Race.Key)
	}
	return f.desk.Tick(m, race, rulings, at)
}

// PastTick is Tick for one from before a restart, which gets the rulings that held at its time.
func (f *Finder) PastTick(m *state.Message, at time.Time) *state.Message {
	rulings, race := stewards.AsOf(f.cfg.Rulings.Rulings(m.Race.Key), at, f.cfg.Now()), f.recent.byKey(m.Race.Key)
	if race == nil {
		race = f.laps.forTick(f.cfg.Rulings, m.Race.Key, rulings)
	}
	return stewards.PastTick(m, race, rulings, at)
}

// Rebuilt takes a race as it was before a restart. It may be called in any order.
func (f *Finder) Rebuilt(race *state.Summary) {
	f.recent.add(race.Feed, sighting{at: race.LastReceived, race: race, live: true})
}

// Retire forgets a feed that has gone.
func (f *Finder) Retire(feed string) {
	f.desk.Retire(feed)
	f.recent.mu.Lock()
	defer f.recent.mu.Unlock()
	f.recent.drop(feed, len(f.recent.feeds[feed]))
	delete(f.recent.feeds, feed)
}

// OwnNumber turns the number that viewers were given for an event of a feed's present race into the race's own.
func (f *Finder) OwnNumber(feed string, shown int64) int64 { return f.desk.OwnNumber(feed, shown) }

// recent is how each feed's race stood over the longest delay.
type recent struct {
	keep time.Duration

	mu sync.Mutex
	// feeds has the sightings, oldest first. A feed has at least one.
	feeds map[string][]sighting
	// entrants counts those of all sightings.
	entrants int
}

// sighting is how a feed stood from a time on.
type sighting struct {
	at time.Time
	// race is nil before the feed's first.
	race *state.Summary
	live bool
	// forgotten stands for the sightings that were dropped to save memory while they were still due.
	forgotten bool
	// bytes is about what it takes beside the sighting before.
	bytes int
}

func (s sighting) entrants() int {
	if s.race == nil {
		return 0
	}
	return len(s.race.Entrants)
}

func (r *recent) add(feed string, s sighting) {
	r.mu.Lock()
	defer r.mu.Unlock()
	all := r.feeds[feed]
	if i := firstAfter(all, s.at); i == 0 || all[i-1].race != s.race || all[i-1].live != s.live {
		all = slices.Insert(all, i, s)
		r.feeds[feed], r.entrants = all, r.entrants+s.entrants()
		weigh(all, i)
		weigh(all, i+1)
	}
	r.drop(feed, max(0, firstAfter(all, s.at.Add(-r.keep))-1))
	r.thin(feed)
	// The feed that holds most gives way, so that one huge field cannot cost an ordinary one its delay.
	for r.entrants > limits.DelayedEntrants {
		size := func(feed string) int { return len(r.feeds[feed]) * r.feeds[feed][len(r.feeds[feed])-1].entrants() }
		largest := slices.MaxFunc(slices.Collect(maps.Keys(r.feeds)), func(a, b string) int { return size(a) - size(b) })
		if len(r.feeds[largest]) < 3 {
			return
		}
		from := r.feeds[largest][0].at
		r.drop(largest, 1)
		r.entrants -= r.feeds[largest][0].entrants()
		r.feeds[largest][0] = sighting{at: from, forgotten: true}
	}
}

// weigh sets the bytes of sighting i, if there is one. Call it whenever another comes to be the one before it.
func weigh(all []sighting, i int) {
	if i > 0 && i < len(all) {
		all[i].bytes = all[i].race.BytesBeyond(all[i-1].race)
	}
}

// thin drops the sightings that are closest to their neighbours, until a feed's are within their budget. The caller holds mu.
func (r *recent) thin(feed string) {
	for {
		all, size, closest := r.feeds[feed], 0, 0
		hole := func(i int) time.Duration { return all[i+1].at.Sub(all[i-1].at) }
		for i := 1; i < len(all)-1; i++ {
			size += all[i].bytes
			if all[i].continues(all[i-1]) && (closest == 0 || hole(i) < hole(closest)) {
				closest = i
			}
		}
		if size <= limits.DelayedSummaryBytes || closest == 0 {
			return
		}
		r.entrants -= all[closest].entrants()
		r.feeds[feed] = slices.Delete(all, closest, closest+1)
		weigh(r.feeds[feed], closest)
	}
}

// continues reports whether a sighting is only a later moment of the same stretch of the same race.
func (s sighting) continues(before sighting) bool {
	return s.race != nil && before.race != nil && s.live == before.live && s.race.Race.Key == before.race.Race.Key && s.race.Race.Phase == before.race.Race.Phase
}

// drop removes a feed's oldest sightings. The caller holds mu.
func (r *recent) drop(feed string, n int) {
	all := r.feeds[feed]
	for _, s := range all[:n] {
		r.entrants -= s.entrants()
	}
	clear(all[:n])
	r.feeds[feed] = all[n:]
}

func firstAfter(all []sighting, at time.Time) int {
	return sort.Search(len(all), func(i int) bool { return all[i].at.After(at) })
}

// at returns how a feed stood at a time, and reports whether it had been seen by then.
func (r *recent) at(feed string, at time.Time) (sighting, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	i := firstAfter(r.feeds[feed], at)
	if i == 0 {
		return sighting{}, false
	}
	return r.feeds[feed][i-1], true
}

func (r *recent) has(feed string) bool { return slices.Contains(r.names(), feed) }

func (r *recent) names() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Sorted(maps.Keys(r.feeds))
}

// byKey returns a race that has been seen lately, or nil.
func (r *recent) byKey(key string) *state.Summary {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, all := range r.feeds {
		for _, s := range slices.Backward(all) {
			if s.race != nil && s.race.Race.Key == key {
				return s.race
			}
		}
	}
	return nil
}
