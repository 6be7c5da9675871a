package archive

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/racefeedd/racefeedd/internal/league/season"
	"github.com/racefeedd/racefeedd/internal/limits"
)

// ErrNoSeason is the error for a name that no season has.
var ErrNoSeason = errors.New("there is no such season; /v1/seasons lists them")

// Season is one version of a season. It does not change.
type Season struct {
	Name string
	// Document is nil once the season has been deleted.
	Document *season.Document
	Changed  time.Time
	// Simulated says that it is the demo's, so that it is kept in memory only.
	Simulated bool
}

// Version is different after each change, and the same after a restart.
func (s Season) Version() string { return strconv.FormatInt(s.Changed.UnixMicro(), 36) }

// Seasons returns the seasons as they were at a time, the last changed first. One that was made later is
// as it was made. A change that is dated after now was made before the clock was set back. It does not wait.
func (a *Archive) Seasons(at, now time.Time) (list []Season) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, versions := range a.seasons {
		i := len(versions) - 1
		for i > 0 && versions[i].Changed.After(at) && !versions[i].Changed.After(now) && versions[i-1].Document != nil {
			i--
		}
		if versions[i].Document != nil {
			list = append(list, versions[i])
		}
	}
	slices.SortFunc(list, func(x, y Season) int { return cmp.Or(y.Changed.Compare(x.Changed), cmp.Compare(x.Name, y.Name)) })
	return list
}

// ChangeSeason stores a season's next version, after all that waits, unless allow refuses to replace
// the present one. That has no Document if there is none. It waits for the database.
func (a *Archive) ChangeSeason(next Season, allow func(present Season) error) (Season, error) {
	a.writing.Lock()
	defer a.writing.Unlock()
	// This comes first because a new database may bring seasons of its own.
	problem := a.storeWaiting(true)
	present := a.newestSeason(next.Name)
	err := allow(present)
	next.Changed = time.UnixMicro(max(next.Changed.UnixMicro(), present.Changed.UnixMicro()+1))
	switch {
	case err != nil || next.Simulated:
	case present.Document == nil && len(a.Seasons(next.Changed, next.Changed)) >= limits.Seasons:
		err = Refusal(fmt.Sprintf("the archive has %d seasons, which is the limit; delete one", limits.Seasons))
	default:
		err = a.storeNow(problem, func(tx *transaction) { putSeason(tx, next) })
	}
	if err != nil {
		return next, err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.keepSeason(next)
	return next, nil
}

func (a *Archive) newestSeason(name string) Season {
	a.mu.Lock()
	defer a.mu.Unlock()
	if versions := a.seasons[name]; len(versions) > 0 {
		return versions[len(versions)-1]
	}
	return Season{}
}

// keepSeason puts a version in memory. The caller holds mu.
func (a *Archive) keepSeason(s Season) {
	versions := a.seasons[s.Name]
	if len(versions) >= limits.SeasonVersions {
		// Without the second oldest, a delayed viewer sees the oldest for longer, and nothing early.
		drop := 1
		if s.Changed.Sub(versions[1].Changed) > time.Hour {
			drop = 0
		}
		versions = slices.Delete(versions, drop, drop+1)
	}
	a.seasons[s.Name] = append(versions, s)
}

func putSeason(tx *transaction, s Season) {
	tx.exec("REPLACE INTO seasons VALUES (?, ?, ?)", s.Name, s.Changed.UnixMicro(), asJSON{s.Document})
}

// mergeSeasons takes in a database's seasons, and returns those of which memory has a later version. The caller holds writing.
func (a *Archive) mergeSeasons(db *database) (missing []Season, err error) {
	stored := map[string]Season{}
	err = each(db, func(rows *sql.Rows) error {
		var s Season
		var changed int64
		err := rows.Scan(&s.Name, &changed, asJSON{&s.Document})
		s.Changed = time.UnixMicro(changed)
		stored[s.Name] = s
		return err
	}, "SELECT name, changed_us, document FROM seasons")
	if err != nil {
		return nil, err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	for name, versions := range a.seasons {
		known := versions[len(versions)-1]
		if known.Simulated || stored[name].Changed.After(known.Changed) {
			continue
		}
		if known.Changed.After(stored[name].Changed) {
			missing = append(missing, known)
		}
		delete(stored, name)
	}
	for _, s := range stored {
		a.keepSeason(s)
	}
	return missing, nil
}
