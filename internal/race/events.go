package race

import (
	"slices"
	"sort"
	"time"

	"github.com/racefeedd/racefeedd/internal/limits"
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
	entries []loggedEvent
}

type loggedEvent struct {
	state.Event
	// at is when it happened on the race clock, and raised when we learnt of it.
	at     time.Duration
	raised time.Time
}

func (r *run) raise(at time.Duration, e state.Event) {
	l := &r.series.events
	l.last++
	e.N, e.TMs = l.last, state.Ms(at)
	if len(l.entries) >= limits.Events {
		l.entries = l.entries[1:]
		l.dropped++
	}
	l.entries = append(l.entries, loggedEvent{e, at, l.now})
}

func (l *eventLog) clear() { l.entries = nil }

func (l *eventLog) rewind(to time.Duration) {
	l.entries = slices.DeleteFunc(l.entries, func(e loggedEvent) bool { return e.at > to })
}

// raisedAfter goes by arrival time, which neither pauses nor rewinds.
func (l *eventLog) raisedAfter(t time.Time) []state.Event {
	i := sort.Search(len(l.entries), func(i int) bool { return l.entries[i].raised.After(t) })
	return l.from(max(i, len(l.entries)-limits.EventsPerState))
}

func (l *eventLog) from(i int) []state.Event {
	events := make([]state.Event, 0, len(l.entries)-i)
	for _, e := range l.entries[i:] {
		events = append(events, e.Event)
	}
	return events
}

// Events returns the present race's events.
func (s *Series) Events() []state.Event { return s.events.from(0) }

// DroppedEvents is how many events have been dropped at the limit.
func (s *Series) DroppedEvents() int64 { return s.events.dropped }
