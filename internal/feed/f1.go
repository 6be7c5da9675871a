package feed

import (
	"bytes"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/ingest/f1"
	"github.com/racefeedd/racefeedd/internal/limits"
)

// mostUnwritten is how many F1 packets may wait to learn which race they are
// in. It is two seconds' worth at the game's highest rate, or minutes in a lobby.
const mostUnwritten = 1024

// f1FeedName names a game's feed after its machine, since its port and its
// session both change. A zone is left out because a recording does not keep it.
func f1FeedName(from netip.Addr) string {
	if !from.IsValid() {
		return "f1"
	}
	return "f1-" + strings.ReplaceAll(Host(from.WithZone("")).String(), ":", "-")
}

func (f *Feed) applyF1(in *Input) Outcome {
	if f.game == nil {
		f.game = &f1.Translator{}
	}
	f.takeF1(f.game.Settle(in.packet, in.At), in.At)
	f.current = in.Datagram
	if f.journal != nil && !f.game.IsStraggler(in.packet, in.At) {
		f.unwritten = append(f.unwritten, in.Datagram)
	}
	frames, problem := f.game.Take(in.packet, in.At)
	f.takeF1(frames, in.At)

	out := Outcome{Problems: f.gameProblems}
	if f.gameProblems = nil; problem != nil {
		out.Problems = append(out.Problems, problem)
	}
	return out
}

// expireF1 applies the frames that have waited long enough, each at the instant
// at which it fell due, so that it makes no difference when the ticks come.
func (f *Feed) expireF1(passed func(deadline time.Time) bool) {
	for f.game != nil {
		deadline, ok := f.game.Deadline()
		if !ok || !passed(deadline) {
			return
		}
		f.takeF1(f.game.Expire(deadline), deadline)
	}
}

// takeF1 applies frames, and then records the packets whose race is known.
func (f *Feed) takeF1(frames []*frame.Frame, at time.Time) {
	for _, fr := range frames {
		f.applyingF1 = true
		if problems := f.Series.Apply(fr, at, 0).Problems; len(f.gameProblems) < limits.Racers {
			f.gameProblems = append(f.gameProblems, problems...)
		}
	}
	if unsure := f.Run() == 0 || f.Holding() || f.game.Waiting(); !unsure || len(f.unwritten) >= mostUnwritten {
		f.writeUnwritten()
	}
}

// openF1 starts a race's recording with the names and settings that the game
// sent earlier, unless those very packets are about to be written.
func (f *Feed) openF1(first frame.Datagram) {
	for _, data := range f.game.Remembered() {
		if !slices.ContainsFunc(f.unwritten, func(d frame.Datagram) bool { return bytes.Equal(d.Data, data) }) {
			f.journal.Append(frame.Datagram{At: first.At, From: first.From, Data: data})
		}
	}
}
