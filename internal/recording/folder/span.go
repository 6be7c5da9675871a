package folder

import (
	"path/filepath"
	"time"
)

// OfRace returns the first file of each recording that holds some of a race, in order. first and last are its first and
// last arrival, and named is the file that the archive gives for it, if any. There are several if the race went on in a
// new recording after a restart, and the archive then names the newest. It may name none yet for a race that has just begun.
func OfRace(dir, named, feed string, first, last time.Time) (paths []string) {
	until, namedPath := last.Add(time.Microsecond), filepath.Join(dir, filepath.Base(named))
	exists := isRegular(namedPath)
	if exists {
		_, until = StartOf(namedPath)
	}
	first = first.Truncate(nameResolution)
	// A folder that cannot be listed has nothing to give.
	names, _ := NamesSince(dir, first.Add(-nameResolution))
	var previous time.Time
	for _, name := range names {
		if at, _, _ := splitName(name); at > until.UTC().Format(nameTime) {
			break
		}
		path := filepath.Join(dir, name)
		itsFeed, start := StartOf(path)
		// Without the race's own beginning, a file of that time is of another race. A copy has the same start as its original.
		follows := start.Truncate(nameResolution).Equal(first) || len(paths) > 0
		if itsFeed == feed && follows && start.After(previous) && start.Before(until) {
			paths, previous = append(paths, path), start
		}
	}
	if exists {
		paths = append(paths, namedPath)
	}
	return paths
}
