package ws

import (
	"net"

	"golang.org/x/sys/unix"
)

// unsentBytes is the queue beyond which a write waits. The kernel checks it only
// between segments, so the queue can be up to one segment longer.
const unsentBytes = 4096

// capUnsent caps the bytes that wait to be sent and leaves those in flight
// alone, so that a distant viewer keeps its throughput.
func capUnsent(tcp *net.TCPConn) (capped bool) {
	raw, err := tcp.SyscallConn()
	if err != nil {
		return false
	}
	err = raw.Control(func(fd uintptr) {
		capped = unix.SetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_NOTSENT_LOWAT, unsentBytes) == nil
	})
	return err == nil && capped
}
