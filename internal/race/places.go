package race

import (
	"slices"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/standings"
	"github.com/racefeedd/racefeedd/internal/state"
)

// placeHolds is how long a change of place must last to be an event, so that
// two cars side by side raise none.
const placeHolds = time.Second

// places watches the order for changes that hold.
type places struct {
	// order is the last one seen, of those racers that had anything to be ordered by.
	order, scratch []*standings.Racer
	// pending has the passes that have not held for long enough, oldest first.
	// One that is missing from open has been reversed.
	pending []*pass
	open    map[pair]*pass

	leader, challenger *standings.Racer
	challengerSince    time.Duration
	// comparedAt is the instant at which the field was last compared.
	comparedAt  time.Duration
	reviewedFor moment
}

// pair is a racer and the one that it passed.
type pair struct{ by, of *standings.Racer }

type pass struct {
	pair
	since time.Duration
}

// awaitsSamples reports whether the field is still compared where it last was,
// because some racer has yet to reach the present instant.
func (r *run) awaitsSamples() bool {
	return r.places.comparedAt < r.clock.now && r.places.comparedAt == r.field.SharedInstant()
}

// hasHeld reports whether a change of place has lasted long enough. Time for
// which some racer's samples are still on their way does not count.
func (r *run) hasHeld(since time.Duration) bool {
	if r.clock.now-r.places.comparedAt < placeHolds {
		return r.places.comparedAt-since >= placeHolds
	}
	return r.clock.now-since >= placeHolds
}

// review orders the field after a frame and raises the events that follow from that.
func (r *run) review() {
	if !r.start.started {
		return
	}
	if !r.start.countdown && r.start.onGrid(r.clock.now) {
		r.noteGrid()
	}
	order := r.field.Order(r.clock.now)
	for i, member := range order {
		r.announceStatus(member, i+1)
	}

	p := &r.places
	p.comparedAt = r.field.SharedInstant()
	now := p.scratch[:0]
	for _, member := range order {
		if member.Comparable() {
			now = append(now, member.Racer)
		}
	}
	if r.isRace() && !slices.Equal(now, p.order) {
		r.notePasses(now)
	}
	p.order, p.scratch = now, p.order
	r.announcePasses(order)
	r.announceLeader()
}

func (r *run) announceStatus(member *standings.Standing, pos int) {
	status := member.Status
	rc := r.byID[member.ID]
	if status == rc.announced {
		return
	}
	rc.announced = status
	switch finish, _ := r.field.Finish(rc.member); {
	// How a racer stood when it was first heard of is not news.
	case status == frame.Racing || rc.since == r.clock.now:
	case status == frame.Finished:
		event := state.Event{Type: state.EventFinished, ID: rc.id, Pos: pos}
		if total, ok := r.field.FinishTime(member.Racer); ok {
			event.Ms = state.Ms(total)
		}
		r.raise(finish.At, event)
	case status == frame.Disqualified:
		r.raise(r.clock.now, state.Event{Type: state.EventRetired, ID: rc.id, Status: string(status)})
	default:
		r.raise(r.clock.now, state.Event{Type: state.EventRetired, ID: rc.id})
	}
}

// notePasses finds each pair that has changed places since the last order.
func (r *run) notePasses(now []*standings.Racer) {
	p := &r.places
	if p.open == nil {
		p.open = map[pair]*pass{}
	}
	was := make(map[*standings.Racer]int, len(p.order))
	for i, member := range p.order {
		was[member] = i
	}
	// An insertion sort back into the old order swaps exactly those pairs.
	undo := slices.DeleteFunc(slices.Clone(now), func(m *standings.Racer) bool { _, known := was[m]; return !known })
	for i := 1; i < len(undo); i++ {
		for j := i; j > 0 && was[undo[j-1]] > was[undo[j]]; j-- {
			r.notePass(undo[j-1], undo[j])
			undo[j-1], undo[j] = undo[j], undo[j-1]
		}
	}
	if len(p.pending) > 2*len(p.open)+64 {
		p.pending = slices.DeleteFunc(p.pending, func(x *pass) bool { return p.open[x.pair] != x })
	}
}

func (r *run) notePass(by, of *standings.Racer) {
	p := &r.places
	if reverse := (pair{of, by}); p.open[reverse] != nil {
		delete(p.open, reverse)
		return
	}
	x := &pass{pair{by, of}, r.clock.now}
	p.open[x.pair], p.pending = x, append(p.pending, x)
}

func (r *run) announcePasses(order []*standings.Standing) {
	p := &r.places
	for len(p.pending) > 0 && r.hasHeld(p.pending[0].since) {
		x := p.pending[0]
		if p.pending = p.pending[1:]; p.open[x.pair] != x {
			continue
		}
		delete(p.open, x.pair)
		// Driving past a car that is parked, silent or in the pits is no overtake.
		place := func(member *standings.Racer) int {
			return slices.IndexFunc(order, func(s *standings.Standing) bool { return s.Racer == member })
		}
		if order[place(x.of)].Status == frame.Racing && !x.of.Facts().Pit.Value() && (!x.of.Laps.HasDist() || x.of.Laps.Newest().At >= x.since) {
			r.raise(x.since, state.Event{Type: state.EventOvertake, ID: x.by.ID, Passed: x.of.ID, Pos: place(x.by) + 1})
		}
	}
}

func (r *run) announceLeader() {
	p := &r.places
	if len(p.order) == 0 {
		return
	}
	first := p.order[0]
	// The first leader is whoever is in front once the whole field has been heard.
	if p.leader == nil || (r.byID[first.ID].since == r.clock.now && r.isRace()) {
		p.leader = first
	}
	if first != p.challenger {
		p.challenger, p.challengerSince = first, r.clock.now
	}
	if first != p.leader && r.hasHeld(p.challengerSince) {
		r.raise(p.challengerSince, state.Event{Type: state.EventLeadChange, ID: first.ID, Passed: p.leader.ID})
		p.leader = first
	}
}
