package f1

import "time"

const (
	// historyLaps and mostStints are the sizes of the packets' lists.
	historyLaps, mostStints = 100, 8
)

type pastLap struct {
	time    time.Duration
	sectors [line]time.Duration
	valid   bool
}

// history returns one car's laps. The last may be unfinished, and then has no time.
func (p *Packet) history() (car int, laps []pastLap) {
	w, stride := p.body(), p.layout.history.stride
	laps = make([]pastLap, min(w.u8(1), historyLaps))
	for i := range laps {
		lap := w[7+i*stride:]
		laps[i] = pastLap{time: p.lapTime(lap, 0), valid: lap.u8(stride-1)&1 != 0}
		for k := range laps[i].sectors {
			laps[i].sectors[k] = p.split(lap, 4+k*(stride-5)/line)
		}
	}
	return w.u8(0), laps
}

// stint is a set of tyres: its visual compound, and the last lap that began on it.
type stint struct{ tyre, lastLap int }

// stints are in order, and those that are not in use are zero.
type stints [mostStints]stint

// newStint takes the game's last lap, which counts from 0: in real packets, the
// lap that ends in the pit lane is the one after it.
func newStint(tyre, lastLap int) stint { return stint{tyre, lastLap + 1} }

func (p *Packet) historyStints() (all stints) {
	w := p.body()[7+historyLaps*p.layout.history.stride:]
	for i := range min(p.body().u8(2), mostStints) {
		all[i] = newStint(w.u8(3*i+2), w.u8(3*i))
	}
	return all
}

// finalStints is empty before format 2022, which does not say where they end.
func (p *Packet) finalStints(car int) (all stints) {
	l := &p.layout.classification
	if !l.stintEnds {
		return all
	}
	w := p.body()[1+car*l.stride+l.best+14:]
	for i := range min(w.u8(0), mostStints) {
		all[i] = newStint(w.u8(1+mostStints+i), w.u8(1+2*mostStints+i))
	}
	return all
}

// on returns a lap's tyre, and whether that was new after a stop.
func (all *stints) on(lap int) (tyre string, changed bool) {
	from := 1
	for i, s := range all {
		if lap <= s.lastLap {
			return tyres[s.tyre], i > 0 && lap == from
		}
		from = max(from, s.lastLap+1)
	}
	return "", false
}
