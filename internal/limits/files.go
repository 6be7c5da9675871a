package limits

// Bounds on files.
const (
	// Line is the most bytes in one frame of a JSON Lines recording.
	Line = 1 << 20
	// Inflated is the most bytes read out of one gzipped recording.
	Inflated = 64 << 30
	// PcapngBytes bounds one packet of a pcapng file plus all that is kept of
	// the file: its interfaces and resolved names.
	PcapngBytes = 8 << 20
	// Reassembling is the most fragmented datagrams of a capture being joined at
	// once. The oldest makes room.
	Reassembling = 64
	// Roster is the most bytes in a roster file.
	Roster = 1 << 20
	// RosterTitleLines is how far down a roster its header is looked for.
	RosterTitleLines = 100
	// RecordQueueBytes is the most input that waits for the disk, for each feed.
	RecordQueueBytes = 32 << 20
)
