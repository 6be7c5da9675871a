package telemetry

import (
	"math"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
)

// FixLasts is how long a position says anything about where a car is.
const FixLasts = time.Second

// Fix is a car's position on the ground plane at an instant.
type Fix struct {
	At   time.Duration
	X, Y float64
	// Steady says that the car is grounded, with physics ready.
	Steady bool
}

// Metres is the straight-line distance between two fixes.
func (f Fix) Metres(to Fix) float64 {
	dx, dy := f.X-to.X, f.Y-to.Y
	return math.Sqrt(dx*dx + dy*dy)
}

// Path is a car's last few positions, so that two cars sampled at different
// instants can be compared at one.
type Path struct {
	// fixes has the newest first.
	fixes [4]Fix
	n     int
}

// Observe takes a sample, and reports whether it says anything of position.
// One that is not finite wipes the path.
func (p *Path) Observe(at time.Duration, m *frame.Motion) bool {
	if !m.X.Has() && !m.Y.Has() {
		return false
	}
	fix := Fix{at, m.X.Or(math.NaN()), m.Y.Or(math.NaN()), m.Grounded.Or(true) && m.PhysicsReady.Or(true)}
	if !frame.Finite(fix.X) || !frame.Finite(fix.Y) {
		p.Clear()
		return true
	}
	if p.n == 0 || p.fixes[0].At != at {
		copy(p.fixes[1:], p.fixes[:])
		p.n = min(p.n+1, len(p.fixes))
	}
	p.fixes[0] = fix
	return true
}

// Clear forgets the path.
func (p *Path) Clear() { p.n = 0 }

// Newest returns the newest position.
func (p *Path) Newest() (Fix, bool) { return p.fixes[0], p.n > 0 }

// IsAt reports whether the newest position is that of an instant.
func (p *Path) IsAt(at time.Duration) bool { return p.n > 0 && p.fixes[0].At == at }

// At returns the position at an instant between two samples.
func (p *Path) At(at time.Duration) (Fix, bool) {
	for i := range p.n {
		switch fix := p.fixes[i]; {
		case fix.At == at:
			return fix, true
		case fix.At < at && i > 0:
			return between(fix, p.fixes[i-1], at), p.fixes[i-1].At-fix.At <= FixLasts
		}
	}
	return Fix{}, false
}

// Around returns the position at an instant near the newest sample, projected
// if need be. It is good for choosing a rival, and is never published.
func (p *Path) Around(at time.Duration) (Fix, bool) {
	switch newest := p.fixes[0]; {
	case p.n == 0 || (at-newest.At).Abs() > FixLasts:
		return Fix{}, false
	case p.n == 1 || newest.At == at:
		return newest, true
	default:
		return between(p.fixes[1], newest, at), true
	}
}

func between(a, b Fix, at time.Duration) Fix {
	share := float64(at-a.At) / float64(b.At-a.At)
	return Fix{at, a.X + (b.X-a.X)*share, a.Y + (b.Y-a.Y)*share, a.Steady && b.Steady && b.At-a.At <= longestFrame}
}
