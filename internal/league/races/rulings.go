package races

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/racefeedd/racefeedd/internal/league/archive"
	"github.com/racefeedd/racefeedd/internal/league/stewards"
	"github.com/racefeedd/racefeedd/internal/state"
)

// Invalid is the error for a ruling that is wrong in itself, or wrong for its race.
type Invalid struct{ error }

// Rule stores a ruling on a race, and returns it with its number. A query that names no
// run means the present race even before anything is timed, so that a ruling on the grid does not change the session before.
func (f *Finder) Rule(ctx context.Context, q Query, ruling state.Ruling) (archive.Ruling, error) {
	v := f.viewAt(ctx, 0)
	v.save = true
	race, err := v.find(q, archive.Laps|archive.Events)
	if err != nil {
		return archive.Ruling{}, err
	}
	err = stewards.Check(ruling, race.Summary, stewards.Standing(race.Rulings))
	if err != nil {
		return archive.Ruling{}, Invalid{err}
	}
	if ruling.Kind == state.RulingIdentify {
		ruling.InRoster = f.inRoster(ruling.Name)
	}
	made, err := f.cfg.Rulings.AddRuling(archive.Ruling{
		Ruling: ruling, Race: race.Race.Key, Feed: race.Feed, Run: race.Race.Run, Made: f.momentIn(race),
		Simulated: f.cfg.Archive.IsSimulated(race.Race.Key),
	})
	return made, unstored(err)
}

// inRoster returns what the roster says of a driver, or nil.
func (f *Finder) inRoster(name string) *state.Identity {
	listed := state.Identity{Name: name}
	if f.cfg.Roster != nil && name != "" {
		f.cfg.Roster(&listed)
	}
	if listed == (state.Identity{Name: name}) {
		return nil
	}
	return &listed
}

// Withdraw takes a ruling back.
func (f *Finder) Withdraw(ctx context.Context, n int64) error {
	ruling, err := f.cfg.Rulings.Ruling(n)
	if err != nil {
		return unstored(err)
	}
	// The race gives the withdrawal its place among the events, unless it is no longer kept.
	when := archive.Moment{At: f.cfg.Now(), TMs: ruling.Made.TMs, AfterEvent: ruling.Made.AfterEvent}
	race, err := f.Find(ctx, Query{Key: ruling.Race}, archive.Events)
	if err == nil {
		when = f.momentIn(race)
	} else if !errors.As(err, new(NotFound)) {
		return err
	}
	return unstored(f.cfg.Rulings.WithdrawRuling(n, when))
}

func (f *Finder) momentIn(race *Race) archive.Moment {
	return archive.Moment{At: f.cfg.Now(), TMs: *cmp.Or(race.Race.TMs, new(int64)), AfterEvent: max(race.EventsBefore, race.LastEvent())}
}

func unstored(err error) error {
	switch {
	case errors.Is(err, archive.ErrNoRuling):
		return NotFound{err}
	case err == nil || errors.As(err, new(archive.Refusal)):
		return err
	}
	return fmt.Errorf("nothing was changed, because the ruling could not be stored: %w", err)
}
