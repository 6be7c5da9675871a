package browser

import (
	"io"
	"net"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
)

// link stands between the browser and a daemon. It keeps one address while
// daemons come and go, with no risk of another test taking the port meanwhile,
// and it can fail as a network does.
type link struct {
	addr string
	// refused counts the connections that found no daemon.
	refused atomic.Int64

	mu     sync.Mutex
	target string
	// era rises with each freeze. A connection carries bytes only in the era that it began in.
	era atomic.Int64
}

func newLink(t *testing.T, target string) *link {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close() })
	l := &link{addr: listener.Addr().String(), target: target}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go l.carry(conn, t.Context().Done())
		}
	}()
	return l
}

func (l *link) url(route string) string { return "http://" + l.addr + route }

// pointAt chooses the daemon of new connections. With "" there is none.
func (l *link) pointAt(target string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.target = target
}

// freeze leaves the present connections open, and never lets another byte through them.
func (l *link) freeze() { l.era.Add(1) }

func (l *link) carry(browser net.Conn, testEnded <-chan struct{}) {
	defer browser.Close()
	l.mu.Lock()
	target, era := l.target, l.era.Load()
	l.mu.Unlock()
	if target == "" {
		l.refused.Add(1)
		return
	}
	daemon, err := net.Dial("tcp", target)
	if err != nil {
		return
	}
	defer daemon.Close()
	frozen := func() bool { return l.era.Load() != era }
	ended := make(chan struct{}, 2)
	pump := func(to, from net.Conn) {
		// However the copy ends, the connection is over.
		_, _ = io.Copy(valve{to, frozen}, from)
		if !frozen() {
			ended <- struct{}{}
		}
	}
	go pump(browser, daemon)
	go pump(daemon, browser)
	select {
	case <-ended:
	case <-testEnded:
	}
}

// valve loses what is written while it is shut.
type valve struct {
	io.Writer
	shut func() bool
}

func (v valve) Write(p []byte) (int, error) {
	if v.shut() {
		return len(p), nil
	}
	return v.Writer.Write(p)
}
