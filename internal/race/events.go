package race

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/race/timeline"
	"github.com/racefeedd/racefeedd/internal/state"
)

// EventsLinger is how long an event stays in the state message.
const EventsLinger = 3 * time.Second

// eventLog is the present race's events. Their numbers go on across races.
type eventLog struct {
	// now is the arrival time of the frame being applied.
	now     time.Time
	last    int64
	dropped int64
	// revision counts the changes other than a new event at the end.
	revision int
	// laps has a limit of its own, so that a long race's laps push out nothing else.
	laps   timeline.History[lapEvent]
	others timeline.History[loggedEvent]
	// retracted is what was lately taken off the log. One that proves true after
	// all keeps its number, so that viewers do not see it twice.
	retracted []retraction
}

type loggedEvent struct {
	state.Event
	// at is when it happened and seen when we learnt of it, on the race clock.
	at, seen time.Duration
	raised   time.Time
	// cuts are the parts of a penalty that have been withdrawn.
	cuts []cut
}

// lapEvent is a loggedEvent of a lap, in a quarter of the room. A long race has little else.
type lapEvent struct {
	id              string
	lap             int
	n, ms, raisedNs int64
	at, seen        time.Duration
}

func (e *lapEvent) logged() loggedEvent {
	return loggedEvent{
		Event: state.Event{N: e.n, Type: state.EventLap, TMs: state.Ms(e.at), ID: e.id, Lap: e.lap, Ms: e.ms},
		at:    e.at, seen: e.seen, raised: time.Unix(0, e.raisedNs),
	}
}

func logged(laps []lapEvent) []loggedEvent {
	events := make([]loggedEvent, len(laps))
	for i := range laps {
		events[i] = laps[i].logged()
	}
	return events
}

type retraction struct {
	loggedEvent
	retractedAt time.Duration
}

type cut struct {
	at time.Duration
	ms int64
}

// ms is the event's time, less what has been withdrawn.
func (e *loggedEvent) ms() int64 {
	ms := e.Ms
	for _, c := range e.cuts {
		ms -= c.ms
	}
	return ms
}

func (r *run) raise(at time.Duration, e state.Event) {
	l := &r.series.events
	e.TMs = state.Ms(at)
	if isIncident(e.Type) {
		e.Lap, e.At = r.byID[e.ID].lapAt(at), r.timeOfDay(at)
	}
	same := func(old retraction) bool {
		old.N = 0
		return old.Event == e && r.clock.now-old.retractedAt <= placeHolds
	}
	if i := slices.IndexFunc(l.retracted, same); i >= 0 {
		again := l.retracted[i].loggedEvent
		again.seen = r.clock.now
		l.revision++
		if l.insert(again) {
			return
		}
	}
	l.last++
	e.N = l.last
	l.insert(loggedEvent{Event: e, at: at, seen: r.clock.now, raised: l.now})
}

// insert puts an event in its place, and reports false if its number is taken.
func (l *eventLog) insert(e loggedEvent) bool {
	if e.Type != state.EventLap {
		i, taken := slices.BinarySearchFunc(l.others, e, byNumber)
		if !taken {
			l.others = within(l.others.Insert(i, e), limits.Events, &l.dropped)
		}
		return !taken
	}
	i, taken := slices.BinarySearchFunc(l.laps, e.N, func(other lapEvent, n int64) int { return cmp.Compare(other.n, n) })
	if !taken {
		lap := lapEvent{id: e.ID, lap: e.Lap, n: e.N, ms: e.Ms, raisedNs: e.raised.UnixNano(), at: e.at, seen: e.seen}
		l.laps = within(l.laps.Insert(i, lap), limits.LapEvents, &l.dropped)
	}
	return !taken
}

// within drops and counts the oldest event of a list that has grown past its limit.
func within[T any](list timeline.History[T], limit int, dropped *int64) timeline.History[T] {
	if len(list) <= limit {
		return list
	}
	*dropped++
	return list[1:]
}

// remove takes off the events that match.
func (l *eventLog) remove(matches func(*loggedEvent) bool) {
	var lap loggedEvent
	l.laps = l.laps.Without(func(e *lapEvent) bool {
		lap = e.logged()
		return matches(&lap)
	})
	l.others = l.others.Without(matches)
}

// setCuts changes the cuts of one of the other events.
func (l *eventLog) setCuts(i int, cuts []cut) {
	e := l.others[i]
	e.cuts = cuts
	l.replace(i, e)
}

// replace puts an event in the place of one of the other events.
func (l *eventLog) replace(i int, e loggedEvent) {
	l.others = append(append(l.others.Cut(i), e), l.others[i+1:]...)
}

func byNumber(a, b loggedEvent) int { return cmp.Compare(a.N, b.N) }

func (l *eventLog) clear() { l.laps, l.others, l.retracted = nil, nil, nil }

// derived reports whether an event follows from the order and the logs, and not from one sample.
func (e *loggedEvent) derived() bool {
	switch e.Type {
	case state.EventLap, state.EventFastestLap, state.EventOvertake, state.EventLeadChange, state.EventFinished, state.EventRetired:
		return true
	}
	return false
}

// retract takes off the derived events that were learnt of after an instant. The
// next review raises again those that still follow.
func (l *eventLog) retract(after, now time.Duration) {
	l.revision++
	l.remove(func(e *loggedEvent) bool {
		if e.seen <= after || !e.derived() {
			return false
		}
		l.retracted = append(l.retracted[max(0, len(l.retracted)+1-limits.EventsPerState):], retraction{*e, now})
		return true
	})
}

// rewind puts the log back as it was at an instant.
func (l *eventLog) rewind(to time.Duration) {
	l.revision++
	l.remove(func(e *loggedEvent) bool { return e.at > to || (e.seen > to && e.derived()) })
	l.retracted = slices.DeleteFunc(l.retracted, func(e retraction) bool {
		if e.retractedAt > to && e.seen <= to {
			l.insert(e.loggedEvent)
		}
		return e.retractedAt > to
	})
	for i := range l.others {
		cuts := l.others[i].cuts
		if len(cuts) > 0 {
			l.setCuts(i, slices.DeleteFunc(slices.Clone(cuts), func(c cut) bool { return c.at > to }))
		}
	}
}

// withdrawPenalties cuts a racer's penalties at the finish down to their new
// total: one of just the right size if there is one, and otherwise the newest.
func (l *eventLog) withdrawPenalties(id string, total int64, at time.Duration) {
	l.revision++
	var given []int
	excess := -total
	for i := len(l.others) - 1; i >= 0; i-- {
		if e := &l.others[i]; e.AtFinish && e.ID == id && e.ms() > 0 {
			given, excess = append(given, i), excess+e.ms()
		}
	}
	if i := slices.IndexFunc(given, func(i int) bool { return l.others[i].ms() == excess }); i >= 0 {
		given = given[i : i+1]
	}
	for _, i := range given {
		if ms := min(excess, l.others[i].ms()); ms > 0 {
			l.setCuts(i, append(slices.Clip(l.others[i].cuts), cut{at, ms}))
			excess -= ms
		}
	}
}

// raisedAfter goes by arrival time, which neither pauses nor rewinds.
func (l *eventLog) raisedAfter(t time.Time, most int) []loggedEvent {
	laps := l.laps[max(0, len(l.laps)-most):]
	laps = laps[sort.Search(len(laps), func(i int) bool { return laps[i].raisedNs > t.UnixNano() }):]
	others := l.others[max(0, len(l.others)-most):]
	events := append(logged(laps), others[sort.Search(len(others), func(i int) bool { return others[i].raised.After(t) }):]...)
	slices.SortFunc(events, byNumber)
	return events[max(0, len(events)-most):]
}

// DroppedEvents is how many events have been dropped at the limit.
func (s *Series) DroppedEvents() int64 { return s.events.dropped }
