package archive

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/racefeedd/racefeedd/internal/state"
)

// ErrNoRace is the error for a race that the archive does not have.
var ErrNoRace = errors.New("no such race")

// Listed is a race of a list.
type Listed struct {
	state.ListedRace
	// Started and LastReceived are the arrival times of its first and last datagram, even if those are no real dates.
	Started, LastReceived time.Time
	// Order is its place in time, which a clock that was set back does not upset.
	Order int64
	// Present says that it is its feed's present race, as it stood when it was last saved.
	Present bool

	row row
}

// Query picks the newest races in which anything was timed. What it leaves zero picks any race.
type Query struct {
	Feed string
	// Driver is a name, whose case and spacing do not matter.
	Driver string
	// From and Until bound the start, and BeforeOrder the Order. Until and BeforeOrder are not included.
	From, Until time.Time
	BeforeOrder int64
	BeforeRun   int
	// Skip, unless nil, leaves out the races for which it reports true.
	Skip  func(*Listed) bool
	Limit int
	// RealFirst gives abandoned races only the places that others do not fill.
	RealFirst bool

	// identified has the races in which a ruling says that Driver drove.
	identified []string
}

func (q *Query) admits(e *entry) bool {
	started := time.UnixMicro(e.started)
	return e.timed && (q.Feed == "" || e.feed == q.Feed) && (q.Driver == "" || slices.Contains(e.drivers, foldName(q.Driver)) || slices.Contains(q.identified, e.key)) &&
		(q.From.IsZero() || !started.Before(q.From)) && (q.Until.IsZero() || started.Before(q.Until)) &&
		(q.BeforeOrder == 0 || e.listed < q.BeforeOrder) && (q.BeforeRun == 0 || e.run < q.BeforeRun)
}

// where is admits, in SQL.
func (q *Query) where() (condition string, args []any) {
	condition = "timed"
	and := func(applies bool, term string, values ...any) {
		if applies {
			condition, args = condition+" AND "+term, append(args, values...)
		}
	}
	and(q.Feed != "", "feed = ?", q.Feed)
	and(q.Driver != "", "id IN (SELECT race_id FROM drivers WHERE name = ? UNION SELECT id FROM races WHERE key IN (SELECT value FROM json_each(?)))",
		foldName(q.Driver), asJSON{q.identified})
	and(!q.From.IsZero(), "started_us >= ?", q.From.UnixMicro())
	// A plus keeps SQLite to the index that has the races in order.
	and(!q.Until.IsZero(), "+started_us < ?", q.Until.UnixMicro())
	and(q.BeforeRun > 0, "+run < ?", q.BeforeRun)
	and(q.BeforeOrder != 0, "listed_us < ?", q.BeforeOrder)
	return condition, args
}

// List returns races, oldest first. Each of present, which is a feed's race as it stands,
// takes the place of what is stored of it. With an error it still returns those in memory.
func (a *Archive) List(q Query, present ...*state.Summary) ([]Listed, error) {
	var list []Listed
	taken := map[string]bool{}
	q.identified = a.identifiedIn(q.Driver)
	for _, s := range present {
		e := newEntry(Record{Summary: s})
		if stored, err := a.byKey(e.key); err == nil {
			e.listed, e.recording = stored.listed, stored.recording
		}
		taken[e.key] = true
		if q.admits(e) {
			list = append(list, e.describe(true))
		}
	}
	add := func(r row) (added bool) {
		l := a.listed(&r)
		added = !taken[r.key] && (q.Skip == nil || !q.Skip(&l))
		if added {
			list, taken[r.key] = append(list, l), true
		}
		return added
	}
	// What waits is looked at first, since it may be stored in between.
	for _, r := range a.waitingRows(q.admits) {
		add(a.withStored(r))
	}
	db := a.database()
	if db == nil {
		return q.newest(list), a.unreadable()
	}
	condition, args := q.where()
	conditions := []string{condition}
	if q.RealFirst {
		conditions = []string{condition + " AND abandoned = 0", condition + " AND abandoned = 1"}
	}
	for _, condition := range conditions {
		room := q.Limit
		err := eachRow(db, func(r row) bool {
			if add(r) {
				room--
			}
			return room > 0
		}, condition+" ORDER BY listed_us DESC", args...)
		if err != nil {
			return q.newest(list), db.explain(err)
		}
	}
	return q.newest(list), nil
}

// unreadable is the error for the lack of a database, unless it is of no use to wait for one.
func (a *Archive) unreadable() error {
	if problem := a.Problem(); !isUnusable(problem) {
		return problem
	}
	return nil
}

// newest cuts a list down to what a query has room for, oldest first.
func (q *Query) newest(list []Listed) []Listed {
	inOrder := func(x, y Listed) int { return cmp.Or(cmp.Compare(x.Order, y.Order), cmp.Compare(x.Feed, y.Feed)) }
	slices.SortFunc(list, func(x, y Listed) int {
		if !q.RealFirst || x.Abandoned == y.Abandoned {
			return inOrder(x, y)
		} else if x.Abandoned {
			return -1
		}
		return 1
	})
	list = list[max(0, len(list)-q.Limit):]
	slices.SortFunc(list, inOrder)
	return list
}

func (a *Archive) listed(r *row) Listed { return r.describe(a.isPresent(r)) }

// describe gives a race that is no feed's present one as finished, since it is not provisional.
func (r *row) describe(present bool) Listed {
	race := r.race
	race.Key, race.Run = r.key, r.run
	if !present {
		race.Phase, race.Abandoned = state.PhaseFinished, r.abandoned
	}
	return Listed{state.ListedRace{Race: race, Feed: r.feed, Recording: r.recording}, time.UnixMicro(r.started), time.UnixMicro(r.received), r.listed, present, *r}
}

func (a *Archive) waitingRows(match func(*entry) bool) (rows []row) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, e := range a.waiting {
		if match(e) {
			rows = append(rows, e.row)
		}
	}
	return rows
}

// withStored returns what a row that waits will be once it is stored.
func (a *Archive) withStored(r row) row {
	db := a.database()
	if db == nil || errors.Is(a.Problem(), errLocked) {
		return r
	}
	switch stored, found, _ := firstRow(db, "key = ?", r.key); {
	case !found:
	case r.replaces(&stored):
		r.recording = cmp.Or(r.recording, stored.recording)
	default:
		return stored
	}
	return r
}

// one finds a race among those that wait, or else by the end of a query that says the same.
func (a *Archive) one(match func(*row) bool, condition string, args ...any) (row, error) {
	if rows := a.waitingRows(func(e *entry) bool { return match(&e.row) }); len(rows) > 0 {
		return a.withStored(rows[0]), nil
	}
	db := a.database()
	if db == nil {
		return row{}, cmp.Or(a.unreadable(), ErrNoRace)
	}
	r, found, err := firstRow(db, condition, args...)
	if !found {
		return r, cmp.Or(db.explain(err), ErrNoRace)
	}
	return r, nil
}

func (a *Archive) byKey(key string) (row, error) {
	return a.one(func(r *row) bool { return r.key == key }, "key = ?", key)
}

// ByKey finds a race by its key.
func (a *Archive) ByKey(key string) (Listed, error) { return a.kept(a.byKey(key)) }

// ByRun finds a race by its feed and its number.
func (a *Archive) ByRun(feed string, run int) (Listed, error) {
	return a.kept(a.one(func(r *row) bool { return r.feed == feed && r.run == run }, "feed = ? AND run = ?", feed, run))
}

// ByStart finds a race by the millisecond in which it began. The feed may be empty.
func (a *Archive) ByStart(feed string, started time.Time) (Listed, error) {
	us := started.UnixMicro()
	return a.kept(a.one(func(r *row) bool { return (feed == "" || r.feed == feed) && r.started >= us && r.started < us+1000 },
		"?1 IN ('', feed) AND started_us >= ?2 AND started_us < ?2 + 1000 ORDER BY listed_us", feed, us))
}

// kept leaves out a race that has neither times nor rulings, since its row only holds a number.
func (a *Archive) kept(r row, err error) (Listed, error) {
	if err == nil && !r.timed && len(a.Rulings(r.key)) == 0 {
		err = ErrNoRace
	}
	return a.listed(&r), err
}

// Load returns a race that was found or listed, with at least some parts.
func (a *Archive) Load(l Listed, parts Parts) (s *state.Summary, err error) {
	a.mu.Lock()
	i := slices.IndexFunc(a.waiting, func(e *entry) bool { return e.key == l.Key && e.timed == l.row.timed && e.received >= l.row.received })
	waiting, db := &entry{}, a.db
	if i >= 0 {
		waiting = a.waiting[i]
	}
	a.mu.Unlock()
	s, err = waiting.load()
	if s == nil && err == nil && db != nil {
		s, err = db.summaryOf(&l.row, parts)
		err = db.explain(err)
	}
	if s == nil || err != nil {
		return nil, cmp.Or(err, a.unreadable(), ErrNoRace)
	}
	described := *s
	described.Race = l.Race
	return &described, nil
}
