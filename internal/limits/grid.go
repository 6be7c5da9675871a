package limits

import "time"

const (
	// GridSessions is how many sessions before a race are searched for its qualifying.
	GridSessions = 12
	// QualifyingAge is how long before a race its qualifying may have started. It allows for one on the evening before.
	QualifyingAge = 36 * time.Hour
)
