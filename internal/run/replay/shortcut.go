package replay

import (
	"bytes"
	"path/filepath"
	"slices"
	"sort"

	"github.com/racefeedd/racefeedd/internal/race/feed"
	"github.com/racefeedd/racefeedd/internal/recording/playback"
	"github.com/racefeedd/racefeedd/internal/recording/snapshot"
	"github.com/racefeedd/racefeedd/internal/run/cache"
)

// fromSnapshot returns the race's recording from the last snapshot before a time, or nil if there is none. Those
// are kept for the last minutes of a race, so an incident that has just happened is found at once. It must be released.
func (rs *Reviews) fromSnapshot(r Recorded, fromMs int64) *sharedRecording {
	partOf := func(parts []playback.Part, s cache.Snapshot) int {
		return slices.IndexFunc(parts, func(p playback.Part) bool { return filepath.Base(p.Path) == s.Position.File })
	}
	parts := r.parts()
	own := slices.DeleteFunc(slices.Clone(r.Snapshots), func(s cache.Snapshot) bool {
		return partOf(parts, s) < 0 || s.Position.Files(filepath.Dir(r.Paths[0])) == nil
	})
	var start cache.Snapshot
	var restored *feed.Feed
	// Whichever is the last to be found early enough is the newest that is.
	sort.Search(len(own), func(i int) bool {
		core, err := own[i].Restore()
		if err != nil {
			return false
		}
		at := core.Feed.StateAt(core.Feed.LastArrival(), 0).Race
		earlyEnough := at.Key == r.Key && at.TMs != nil && *at.TMs < fromMs
		if earlyEnough {
			start, restored = own[i], core.Feed
		}
		return earlyEnough
	})
	if restored == nil {
		return nil
	}
	// Each cursor needs a feed of its own, and the snapshot's file may be gone by then.
	again, err := copier(restored)
	if err != nil {
		return nil
	}
	r.restore = again
	return rs.newRecording(r, func() []playback.Part {
		parts := r.parts()
		parts = parts[max(0, partOf(parts, start)):]
		parts[0].From = start.Position.Offset
		return parts
	})
}

// copier returns a function that makes a copy of a feed as it is now.
func copier(f *feed.Feed) (func() *feed.Feed, error) {
	taken, err := snapshot.Take(f, feed.Kinds())
	if err != nil {
		return nil, err
	}
	saved, err := taken.Bytes()
	return func() *feed.Feed {
		copied, err := snapshot.Read[feed.Feed](bytes.NewReader(saved), feed.Kinds())
		if err != nil {
			// These are the bytes that were just written, so only a bug gets here.
			panic(err)
		}
		return copied
	}, err
}
