package stewards

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/racefeedd/racefeedd/internal/league/archive"
	"github.com/racefeedd/racefeedd/internal/state"
)

// A race numbers its own events, and a recording must give the same numbers
// without the rulings. So the event of a ruling is put in afterwards, and every
// later event of the feed is moved up by one to make room.

// notice is the making or the withdrawal of a ruling.
type notice struct {
	archive.Moment
	event state.Event
}

// notices are one race's, in the order of their events.
type notices []notice

// noticesOf returns the notices of rulings. place, unless nil, may move each to after a later event.
func noticesOf(rulings []archive.Ruling, place func(*notice)) (all notices) {
	for _, r := range rulings {
		if !r.Announced() {
			continue
		}
		e := state.Event{
			Type: state.EventRuling, ID: r.ID, Ruling: r.N, Kind: r.Kind, Ms: r.Ms, Places: r.Places, Closes: r.Closes, Lap: r.Lap, Status: r.Status, Reason: r.Reason,
		}
		all = append(all, notice{r.Made, e})
		e.Withdrawn = true
		if r.Withdrawn != nil {
			all = append(all, notice{*r.Withdrawn, e})
		}
	}
	for i := 0; place != nil && i < len(all); i++ {
		place(&all[i])
	}
	slices.SortStableFunc(all, func(a, b notice) int { return cmp.Or(cmp.Compare(a.AfterEvent, b.AfterEvent), a.At.Compare(b.At)) })
	return all
}

// merge renumbers a race's events and adds those notices that are wanted.
// earlier is how many notices the feed's earlier races had.
func (all notices) merge(events []state.Event, earlier int64, wanted func(notice) bool) []state.Event {
	if len(all) == 0 && earlier == 0 {
		return events
	}
	merged := make([]state.Event, 0, len(events))
	for _, e := range events {
		e.N += earlier + int64(sort.Search(len(all), func(i int) bool { return all[i].AfterEvent >= e.N }))
		merged = append(merged, e)
	}
	for i, n := range all {
		n.event.N, n.event.TMs = earlier+n.AfterEvent+int64(i)+1, n.TMs
		if wanted(n) {
			merged = append(merged, n.event)
		}
	}
	slices.SortFunc(merged, func(a, b state.Event) int { return cmp.Compare(a.N, b.N) })
	return merged
}

// ownNumber undoes merge. For a notice it gives the race's last event before it.
func (all notices) ownNumber(shown, earlier int64) int64 {
	shown -= earlier
	return shown - int64(sort.Search(len(all), func(i int) bool { return all[i].AfterEvent+int64(i)+1 > shown }))
}

// numbering is what the desk knows of one feed's event numbers in its present epoch.
type numbering struct {
	epoch string
	run   int
	// highest is the highest of the race's own numbers that viewers may have seen.
	highest int64
	// jumped is when a replay last went to another place. It is zero on a live feed.
	jumped time.Time
	// steps says, for each race that had notices, how many the feed had had by its end.
	steps []step
	// placed has the event that each notice follows, and shown the notices of the present race.
	placed map[state.Event]int64
	shown  notices
}

func newNumbering(epoch string, run int) *numbering {
	return &numbering{epoch: epoch, run: run, placed: map[state.Event]int64{}}
}

// notices returns those of a race, some of whose events viewers are about to see. Events
// may have gone out while a new ruling was being stored, and its notice follows them, so that they keep their numbers.
func (n *numbering) notices(run int, rulings []archive.Ruling, events []state.Event) notices {
	all := noticesOf(rulings, func(e *notice) {
		after, known := n.placed[e.event]
		if !known && run == n.run {
			after = max(e.AfterEvent, n.highest)
			n.placed[e.event] = after
		}
		e.AfterEvent = max(e.AfterEvent, after)
	})
	if run == n.run && len(all) >= len(n.shown) {
		n.shown = all
	}
	if run == n.run && len(events) > 0 {
		n.highest = max(n.highest, events[len(events)-1].N)
	}
	return all
}

type step struct {
	run   int
	total int64
}

// earlier is how many notices came before a race.
func (n *numbering) earlier(run int) int64 {
	for _, s := range slices.Backward(n.steps) {
		if s.run < run {
			return s.total
		}
	}
	return 0
}
