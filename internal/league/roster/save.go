package roster

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/moby/sys/atomicwriter"
)

// ErrChanged refuses a save that would overwrite someone else's edit.
var ErrChanged = errors.New("the roster has changed since it was read; read it again, and make your change to that")

func versionOf(data []byte) string { return fmt.Sprintf("%.12x", sha256.Sum256(data)) }

// readIfThere gives no data for a file that is not there.
func readIfThere(path string) ([]byte, error) {
	data, err := readFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("%w; if another app has it open, close it there", err)
	}
	return data, nil
}

// Sheet reads the file as it is now. A nil Watcher has an empty one.
func (w *Watcher) Sheet() Sheet {
	if w == nil {
		return Sheet{Rows: []SheetRow{}}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.sheet(readIfThere(w.path))
}

func (w *Watcher) sheet(data []byte, readErr error) Sheet {
	s := Sheet{Rows: []SheetRow{}}
	t, err := readTable(data)
	switch {
	case readErr != nil:
		s.ReadOnly = readErr.Error()
	case err != nil:
		s.ReadOnly = unreadable(err).Error()
	default:
		s = newSheet(t)
	}
	s.File, s.Version = w.path, versionOf(data)
	return s
}

func unreadable(err error) error {
	return fmt.Errorf("the file must first be fixed in a spreadsheet or a text editor: %w", err)
}

// Save gives the file a sheet's rows, unless it is no longer the version that they came from. They are in use when it returns.
// A mistake in them is a *RowError. With any error, the file is as it was.
func (w *Watcher) Save(version string, rows []SheetRow) (Sheet, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	old, err := readIfThere(w.path)
	if err != nil {
		return Sheet{}, err
	} else if versionOf(old) != version {
		return Sheet{}, ErrChanged
	}
	t, err := readTable(old)
	if err != nil {
		return Sheet{}, unreadable(err)
	}
	data, err := rewrite(t, rows)
	if err != nil {
		return Sheet{}, err
	}
	if err := writeFile(w.path, data); err != nil {
		return Sheet{}, fmt.Errorf("the roster cannot be written; if it is open in Excel, close it there and save again (%w)", err)
	}
	next := w.parse(data, nil)
	w.data, w.readErr, w.handled = data, nil, true
	w.status.Store(next)
	if w.report != nil {
		w.report(next.roster, next.err)
	}
	return w.sheet(data, nil), nil
}

// writeFile replaces the file whole or not at all, and keeps its mode.
func writeFile(path string, data []byte) error {
	// The file may be a link into a shared folder.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	if mode&0o200 == 0 {
		return errors.New(path + " is marked as read-only")
	}
	return atomicwriter.WriteFile(path, data, mode)
}
