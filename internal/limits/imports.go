package limits

// Limits on an imported result. It has at most Racers rows, and its times are at most Clock.
const (
	// Import is the most bytes in a server's result file. That of a 24-hour race with 60 cars has about 15 MB.
	Import = 32 << 20
	// ImportTable is the most bytes in a table.
	ImportTable = 1 << 20
	// ImportLaps is the most laps of one racer.
	ImportLaps = 10_000
)
