package race

import (
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/standings"
	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/internal/telemetry"
)

// detail is what the full view adds to a racer's row.
func (r *run) detail(rc *racer, st *standings.Standing, bests []time.Duration) state.Detail {
	d := state.Detail{Timing: r.timing(rc, bests), Penalty: rc.penalty(), Launch: r.launchOf(rc)}
	fix, located := rc.path.Newest()
	if located {
		d.X, d.Y = new(rounded(fix.X, 100)), new(rounded(fix.Y, 100))
	}
	if st.State() != frame.Racing || st.Stale {
		return d
	}
	if v, ok := rc.verdict.Get(); ok {
		d.Guard = new(guardState(v))
	}
	if reading, ok := rc.rival.Read(); ok && located && r.clock-fix.At <= telemetry.FixLasts && rc.watching.Driving() {
		d.Rival = &state.Rival{
			ID: reading.ID, DistM: rounded(reading.Metres, 100), Near: reading.Near,
			Trend: string(reading.Trend), RateMps: rounded(reading.Rate, 100),
		}
	}
	return d
}

// fieldBests is the field's best time for each sector, or 0.
func (r *run) fieldBests() []time.Duration {
	bests := make([]time.Duration, len(r.field.Course.Gates))
	for _, rc := range r.racers {
		for i, sector := range rc.sectors.Each {
			if best, ok := sector.Best.Get(); ok && (bests[i] == 0 || best < bests[i]) {
				bests[i] = best
			}
		}
	}
	return bests
}

func (r *run) timing(rc *racer, bests []time.Duration) *state.Timing {
	theoretical, _ := rc.sectors.Theoretical()
	t := &state.Timing{Sectors: make([]state.Sector, len(bests)), TheoreticalMs: state.Ms(theoretical)}
	for i, sector := range rc.sectors.Each {
		t.Sectors[i] = state.Sector{Ms: millis(sector.Latest), BestMs: state.Ms(sector.Best.Value()), Mark: mark(sector, bests[i])}
	}
	split, hasSplit := rc.sectors.Last.Get()
	if hasSplit {
		t.LastSplit = &state.Split{Sector: split.Sector, Ms: state.Ms(split.Time), DeltaMs: millis(split.Delta), First: !split.Delta.Has()}
	}

	switch finish, finished := rc.Finished(); {
	case finished:
		if finish.Timed {
			t.RaceMs = new(state.Ms(finish.At) + state.Ms(rc.charged().Time))
		}
		if t.LapMs = millis(rc.sectors.LastLap); hasSplit && split.Sector == len(bests) && finish.Laps > 0 {
			t.Sector, t.SectorMs = split.Sector, new(state.Ms(split.Time))
		}
	case !r.start.gone:
		t.Sector = 1
	case rc.State() == frame.Racing:
		now := r.clock
		if r.phase == frame.Ended && !r.field.Flagged() {
			now = r.endedAt
		}
		live := rc.sectors.Live(&r.field.Course, &rc.penalties, now)
		t.Sector, t.SectorMs, t.LapMs = live.Sector, millis(live.SectorTime), millis(live.LapTime)
		t.RaceMs = new(state.Ms(now) + state.Ms(rc.charged().Time))
		if r.phase != frame.Ended {
			t.PotentialMs, t.VsBestMs = millis(live.Potential), millis(live.VsBest)
			t.UntilBestMs, t.OverBestMs = millis(live.UntilBest), millis(live.OverBest)
		}
	}
	return t
}

func mark(sector telemetry.Sector, fieldBest time.Duration) string {
	switch {
	case !sector.Latest.Has():
		return ""
	case !sector.LatestIsBest:
		return "slower"
	case sector.Latest.Value() == fieldBest:
		return "overall"
	}
	return "personal"
}

func (rc *racer) penalty() *state.Penalty {
	charged := rc.charged()
	p := state.Penalty{
		Count: charged.Count, TotalMs: state.Ms(charged.Time),
		InLapMs:     state.Ms(rc.sectors.LapPenalty(charged.Time, &rc.penalties)),
		InLastLapMs: state.Ms(rc.sectors.LastLapPenalty), AtFinishMs: state.Ms(rc.facts.now.finishPenalty),
	}
	if p == (state.Penalty{}) {
		return nil
	}
	return &p
}

func (r *run) launchOf(rc *racer) *state.Launch {
	sinceGo := r.clock
	if !r.start.gone {
		sinceGo = 0
	}
	launch, estimate, sent := rc.launch.Read(sinceGo)
	if !sent {
		return nil
	}
	l := &state.Launch{State: string(launch), Interpolated: estimate.Interpolated}
	if launch == telemetry.Captured {
		l.Ms = new(state.Ms(estimate.Time))
	}
	return l
}

func guardState(v telemetry.Verdict) state.Guard {
	g := state.Guard{State: string(v.State), Limit: v.Limit}
	if v.Controls {
		g.Throttle, g.Steer, g.Brake = &v.Throttle, &v.Steer, &v.Brake
	}
	return g
}
