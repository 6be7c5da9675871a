package capture

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/klauspost/compress/gzip"

	"github.com/racefeedd/racefeedd/internal/limits"
)

// resumeFile opens a recording of feed and cuts it back to its last whole member.
func resumeFile(open opener, path, feed string, w *memberWriter) (*raceFile, error) {
	disk, err := open(path, os.O_RDWR)
	if err != nil {
		return nil, err
	}
	f := &raceFile{diskFile: disk, path: path}
	if err := f.repair(feed, w); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

func (f *raceFile) repair(feed string, w *memberWriter) error {
	file := &trackingReader{r: io.NewSectionReader(f, 0, math.MaxInt64)}
	size, err := wholeMembers(file, feed)
	if err = errors.Join(file.err, err); err != nil {
		return err
	}
	f.size = size

	rest, err := io.ReadAll(io.NewSectionReader(f, f.size, limits.DamageSearchBytes))
	if err != nil {
		return err
	}
	if holdsMember(rest) {
		return fmt.Errorf("it is damaged at byte %d, and cutting it there would destroy what follows", f.size)
	}
	if len(rest) > 0 {
		if err := f.Truncate(f.size); err != nil {
			return err
		}
	}
	if f.size > 0 {
		return nil
	}
	header, err := w.header(feed)
	if err != nil {
		return err
	}
	return f.append(header)
}

// wholeMembers returns the size of the undamaged gzip members at the start of
// file. It inflates each one, since nothing appended after damage could be read.
func wholeMembers(file *trackingReader, feed string) (int64, error) {
	in := bufio.NewReaderSize(file, bufferBytes)
	var z gzip.Reader
	err := openMember(&z, in)
	if name, ours := feedOf(z.Header); err != nil || !ours || name != feed {
		return 0, fmt.Errorf("it is not a recording of feed %q", feed)
	}
	var size, inflated int64
	for ; err == nil; err = openMember(&z, in) {
		n, err := io.Copy(io.Discard, io.LimitReader(&z, limits.Inflated+1-inflated))
		if inflated += n; inflated > limits.Inflated {
			return 0, fmt.Errorf("%w of %d bytes", errInflated, int64(limits.Inflated))
		}
		if err != nil {
			break
		}
		size = file.bytes - int64(in.Buffered())
	}
	return size, nil
}

// holdsMember reports whether b contains a whole gzip member. If the end of a
// file does, the file is damaged in the middle and not just unfinished.
func holdsMember(b []byte) bool {
	var z gzip.Reader
	for range limits.DamageSearchTries { // the magic also turns up by chance
		i := bytes.Index(b, []byte(gzipMagic+"\x08\x00"))
		if i < 0 {
			break
		}
		if openMember(&z, bufio.NewReader(bytes.NewReader(b[i:]))) == nil {
			if _, err := io.Copy(io.Discard, io.LimitReader(&z, 2*limits.RecordWriteBytes)); err == nil {
				return true
			}
		}
		b = b[i+1:]
	}
	return false
}
