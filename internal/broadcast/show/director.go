package show

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/racefeedd/racefeedd/internal/broadcast/manifest"
	"github.com/racefeedd/racefeedd/internal/league/races"
	"github.com/racefeedd/racefeedd/internal/league/season"
	"github.com/racefeedd/racefeedd/internal/state"
)

// Store keeps the settings across restarts.
type Store interface {
	Show() ([]byte, error)
	SaveShow([]byte) error
}

// Seasons is the championships that races count for.
type Seasons interface {
	InSeason(race string) bool
	Standings(context.Context, races.StandingsQuery) (*season.Standings, error)
}

// Config connects a Director to the rest of the daemon.
type Config struct {
	Store Store
	// Catalogue has the graphics at the start.
	Catalogue manifest.Catalogue
	// Results returns a race's results with its rulings.
	Results func(context.Context, races.Query) (*state.Results, error)
	// MaxDelay is the longest delay that a viewer may ask for.
	MaxDelay time.Duration
	Now      func() time.Time
	// Feed names the feed that a request for results means if it names none.
	Feed func(context.Context) string
	// Seasons, unless nil, gives the standings turns. State is then the message that viewers get now.
	Seasons Seasons
	State   func() []byte
	// Air is given the show whenever it changes. It must not block.
	Air func(*OnAir)
}

// Director owns an origin's show. A change goes on air first and is stored
// second, so that a failing disk cannot stop a broadcast.
type Director struct {
	cfg Config

	mu    sync.Mutex
	onAir *OnAir
	// loaded says that the stored settings have been read, or replaced by the operator's.
	loaded, unsaved bool
	problem         error

	saving sync.Mutex
}

// NewDirector returns a director that has yet to load its settings.
func NewDirector(cfg Config) *Director {
	return &Director{cfg: cfg, onAir: &OnAir{Catalogue: cfg.Catalogue}}
}

// OnAir returns the show.
func (d *Director) OnAir() *OnAir {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.onAir
}

// Load reads the stored settings, unless that has been done.
func (d *Director) Load() {
	d.mu.Lock()
	loaded := d.loaded
	d.mu.Unlock()
	if loaded {
		return
	}
	// The archive reports its own problems, and the next call tries again.
	text, err := d.cfg.Store.Show()
	if err != nil {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	var stored Settings
	if !d.loaded && json.Unmarshal(text, &stored) == nil {
		d.air(&OnAir{Settings: stored, Catalogue: d.onAir.Catalogue})
	}
	d.loaded = true
}

// SetCatalogue puts the show on air again with other graphics.
func (d *Director) SetCatalogue(catalogue manifest.Catalogue) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.air(d.onAir.With(catalogue))
}

func (d *Director) air(next *OnAir) {
	d.onAir = next
	d.cfg.Air(next)
}

// Change applies the merge patch that write makes from the show as it is beside a state message. With an error nothing changes.
func (d *Director) Change(ctx context.Context, message []byte, write func(Document) []byte) (Document, error) {
	next, err := d.apply(ctx, message, write)
	if err != nil {
		return Document{}, err
	}
	d.save()
	return next.In(next.SceneOf(message)), nil
}

func (d *Director) apply(ctx context.Context, message []byte, write func(Document) []byte) (*OnAir, error) {
	for {
		was := d.OnAir()
		scene := was.SceneOf(message)
		settings, err := was.patch(write(was.In(scene)), message, scene, was.Catalogue)
		if err != nil {
			return nil, err
		}
		old, _ := was.wantedRace()
		// The race on air must stay the same when another game takes over.
		if wanted, _ := settings.wantedRace(); wanted.Run != old.Run {
			settings.ResultsFeed = d.cfg.Feed(ctx)
		}
		next := &OnAir{Settings: settings, Results: was.Results, Cues: was.Cues, Catalogue: was.Catalogue}
		if wanted, _ := settings.wantedRace(); wanted != old {
			next.Results, err = d.versions(ctx, settings, nil)
			if err != nil {
				return nil, fmt.Errorf("results: %w", err)
			}
		}
		// Fetching results may be slow, so no lock is held, and another change may have come first.
		if d.replace(was, next, true) {
			return next, nil
		}
	}
}

func (d *Director) replace(was, next *OnAir, byOperator bool) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.onAir != was {
		return false
	}
	d.air(next)
	if byOperator {
		d.loaded, d.unsaved = true, true
	}
	return true
}

// versions brings those of the race that the results graphic has been given up to date.
func (d *Director) versions(ctx context.Context, s Settings, versions []Version) ([]Version, error) {
	q, wanted := s.wantedRace()
	if !wanted {
		return nil, nil
	}
	// A race that has only just been put on air is looked up as delayed viewers may see it.
	if len(versions) == 0 {
		for q.Delay = d.cfg.MaxDelay; q.Delay >= time.Second; q.Delay /= 2 {
			version, err := d.version(ctx, q)
			if err == nil {
				versions = with(versions, version, d.cfg.MaxDelay)
			}
		}
	}
	q.Delay = 0
	version, err := d.version(ctx, q)
	if err != nil {
		return nil, err
	}
	return with(versions, version, d.cfg.MaxDelay), nil
}

// version leaves out what the graphic has no use for, since the results go into every message.
func (d *Director) version(ctx context.Context, q races.Query) (Version, error) {
	whole, err := d.cfg.Results(ctx, q)
	if err != nil {
		return Version{}, err
	}
	short := state.Results{Race: whole.Race, Results: slices.Clone(whole.Results)}
	for i := range short.Results {
		r := &short.Results[i]
		r.LapTimesMs, r.Stints, r.Launch = []*int64{}, nil, nil
	}
	v := Version{From: d.cfg.Now().Add(-q.Delay)}
	v.Results, err = state.Marshal(short)
	if err == nil && short.Race.Phase == state.PhaseFinished {
		short.Race.TMs, short.Race.Weather, short.Race.Focus = nil, nil, ""
		var final []byte
		final, err = state.Marshal(short)
		v.final = string(final)
	}
	return v, err
}

func (d *Director) save() {
	d.saving.Lock()
	defer d.saving.Unlock()
	d.mu.Lock()
	saved, due := d.onAir, d.unsaved
	d.unsaved = false
	d.mu.Unlock()
	if !due {
		return
	}
	text, err := json.Marshal(saved.Settings)
	if err == nil {
		err = d.cfg.Store.SaveShow(text)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.problem, d.unsaved = err, d.unsaved || err != nil
}

// Warning says why the show would not survive a restart. It is empty if it would.
func (d *Director) Warning() string {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.problem == nil {
		return ""
	}
	return "the show is on air, but would not survive a restart: " + d.problem.Error()
}

// Refresh tries again what the store has failed to do, and brings an archived race's results and the standings' cues up to date.
func (d *Director) Refresh(ctx context.Context) {
	d.Load()
	was := d.OnAir()
	// Results that cannot be read just now stay on air as they were.
	fresh, err := d.versions(ctx, was.Settings, was.Results)
	if err != nil && !errors.As(err, new(races.NotFound)) {
		fresh = was.Results
	}
	cues := d.cues(ctx, was.Cues)
	if !slices.Equal(cues, was.Cues) || !slices.EqualFunc(fresh, was.Results, func(a, b Version) bool { return a.From.Equal(b.From) }) {
		d.replace(was, &OnAir{Settings: was.Settings, Results: fresh, Cues: cues, Catalogue: was.Catalogue}, false)
	}
	d.save()
}
