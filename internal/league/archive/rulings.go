package archive

import (
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/state"
)

// ErrNoRuling is the error for a number that no standing ruling has.
var ErrNoRuling = errors.New("there is no such ruling, or it has been withdrawn; /v1/rulings lists those of a race")

// Refusal is the error for a ruling that this archive will not take, however often it is asked.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Ruling is a ruling as it is stored.
type Ruling struct {
	state.Ruling
	// Race is the key of its race. Feed and Run are that race's too.
	Race, Feed string
	Run        int
	Made       Moment
	// Withdrawn is nil while the ruling stands.
	Withdrawn *Moment
	// Simulated says that its race is the demo's, so that it is kept in memory only.
	Simulated bool
}

// Moment is when something was done at the stewards' desk.
type Moment struct {
	At time.Time `json:"at"`
	// TMs is the race clock, and AfterEvent the number of the race's last event.
	TMs        int64 `json:"t_ms"`
	AfterEvent int64 `json:"after_event"`
}

// Rulings returns a race's rulings in the order made, withdrawn ones included.
// It does not wait, and the caller must not change them.
func (a *Archive) Rulings(key string) []Ruling {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.rulings[key]
}

// Ruling returns the ruling of a number, if it stands.
func (a *Archive) Ruling(n int64) (Ruling, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, rulings := range a.rulings {
		if i := slices.IndexFunc(rulings, func(r Ruling) bool { return r.N == n && r.Withdrawn == nil }); i >= 0 {
			return rulings[i], nil
		}
	}
	return Ruling{}, ErrNoRuling
}

// identifiedIn returns the keys of the races in which a ruling gives a racer a name.
func (a *Archive) identifiedIn(name string) (keys []string) {
	if name == "" {
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	for key, rulings := range a.rulings {
		if slices.ContainsFunc(rulings, func(r Ruling) bool {
			return r.Kind == state.RulingIdentify && r.Withdrawn == nil && foldName(r.Name) == foldName(name)
		}) {
			keys = append(keys, key)
		}
	}
	return keys
}

// AddRuling numbers a ruling and stores it, after all that waits. It waits for the database.
func (a *Archive) AddRuling(r Ruling) (Ruling, error) {
	return a.changeRuling(func() (Ruling, error) {
		all, standing := a.Rulings(r.Race), 0
		for _, earlier := range all {
			if earlier.Withdrawn == nil {
				standing++
			}
		}
		if standing >= limits.Rulings || len(all) >= limits.RulingsMade {
			return r, Refusal(fmt.Sprintf("a race may have %d rulings, or %d with those that were withdrawn, and this one is at the limit", limits.Rulings, limits.RulingsMade))
		}
		r.N = a.lastRuling + 1
		return r, nil
	})
}

// WithdrawRuling marks a ruling as withdrawn. It waits for the database.
func (a *Archive) WithdrawRuling(n int64, when Moment) error {
	_, err := a.changeRuling(func() (Ruling, error) {
		r, err := a.Ruling(n)
		r.Withdrawn = &when
		return r, err
	})
	return err
}

// changeRuling stores the ruling that next makes. Only once that has worked does anyone see it.
func (a *Archive) changeRuling(next func() (Ruling, error)) (Ruling, error) {
	a.writing.Lock()
	defer a.writing.Unlock()
	// This comes first because a new database may bring rulings of its own.
	problem := a.storeWaiting(true)
	r, err := next()
	if err == nil && !r.Simulated {
		err = a.storeNow(problem, func(tx *transaction) { putRuling(tx, &r) })
	}
	if err != nil {
		return r, err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.keepRuling(r)
	return r, nil
}

// keepRuling puts a ruling in memory. The caller holds writing and mu.
func (a *Archive) keepRuling(r Ruling) {
	all := slices.Clone(a.rulings[r.Race])
	if i := slices.IndexFunc(all, func(old Ruling) bool { return old.N == r.N }); i >= 0 {
		all[i] = r
	} else {
		all = append(all, r)
	}
	a.rulings[r.Race], a.lastRuling = all, max(a.lastRuling, r.N)
	if _, known := a.runs[r.Race]; !known && !r.Simulated {
		a.runs[r.Race], a.lastRun[r.Feed] = r.Run, max(a.lastRun[r.Feed], r.Run)
	}
}

const rulingColumns = "n, race, feed, run, racer, kind, ms, places, closes, reason, correction, in_roster, made, withdrawn"

func (r *Ruling) columns() []any {
	return []any{&r.N, &r.Race, &r.Feed, &r.Run, &r.ID, &r.Kind, &r.Ms, &r.Places, &r.Closes, &r.Reason,
		asJSON{&r.Correction}, asJSON{&r.InRoster}, asJSON{&r.Made}, asJSON{&r.Withdrawn}}
}

func putRuling(tx *transaction, r *Ruling) {
	tx.exec("REPLACE INTO rulings ("+rulingColumns+") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, 'null'))", r.columns()...)
}

// mergeRulings takes in a database's rulings, and returns those in memory that it
// lacks, or lacks the withdrawal of. The caller holds writing.
func (a *Archive) mergeRulings(db *database) (missing []Ruling, err error) {
	merged, last := map[int64]Ruling{}, a.lastRuling
	err = each(db, func(rows *sql.Rows) error {
		var r Ruling
		err := rows.Scan(r.columns()...)
		merged[r.N], last = r, max(last, r.N)
		return err
	}, "SELECT "+rulingColumns+" FROM rulings")
	if err != nil {
		return nil, err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	type identity struct {
		race   string
		madeAt int64
	}
	stored := map[identity]Ruling{}
	for _, r := range merged {
		stored[identity{r.Race, r.Made.At.UnixNano()}] = r
	}
	for _, r := range slices.Concat(slices.Collect(maps.Values(a.rulings))...) {
		was, isStored := stored[identity{r.Race, r.Made.At.UnixNano()}]
		switch _, taken := merged[r.N]; {
		case isStored && (was.Withdrawn != nil || r.Withdrawn == nil):
			continue
		case isStored:
			r.N = was.N
		case taken:
			last++
			r.N = last
		}
		merged[r.N] = r
		if !r.Simulated {
			missing = append(missing, r)
		}
	}
	a.rulings = map[string][]Ruling{}
	for _, n := range slices.Sorted(maps.Keys(merged)) {
		a.keepRuling(merged[n])
	}
	return missing, nil
}
