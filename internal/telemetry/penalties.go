package telemetry

import (
	"slices"
	"sort"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/limits"
)

// Charged is a racer's penalties up to some moment.
type Charged struct {
	Count int
	Time  time.Duration
}

// Penalties turns a running total into charges, each made once.
type Penalties struct {
	rises []rise
}

// rise is the account after the game's totals went up.
type rise struct {
	at      time.Duration
	charged Charged
	// highest is the most that the game has ever said, charged or not.
	highest Charged
	// counted says that the game sends a count of its own.
	counted bool
}

func (p *Penalties) last() rise {
	if len(p.rises) == 0 {
		return rise{}
	}
	return p.rises[len(p.rises)-1]
}

// Observe takes the totals in a sample and returns the time newly charged. A
// rise first seen while it is not chargeable is never charged.
func (p *Penalties) Observe(at time.Duration, total frame.Opt[time.Duration], count frame.Opt[int], chargeable bool) time.Duration {
	if !total.Has() && !count.Has() {
		return 0
	}
	before := p.last()
	now := before
	now.counted = before.counted || count.Has()
	now.highest.Time = max(before.highest.Time, total.Value().Round(time.Millisecond))
	now.highest.Count = max(before.highest.Count, count.Value())
	if !now.counted && now.highest.Time > before.highest.Time {
		now.highest.Count++
	}
	if now == before {
		return 0
	}
	if chargeable {
		now.charged.Time += now.highest.Time - before.highest.Time
		now.charged.Count += now.highest.Count - before.highest.Count
	}
	now.at = at
	if len(p.rises) >= limits.Changes {
		p.rises = slices.Delete(p.rises, 0, len(p.rises)/2)
	}
	p.rises = append(p.rises, now)
	return now.charged.Time - before.charged.Time
}

// Total returns everything charged so far.
func (p *Penalties) Total() Charged { return p.last().charged }

// Before returns what was charged before an instant. A charge at the very
// instant of a gate falls after that gate.
func (p *Penalties) Before(at time.Duration) Charged {
	if n := p.countBefore(at); n > 0 {
		return p.rises[n-1].charged
	}
	return Charged{}
}

func (p *Penalties) countBefore(at time.Duration) int {
	return sort.Search(len(p.rises), func(i int) bool { return p.rises[i].at >= at })
}

// Rewind undoes the rises after an instant.
func (p *Penalties) Rewind(to time.Duration) { p.rises = p.rises[:p.countBefore(to+1)] }
