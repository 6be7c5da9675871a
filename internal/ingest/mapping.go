package ingest

import (
	"bytes"
	"errors"
	"io"
	"os"
	"runtime/debug"

	"github.com/edsrzf/mmap-go"
)

// mapping is memory that another program writes: a game's own, or a file that stands for it.
type mapping struct {
	data  []byte
	close func()
	// outdated reports whether its name may now stand for other memory: a game that has
	// restarted writes to new memory, and a file may have been replaced or have grown.
	outdated func() bool
}

// ReadAt copies a part. A file that its writer has cut short ends there, and does not crash the daemon.
func (m *mapping) ReadAt(p []byte, offset int64) (n int, err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recover() != nil {
			n, err = 0, io.ErrUnexpectedEOF
		}
	}()
	return bytes.NewReader(m.data).ReadAt(p, offset)
}

func mapFile(path string) (*mapping, error) {
	info, err := os.Stat(path)
	outdated := func() bool {
		now, err := os.Stat(path)
		return err != nil || !os.SameFile(info, now) || now.Size() != info.Size()
	}
	switch {
	case err != nil:
		return nil, err
	// Opening a pipe would wait for its writer.
	case !info.Mode().IsRegular():
		return nil, errors.New("that is not a file; check the path in --connect")
	case info.Size() == 0:
		return &mapping{close: func() {}, outdated: outdated}, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	// On Windows, only the Stat of an open file records which file it is.
	info, err = file.Stat()
	if err != nil {
		return nil, err
	}
	data, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return nil, err
	}
	return &mapping{data: data, close: func() { _ = data.Unmap() }, outdated: outdated}, nil
}
