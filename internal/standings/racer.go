package standings

import (
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/laps"
	"github.com/racefeedd/racefeedd/internal/timeline"
)

// Facts are what the game has said of a racer. A rewind restores them.
type Facts struct {
	Pos               frame.Opt[int]
	Status            frame.Opt[frame.Status]
	Result            frame.Opt[frame.Result]
	Pit, Invalid      frame.Opt[bool]
	Rival             frame.Opt[string]
	FinishPenalty     time.Duration
	Stops, Recoveries int
}

// Merge applies the facts that a sample mentions.
func (f *Facts) Merge(s *frame.Sample) {
	f.Pos.Merge(s.Pos)
	f.Status.Merge(s.Status)
	f.Result.Merge(s.Result)
	f.Pit.Merge(s.Pit)
	f.Invalid.Merge(s.Invalid)
	f.Rival.Merge(s.Rival)
	f.FinishPenalty = s.FinishPenalty.Or(f.FinishPenalty).Round(time.Millisecond)
	f.Recoveries = s.Recoveries.Or(f.Recoveries)
}

// Racer is one member of a Field. Only the Field moves it.
type Racer struct {
	ID   string
	Laps *laps.Tracker
	// joined is the racer's place in the order of joining, which settles ties.
	joined  int
	facts   timeline.Log[Facts]
	history History
	// declared is the finish that the game announced.
	declared timeline.Log[frame.Opt[Finish]]
	// drivingAt is the newest instant that the racer was still driving up to.
	drivingAt frame.Opt[time.Duration]
	// finish is cached by Field.judge.
	finish frame.Opt[Finish]
}

// Facts returns what the game has said. The caller must not change it.
func (r *Racer) Facts() *Facts { return &r.facts.Now }

func (r *Racer) result() frame.Result { return r.facts.Now.Result.Value() }

// sent is the status that the game has given the racer.
func (r *Racer) sent() frame.Status { return r.facts.Now.Status.Or(frame.Racing) }

// out reports whether the game has retired or disqualified the racer.
func (r *Racer) out() bool { return r.sent() == frame.Retired || r.sent() == frame.Disqualified }

func (r *Racer) driving() bool { return !r.finish.Has() && !r.out() }

// BestLap is the racer's best lap, by the game's word or ours, and when it was set.
func (r *Racer) BestLap() (lap, at time.Duration, ok bool) {
	best, ok := r.Laps.Times().Best.Get()
	if official, has := r.result().BestLap.Get(); has {
		return official.Round(time.Millisecond), best.At, true
	}
	return best.Time, best.At, ok
}

// resume cuts the history back to the sample from which the racer goes on.
func (r *Racer) resume(p laps.Point, ok bool) {
	if ok {
		r.history.Rewind(p)
	} else {
		r.history = History{}
	}
}
