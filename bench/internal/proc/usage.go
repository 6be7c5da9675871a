//go:build linux

package proc

import (
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// ID names a running process.
type ID int

// Self is this process.
func Self() ID { return ID(os.Getpid()) }

// CPU is the user and system time of all the process's threads so far.
func (id ID) CPU() (time.Duration, error) {
	// This is clock_getcpuclockid(3). /proc has the same count in steps of 10 ms.
	const schedulerClock = 2
	var now unix.Timespec
	if err := unix.ClockGettime(^int32(id)<<3|schedulerClock, &now); err != nil {
		return 0, fmt.Errorf("the CPU time of process %d: %w", id, err)
	}
	return time.Duration(now.Nano()), nil
}

// ResidentBytes is the process's resident memory now.
func (id ID) ResidentBytes() (int64, error) {
	return Bytes(fmt.Sprintf("/proc/%d/status", id), "VmRSS")
}

// PeakBytes is the most resident memory that the process has had.
func (id ID) PeakBytes() (int64, error) { return Bytes(fmt.Sprintf("/proc/%d/status", id), "VmHWM") }

// Bytes reads a Field that is a size.
func Bytes(path, name string) (int64, error) {
	var kib int64
	if _, err := fmt.Sscanf(Field(path, name), "%d kB", &kib); err != nil {
		return 0, fmt.Errorf("%s has no %s", path, name)
	}
	return kib << 10, nil
}

// Field finds a "name: value" line in a file of /proc. It is empty if there is none.
func Field(path, name string) string {
	text, _ := os.ReadFile(path)
	for line := range strings.Lines(string(text)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value)
		}
	}
	return ""
}
