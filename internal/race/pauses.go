package race

import (
	"slices"
	"sort"
	"time"

	"github.com/racefeedd/racefeedd/internal/limits"
)

// pauses are the spans of the sender's clock that are not race time. They are
// kept, not just summed, because a game repeats gate times from before a pause.
type pauses []pause

type pause struct {
	from, until time.Duration
	// earlier is the length of all the pauses before this one.
	earlier time.Duration
}

// raceTime converts a time on the sender's clock.
func (p pauses) raceTime(sent time.Duration) time.Duration {
	i := sort.Search(len(p), func(i int) bool { return p[i].from >= sent })
	if i == 0 {
		return sent
	}
	last := p[i-1]
	return sent - last.earlier - (min(sent, last.until) - last.from)
}

func (p *pauses) add(from, until time.Duration) {
	if n := len(*p); n > 0 && (*p)[n-1].until == from {
		(*p)[n-1].until = until
		return
	}
	next := pause{from, until, from - p.raceTime(from)}
	if len(*p) >= limits.Changes {
		*p = slices.Delete(*p, 0, len(*p)/2)
	}
	*p = append(*p, next)
}

func (p *pauses) rewind(to time.Duration) {
	*p = slices.DeleteFunc(*p, func(x pause) bool { return x.from >= to })
	if n := len(*p); n > 0 {
		(*p)[n-1].until = min((*p)[n-1].until, to)
	}
}
