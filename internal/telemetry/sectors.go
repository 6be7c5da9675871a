package telemetry

import (
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/laps"
)

// Sectors keeps a racer's splits, laps and bests. It is a cache over the
// racer's log, and rebuilds itself whenever the log is cut back.
type Sectors struct {
	// Each has one entry for each gate.
	Each []Sector
	// Last is the newest split.
	Last frame.Opt[Split]
	// LastLap is the last completed lap, if it was timed.
	LastLap frame.Opt[time.Duration]
	// LastLapPenalty is that lap's share of charged time.
	LastLapPenalty time.Duration
	Best           frame.Opt[BestLap]

	watch          stopwatch
	read, revision int
	lapTimed       bool
}

// Sector is a racer's latest and best time for one sector.
type Sector struct {
	Latest, Best frame.Opt[time.Duration]
	// LatestIsBest says that Latest counted and is at least as good as any before.
	LatestIsBest bool
}

// Split is a sector time, against the racer's previous best for that sector.
type Split struct {
	Sector int
	Time   time.Duration
	Delta  frame.Opt[time.Duration]
}

// BestLap is a lap that was really completed.
type BestLap struct {
	Lap      int
	Time, At time.Duration
}

// Reset has the next Update read the log from its start.
func (s *Sectors) Reset() { *s = Sectors{} }

// Update reads what is new in the log, and calls lap for each line in that.
func (s *Sectors) Update(c *laps.Course, log *laps.Log, p *Penalties, lap func(Timed)) {
	if s.revision != log.Revision() || len(s.Each) != len(c.Gates) {
		*s = Sectors{Each: make([]Sector, len(c.Gates)), revision: log.Revision()}
	}
	for ; s.read < len(log.Crossings()) && log.Crossings()[s.read].At <= longestTiming; s.read++ {
		t := s.watch.next(c, p, log.Crossings()[s.read])
		if split, ok := t.Split.Get(); ok {
			s.addSplit(t.Gate, split, !t.SectorVoid)
		}
		if t.Line && t.Lap > 0 {
			s.addLap(t)
			// An untimed first entry is where the racer was found, not a lap.
			if s.read > 0 || t.Timed {
				lap(t)
			}
		}
	}
}

func (s *Sectors) addSplit(gate int, took time.Duration, counts bool) {
	sector := &s.Each[gate-1]
	split := Split{Sector: gate, Time: took}
	best, hasBest := sector.Best.Get()
	if hasBest {
		split.Delta = frame.Some(took - best)
	}
	s.Last, sector.Latest = frame.Some(split), frame.Some(took)
	if sector.LatestIsBest = counts && took > 0 && (!hasBest || took <= best); sector.LatestIsBest {
		sector.Best = frame.Some(took)
	}
}

func (s *Sectors) addLap(t Timed) {
	s.LastLap, s.LastLapPenalty = t.LapTime, t.Penalty
	took := t.LapTime.Value()
	s.lapTimed = s.lapTimed || took > 0
	if best, ok := s.Best.Get(); took > 0 && !t.LapVoid && (!ok || took < best.Time) {
		s.Best = frame.Some(BestLap{t.Lap, took, t.At})
	}
}

// Timed reports whether the racer has any split or lap.
func (s *Sectors) Timed() bool { return s.Last.Has() || s.lapTimed }

// Theoretical is the sum of the best sectors, once every sector has one.
func (s *Sectors) Theoretical() (time.Duration, bool) { return sumOfBests(s.Each) }

// sumOfBests cannot overflow: 256 gates of 30 days each are 21 years.
func sumOfBests(sectors []Sector) (sum time.Duration, ok bool) {
	for _, sector := range sectors {
		if !sector.Best.Has() {
			return 0, false
		}
		sum += sector.Best.Value()
	}
	return sum, true
}

// LapPenalty is the share of charged time in the lap in progress.
func (s *Sectors) LapPenalty(total time.Duration, p *Penalties) time.Duration {
	return total - p.Before(s.watch.line.Value().At).Time
}

// Live is the lap in progress. All its times include charged penalties.
type Live struct {
	// Sector counts from 1. It is 0 while the racer has not been located.
	Sector              int
	SectorTime, LapTime frame.Opt[time.Duration]
	Potential, VsBest   frame.Opt[time.Duration]
	UntilBest, OverBest frame.Opt[time.Duration]
}

// Live describes the lap in progress at the race clock now.
func (s *Sectors) Live(c *laps.Course, p *Penalties, now time.Duration) (live Live) {
	gate, located := s.watch.gate.Get()
	if !located {
		return live
	}
	live.Sector = gate.Gate%len(c.Gates) + 1
	if now > longestTiming {
		return live
	}
	own := now.Round(time.Millisecond) + p.Total().Time
	if start, ok := s.watch.sectorStart(c); ok {
		live.SectorTime = frame.Some(max(0, own-elapsed(start.At, p)))
	}
	if start, ok := s.watch.lapStart(); ok {
		live.LapTime = frame.Some(max(0, own-elapsed(start.At, p)))
	}

	best, hasBest := s.Each[live.Sector-1].Best.Get()
	if !s.lapTimed || !hasBest || !live.SectorTime.Has() {
		return live
	}
	left := best - live.SectorTime.Value()
	if left >= 0 {
		live.UntilBest = frame.Some(left)
	} else {
		live.OverBest = frame.Some(-left)
	}
	if later, ok := sumOfBests(s.Each[live.Sector:]); ok && live.LapTime.Has() {
		live.Potential = frame.Some(live.LapTime.Value() + max(0, left) + later)
		if bestLap, ok := s.Best.Get(); ok {
			live.VsBest = frame.Some(live.Potential.Value() - bestLap.Time)
		}
	}
	return live
}
