//go:build linux

package proc

import (
	"cmp"
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// userHz is the unit of /proc/stat.
const userHz = 100

// OthersCPU is the machine's CPU time so far, with what a hypervisor withheld,
// less that of this process and of its children that have ended.
func OthersCPU() (time.Duration, error) {
	text, err := os.ReadFile("/proc/stat")
	if err != nil {
		return 0, err
	}
	var user, nice, system, skipped, steal time.Duration
	// Idle time is nobody's, and interrupts may be our own traffic's.
	_, err = fmt.Sscanf(string(text), "cpu %d %d %d %d %d %d %d %d", &user, &nice, &system, &skipped, &skipped, &skipped, &skipped, &steal)
	total := (user + nice + system + steal) * (time.Second / userHz)
	for _, who := range []int{unix.RUSAGE_SELF, unix.RUSAGE_CHILDREN} {
		var usage unix.Rusage
		err = cmp.Or(err, unix.Getrusage(who, &usage))
		total -= time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total, err
}
