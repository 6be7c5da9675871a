package capture

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"
)

// recoverWithin is how long after its last write a race may still be going on.
const recoverWithin = 30 * time.Minute

// Recording is a feed's file.
type Recording struct {
	Feed string
	Path string
}

// CheckDir creates dir if need be, and proves that it can be written to.
func CheckDir(dir string) error {
	if err := tryCreating(dir); err != nil {
		return fmt.Errorf("cannot record to %s: %w; give --record a folder that can be written to", dir, err)
	}
	return nil
}

// tryCreating writes no bytes: a disk that is only full must not stop the daemon
// from starting again in the middle of a race.
func tryCreating(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	f, err := os.CreateTemp(dir, ".racefeedd-*")
	if err != nil {
		return err
	}
	return errors.Join(f.Close(), os.Remove(f.Name()))
}

// Recent returns each feed's newest recording in dir, if it was written to in
// the last 30 minutes, in order of feed. Files from other tools are ignored.
func Recent(dir string, now time.Time) ([]Recording, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot look for a race to recover: %w", err)
	}
	paths, written := map[string]string{}, map[string]time.Time{}
	for _, e := range entries {
		if !e.Type().IsRegular() || !strings.HasSuffix(e.Name(), extension) {
			continue
		}
		info, err := e.Info()
		if err != nil || now.Sub(info.ModTime()).Abs() > recoverWithin {
			continue
		}
		// Entries come sorted by name, so the later race wins a tie.
		path := filepath.Join(dir, e.Name())
		if feed, ours := feedOfFile(path); ours && !info.ModTime().Before(written[feed]) {
			paths[feed], written[feed] = path, info.ModTime()
		}
	}
	var recent []Recording
	for _, feed := range slices.Sorted(maps.Keys(paths)) {
		recent = append(recent, Recording{Feed: feed, Path: paths[feed]})
	}
	return recent, nil
}

func feedOfFile(path string) (feed string, ours bool) {
	f, err := os.Open(path)
	if err != nil {
		return "", false
	}
	defer f.Close()
	var z gzip.Reader
	if openMember(&z, bufio.NewReader(f)) != nil {
		return "", false
	}
	return feedOf(z.Header)
}
