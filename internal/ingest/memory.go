package ingest

import (
	"context"
	"errors"
	"io/fs"
	"net/netip"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/game"
	"github.com/racefeedd/racefeedd/internal/race/feed"
	"github.com/racefeedd/racefeedd/internal/state"
)

// remapAfter is how long memory may change without giving a message, before it is doubted.
// Shared memory is mapped again no more often than this.
const remapAfter = 250 * time.Millisecond

// memorySource reads a game that publishes its race in shared memory.
type memorySource struct {
	contact
	polling job
	// These are under mu. The memory is nil while it is closed, and failure says why it could not be opened.
	reader  game.MemoryReader
	memory  *mapping
	failure string
}

func newMemorySource(t Target, cfg *ConnectionsConfig) *memorySource {
	return &memorySource{contact: contact{Target: t, cfg: cfg}, reader: t.Game.Connection.Memory.New()}
}

func (m *memorySource) start() { m.polling.start(m.run) }
func (m *memorySource) stop()  { m.polling.stop() }

func (m *memorySource) run(ctx context.Context) {
	every(ctx, game.MemoryPoll, m.poll)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.close()
}

func (m *memorySource) poll() {
	m.mu.Lock()
	defer m.mu.Unlock()
	now := Now()
	flowing := m.memory != nil && m.read(now) && now.Sub(m.receivedAt) <= remapAfter
	if !flowing && (m.memory == nil || m.memory.outdated()) {
		m.close()
		m.open()
		if m.memory != nil {
			m.read(now)
		}
	}
	m.logChange(m.problem(now), now)
}

// read delivers what is new, and reports whether the game has written anything.
func (m *memorySource) read(now time.Time) (changed bool) {
	var messages [][]byte
	if !m.survives(func() { messages, changed = m.reader.Read(m.memory, now) }) {
		m.reader = m.Game.Connection.Memory.New()
	}
	for _, data := range messages {
		m.receivedAt = now
		m.cfg.Deliver(frame.Datagram{At: now, Game: m.Game.Name, Data: data}, func([]byte, netip.AddrPort) {})
	}
	return changed
}

func (m *memorySource) open() {
	var err error
	if m.Path == "" {
		m.memory, err = openSharedMemory(m.Game.Connection.Memory.Name)
	} else {
		m.memory, err = mapFile(m.Path)
	}
	switch {
	case err == nil:
		m.failure = ""
	case !errors.Is(err, fs.ErrNotExist):
		m.failure = err.Error()
	case m.Path == "":
		m.failure = "the game is not running; start it, and drive or spectate in a session"
	default:
		m.failure = "there is no such file yet; start the program that writes it, or check the path in --connect"
	}
}

func (m *memorySource) close() {
	if m.memory != nil {
		m.memory.close()
		m.memory = nil
	}
}

func (m *memorySource) problem(now time.Time) string {
	if m.memory == nil {
		return m.failure
	}
	return m.reader.Problem(now)
}

func (m *memorySource) status(now time.Time) state.Connection {
	m.mu.Lock()
	defer m.mu.Unlock()
	status := m.describe(m.problem(now), now)
	status.Feed = feed.NameFor(m.Game, netip.AddrPort{})
	return status
}
