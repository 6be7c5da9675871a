package game

import (
	"io"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
)

// Game is one wire protocol.
type Game struct {
	// Name begins the names of its feeds. That of a game that racefeedd connects to is
	// also the scheme of its address, and is kept in recordings. It is one word in small letters.
	Name string
	// Parse checks a datagram. Format is empty if it is not this game's.
	// Otherwise there is either a packet, for the Translator, or a problem.
	Parse func(data []byte) (packet any, format string, problem *frame.Problem)
	// New returns the translator for one feed.
	New func() Translator
	// Connection is nil for a game that needs no connection. Only those are
	// recognised by their bytes; for the others the connection tells the protocol.
	Connection *Connection
}

// Connection is how to reach a game that racefeedd connects to.
type Connection struct {
	// Title is the game's name for people.
	Title string
	// Setup says what to do in the game, in a sentence or two for the Games page.
	Setup string
	// Memory is set for a game that is read from shared memory. The rest is for one that talks over UDP.
	Memory *Memory
	// Port is where the game listens by custom.
	Port uint16
	// ListenPort is where it sends by custom, or 0 if it answers whoever asks. A
	// game with one can have other plugins chained behind us by --forward.
	ListenPort uint16
	// TakesPassword says that its address may have one.
	TakesPassword bool
	// New returns our side of one conversation.
	New func(password string) Client
	// Keep, unless nil, returns what of a datagram may be used and recorded, or
	// nil for none of it. It must not change the datagram.
	Keep func(data []byte) []byte
}

// Kept applies Keep, if there is one.
func (c *Connection) Kept(data []byte) []byte {
	if c.Keep == nil {
		return data
	}
	return c.Keep(data)
}

// Client is our side of a conversation with a game. It runs live only, and the
// datagrams that it returns, to be sent to the game, are never recorded.
type Client interface {
	// Tick is called five times a second. It registers, and does so again after silence.
	Tick(now time.Time) [][]byte
	// Receive is given each datagram from the game, and asks for what is lacking.
	Receive(data []byte, at time.Time) [][]byte
	// Hangup says goodbye.
	Hangup() [][]byte
	// Problem says what is wrong and what to change. It is empty if all is well.
	Problem(now time.Time) string
}

// Memory is the shared memory in which a game publishes its race.
type Memory struct {
	// Name is what it is called on Windows.
	Name string
	New  func() MemoryReader
}

// MemoryReader copies what timing needs out of a game's memory, as messages for
// the game's Parse. It runs live only, and only its messages are recorded.
type MemoryReader interface {
	// Read is called every MemoryPoll. The game may be writing meanwhile, and no offset
	// in its memory can be trusted. Changed reports whether it has written anything since the last call.
	Read(memory io.ReaderAt, now time.Time) (messages [][]byte, changed bool)
	// Problem says what is wrong and what to change. It is empty if all is well.
	Problem(now time.Time) string
}

// MemoryPoll is how often a game's memory is looked at.
const MemoryPoll = time.Second / 31

// Translator turns one game's packets into frames. It has no clock, so the same
// packets at the same arrival times give the same frames: live, in a replay and
// in a recovery.
type Translator interface {
	Take(packet any, at time.Time, to Sink)
	// Deadline is when Expire has work to do, unless a packet comes first.
	Deadline() (time.Time, bool)
	Expire(at time.Time, to Sink)
	// Waiting reports whether packets have been taken whose frame is still to
	// come. They are recorded once that frame shows which race they are in.
	Waiting() bool
	// Opening returns the packets that a recording needs first, to replay alone.
	Opening() [][]byte
}

// Sink takes what a Translator makes of its packets.
type Sink interface {
	// Apply takes the next frame. The translator must have dropped late packets,
	// since a frame whose clock goes back is taken for a rewind.
	Apply(*frame.Frame)
	// Record keeps the packet being taken. Call it after the frames that only
	// earlier packets are in, and not at all for a packet of an earlier race.
	Record()
	// Report says what was wrong with the packet. Nil is ignored.
	Report(*frame.Problem)
}

// BeforeGo is the race clock of a game that does not say how long is left until GO.
const BeforeGo = -time.Millisecond

// Start is where GO lies on a game's own clock. The zero value is a GO that is not known yet.
type Start struct {
	Known bool
	At    time.Duration
}

// RaceTime converts a time on the game's clock.
func (s Start) RaceTime(t time.Duration) time.Duration {
	if !s.Known {
		return BeforeGo
	}
	return max(0, t-s.At)
}

// Repeated confirms a surprising value by waiting for the next packet to say the same.
type Repeated[T comparable] struct{ last T }

// Confirms takes the value in each packet, and reports whether the one before had it too.
func (r *Repeated[T]) Confirms(v T) bool {
	same := v == r.last
	r.last = v
	return same
}
