package limits

import "time"

// Reviews of recorded races on a live daemon.
const (
	// Reviews is the most that run at once, seeking or playing. Another is refused. Only one
	// seeks at a time. Each race under review may hold CheckpointBytes and ScratchBytes.
	Reviews = 4
	// ReviewKept is how long the checkpoints of the race that was last reviewed outlast its last
	// viewer. After that, a seek in it plays the recording from its start again.
	ReviewKept = 15 * time.Minute
)
