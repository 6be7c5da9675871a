package capture

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

var errLocked = errors.New("another racefeedd is recording to it; give each its own --record folder")

// diskFile is the part of os.File that tests replace with a disk that fills up.
type diskFile interface {
	io.ReaderAt
	io.WriterAt
	io.Closer
	Truncate(size int64) error
	Sync() error
}

type opener func(path string, flag int) (diskFile, error)

// openLocked locks the file, so that a second daemon cannot mistake a live
// recording for one left by a crash.
func openLocked(path string, flag int) (diskFile, error) {
	f, err := os.OpenFile(path, flag, 0o644)
	if err != nil {
		return nil, err
	}
	if lockedByAnother(f) {
		return nil, errors.Join(errLocked, f.Close())
	}
	return f, nil
}

// raceFile is a recording that grows by whole gzip members.
type raceFile struct {
	diskFile
	path string
	size int64
}

// createFile starts a recording with header, and returns the time in its name:
// at, or the first free one after it.
func createFile(open opener, dir string, at time.Time, feed, label string, header []byte) (*raceFile, time.Time, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, at, err
	}
	for ; ; at = at.Add(nameResolution) {
		path := filepath.Join(dir, fileName(at, feed, label))
		disk, err := open(path, os.O_RDWR|os.O_CREATE|os.O_EXCL)
		if errors.Is(err, fs.ErrExist) {
			continue
		}
		if err != nil {
			return nil, at, err
		}
		f := &raceFile{diskFile: disk, path: path}
		if err := f.append(header); err != nil {
			return nil, at, errors.Join(err, f.Close(), os.Remove(path))
		}
		return f, at, nil
	}
}

// append adds a member whole or not at all.
func (f *raceFile) append(member []byte) error {
	if _, err := f.WriteAt(member, f.size); err != nil {
		// If this fails too, the next member overwrites the partial one.
		_ = f.Truncate(f.size)
		return err
	}
	f.size += int64(len(member))
	return nil
}
