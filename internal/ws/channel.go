package ws

import (
	"runtime"
	"slices"
	"sync"
)

// viewersPerWorker is the fewest viewers that justify another worker: a few
// milliseconds of writes, against the cost of waking a thread.
const viewersPerWorker = 256

// Channel is one sequence of messages, shared by its viewers. It runs a
// goroutine only while it hands out a message, so it needs no closing.
type Channel struct {
	server *Server

	mu      sync.Mutex
	newest  *message
	viewers []viewer       // a slice, so that each keeps its turn from one message to the next
	index   map[viewer]int // into viewers
	fanning bool

	round []viewer // fanOut's copy of viewers, kept to save allocating it each time
}

// NewChannel returns a channel with no messages and no viewers.
func (s *Server) NewChannel() *Channel {
	return &Channel{server: s, index: map[viewer]int{}}
}

// Publish makes msg the channel's newest message, which is also what a new
// viewer gets first. msg is JSON text that must not change afterwards. Framing,
// compression and writing all happen on other goroutines.
func (c *Channel) Publish(msg []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.newest = newMessage(msg, c.newest)
	c.startFanOutLocked()
}

func (c *Channel) startFanOutLocked() {
	if !c.fanning && len(c.viewers) > 0 {
		c.fanning = true
		c.server.running.Go(c.fanOut)
	}
}

// fanOut offers the newest message to every viewer, until no newer one has
// come in the meantime.
func (c *Channel) fanOut() {
	var offered *message
	for {
		c.mu.Lock()
		if c.newest == offered {
			c.fanning = false
			c.mu.Unlock()
			return
		}
		offered = c.newest
		c.round = append(c.round[:0], c.viewers...)
		c.mu.Unlock()

		offerInParallel(c.round, offered)
		clear(c.round)
	}
}

func offerInParallel(viewers []viewer, m *message) {
	workers := min(runtime.GOMAXPROCS(0), len(viewers)/viewersPerWorker)
	if workers <= 1 {
		offerInTurn(viewers, m)
		return
	}
	var wg sync.WaitGroup
	for share := range slices.Chunk(viewers, (len(viewers)+workers-1)/workers) {
		wg.Go(func() { offerInTurn(share, m) })
	}
	wg.Wait()
}

func offerInTurn(viewers []viewer, m *message) {
	for _, v := range viewers {
		v.offer(m)
	}
}

func (c *Channel) add(v viewer) {
	c.mu.Lock()
	c.index[v] = len(c.viewers)
	c.viewers = append(c.viewers, v)
	newest := c.newest
	c.mu.Unlock()
	if newest != nil {
		v.offer(newest)
	}
}

func (c *Channel) remove(v viewer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	i, last := c.index[v], len(c.viewers)-1
	c.viewers[i] = c.viewers[last]
	c.index[c.viewers[i]] = i
	c.viewers = slices.Delete(c.viewers, last, last+1)
	delete(c.index, v)
}
