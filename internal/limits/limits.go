// Package limits holds every bound on what a socket or a file can make the
// daemon do. Each has a row in docs/limits.md.
package limits

import "time"

// Bounds on a race.
const (
	// Racers is the most racers in one feed. Later ones are refused.
	Racers = 256
	// Gates is the most gates on a lap.
	Gates = 256
	// RacerGates bounds racers times gates, and so the size of a state message.
	RacerGates = 4096
	// Clock is the largest race clock, either side of GO.
	Clock = 30 * 24 * time.Hour
	// Timing is the race clock after which no more splits or laps are timed.
	Timing = 7 * 24 * time.Hour
	// GatesAtOnce is the most gates that one step of a racer is timed through.
	GatesAtOnce = 4096
	// Laps is the largest distance, either side of the start line.
	Laps = 100_000
	// Crossings is the most gate crossings kept for one feed's race. Beyond it
	// the oldest splits are dropped, and then the oldest laps.
	Crossings = 1_000_000
	// Changes is the most penalties, pit visits and status changes kept for
	// one racer. Older ones can no longer be undone by a rewind.
	Changes = 4096
	// PastLaps is the most past laps that a game can report of one racer. The oldest are dropped.
	PastLaps = 1024
	// Corrections is how many changes to one past lap a rewind can undo.
	Corrections = 2
	// Falls is how many of a racer's falls back a rewind can restore its history for.
	Falls = 4
	// Courses is how many earlier start lines and sets of gates a race can go back to.
	Courses = 4
	// Places bounds the past orders that are kept so that a rewind can restore
	// the overtakes in progress. It counts racers and overtakes, over all orders.
	Places = 1 << 17
	// TrailPoints is the most exact samples kept of one racer's last 30 s.
	TrailPoints = 8192
	// Names is the most racers whose display fields a feed remembers between races.
	Names = 4 * Racers
	// HistoryPoints is the most points in one racer's progress history. Beyond
	// it the oldest are dropped.
	HistoryPoints = 65_536
	// Events is the most events kept for one race, apart from its laps, and
	// LapEvents the most of those. The oldest are dropped.
	Events    = 20_000
	LapEvents = 50_000
	// EventsPerState is the most events in one state message. The newest stay.
	EventsPerState = 256
	// StintsPerState is how many of a racer's latest stints a state message has. Results have them all.
	StintsPerState = 32
	// Races is how many races are listed by default, and how many that have ended a feed holds for the archive to take.
	Races = 10
)

// Bounds on frames and feeds.
const (
	// Datagram is the size of the UDP read buffer, above any datagram's size.
	Datagram = 65_536
	// Text is the most bytes in a name or any other text. Longer display text
	// is cut, and a longer id or feed name is refused.
	Text = 128
	// Nesting is the deepest JSON nesting in a frame.
	Nesting = 16
	// Samples is the most entries of racers in one frame. A racer may have several.
	Samples = 2 * Racers
	// Problems is the most problems reported of one datagram.
	Problems = 2 * Racers
	// Texts is the most ids and names that a decoder keeps for reuse.
	Texts = 16 * Racers
	// Repeats is the most frames of the last second that a duplicate is looked for among.
	Repeats = 8192
	// Unrecorded is the most packets of a game that wait to learn which race they are in.
	Unrecorded = 1024
	// LapTimes is the most lap times of one Assetto Corsa car that a repeated lap is looked for among.
	LapTimes = 256
	// ReadAhead is the most datagrams of a recording that are read before they are due.
	ReadAhead = 256
	// ForwardQueue is the most datagrams that wait for one target of --forward.
	ForwardQueue = 2048
	// Connections is the most games named by --connect, and Password the most bytes in the password of one.
	Connections = Feeds
	Password    = 256
	// LookUp is how long DNS has to find such a game's host. It is asked again
	// every LookUpEvery while the game is silent.
	LookUp      = 10 * time.Second
	LookUpEvery = 3 * time.Second
	// Feeds is the most feeds at once.
	Feeds = 64
	// FeedIdle is how long a silent feed is safe from expiry. After it, the
	// feed gives up its place when a new one needs it.
	FeedIdle = 10 * time.Minute
	// FeedExpiry is how long a silent feed lasts when nothing needs its place.
	FeedExpiry = 24 * time.Hour
	// QueueBytes is the most input that waits in memory for all feeds. No feed
	// may take over half.
	QueueBytes = 256 << 20
	// Senders is the most senders that /v1/ingest lists. The stalest makes room.
	Senders = 256
	// UnknownFields is the most unknown field names that /v1/ingest lists.
	UnknownFields = 64
	// RefusedOrigins is the most refused origins that /v1/ingest lists.
	RefusedOrigins = 32
)

// Bounds on viewers.
const (
	// Clients is the default of --max-clients.
	Clients = 20_000
	// Delay is the default of --max-delay.
	Delay = 5 * time.Minute
	// DelayBytes is one budget for the delay buffers of all feeds. Beyond it
	// the largest buffer loses its oldest ticks.
	DelayBytes = 256 << 20
	// Channels is the most different queries with a delay or a lower rate being
	// watched at once. Each costs one compression a tick.
	Channels = 256
	// WaitingChannels is the most other queries being watched that name a feed
	// which does not exist.
	WaitingChannels = 256
	// RelayQueue is the most states that wait to be sent to NATS.
	RelayQueue = 128
	// RelayLateness is how much longer than usual a state may take to reach an
	// edge. A later one is skipped.
	RelayLateness = 500 * time.Millisecond
	// RelayNames is the most origins, feeds or errors in any one of the relay's
	// tables. The stalest makes room.
	RelayNames = 4 * Feeds
	// LogLines is the most lines that wait for standard error.
	LogLines = 1024
	// Scrapes is the most requests for /metrics at once.
	Scrapes = 4
	// Inbound is the most bytes in a viewer's message, after inflation, and in
	// a request body.
	Inbound = 4096
	// Stall is how long a viewer may take nothing before it is dropped.
	Stall = 10 * time.Second
	// Ping is how long a viewer may be silent before it is pinged.
	Ping = 15 * time.Second
	// Pong is how long it then has to answer.
	Pong = 30 * time.Second
	// HeaderBytes is the most bytes in a request's headers.
	HeaderBytes = 32 << 10
	// HeaderTimeout is how long a client has to send its request.
	HeaderTimeout = 5 * time.Second
	// IdleTimeout is how long an HTTP connection may sit between requests.
	IdleTimeout = time.Minute
)
