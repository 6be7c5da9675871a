package replay

import (
	"sync"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/race/feed"
	"github.com/racefeedd/racefeedd/internal/recording/playback"
	"github.com/racefeedd/racefeedd/internal/state"
)

// milestoneWork is a feed's work between two milestones. A milestone costs a state message, which
// is too much for every datagram.
const milestoneWork = 512 << 10

// milestone is how far a feed had got after some items of the recording.
type milestone struct {
	items int64
	run   int
	key   string
	// lap is the leader's, and 0 before GO.
	lap     int
	clockMs int64
	// event is the number of the run's newest event, and 0 if it has none.
	event int64
}

// milestone tells how far a feed has got with the item that was applied last.
func (cur *cursor) milestone(f *feed.Feed) milestone {
	m := cur.StateAt(f, cur.last, limits.ArrivalTime)
	k := milestone{items: cur.items, run: m.Race.Run, key: m.Race.Key}
	if m.Race.TMs != nil {
		k.clockMs = *m.Race.TMs
	}
	if k.clockMs >= 0 && m.Race.Phase != state.PhaseCountdown {
		k.lap = m.Race.Lap
	}
	if len(m.Events) > 0 {
		k.event = m.Events[len(m.Events)-1].N
	}
	return k
}

// index is what has been learnt of the recording by playing it. It takes each
// item from whichever cursor gets there first, and so only once.
type index struct {
	note func(*frame.Report)

	mu sync.Mutex
	// played is how many items it has taken.
	played int64
	// room is how many more milestones it may keep.
	room  int
	feeds map[string]*feedMilestones
	// first names the first feed that was seen.
	first string
}

type feedMilestones struct {
	milestones []milestone
	// work is the feed's since its last milestone, and holding what it said after its last item.
	work    int
	holding bool
}

// take is given every item that a cursor has applied. A feed that is nil gets no milestone.
func (x *index) take(at *cursor, item *playback.Item, f *feed.Feed) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if at.items <= x.played {
		return
	}
	x.played = at.items
	if f != nil || item.Refused {
		x.note(&item.Report)
	}
	if f == nil || x.room == 0 {
		return
	}
	fm := x.feeds[item.Feed]
	if fm == nil {
		fm = &feedMilestones{}
		x.feeds[item.Feed] = fm
		if x.first == "" {
			x.first = item.Feed
		}
	}
	// A frame is held before it rewinds the race, so a milestone then shows how far the race got.
	mayRewind := f.Holding() && !fm.holding
	fm.work, fm.holding = fm.work+item.Size(), f.Holding()
	if len(fm.milestones) == 0 || fm.work >= milestoneWork || mayRewind || f.Run() != fm.milestones[len(fm.milestones)-1].run {
		fm.milestones, fm.work = append(fm.milestones, at.milestone(f)), 0
		x.room--
	}
}

// milestone returns a feed's milestone i, if there is one yet. No name means the first feed.
func (x *index) milestone(name string, i int) (milestone, bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if name == "" {
		name = x.first
	}
	if fm := x.feeds[name]; fm != nil && i < len(fm.milestones) {
		return fm.milestones[i], true
	}
	return milestone{}, false
}

// extent returns how many items have been played, the first feed's name, and whether milestones are still being kept.
func (x *index) extent() (played int64, first string, keeping bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.played, x.first, x.room > 0
}
