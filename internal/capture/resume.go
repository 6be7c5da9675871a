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
	if err := f.mend(feed, w); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

func (f *raceFile) mend(feed string, w *memberWriter) error {
	file := &errorKeeper{r: io.NewSectionReader(f, 0, math.MaxInt64)}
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

// wholeMembers returns the size of the unbroken run of members that r starts
// with. Each is inflated: whatever is written after damage could never be read.
func wholeMembers(r io.Reader, feed string) (int64, error) {
	counted := &countingReader{r: r}
	in := bufio.NewReaderSize(counted, bufferBytes)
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
		size = counted.n - int64(in.Buffered())
	}
	return size, nil
}

// holdsMember tells damage in the middle of a file from an unfinished end.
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

type countingReader struct {
	r io.Reader
	n int64
}

func (c *countingReader) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	c.n += int64(n)
	return n, err
}
