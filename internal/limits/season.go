package limits

// Limits on seasons.
const (
	// Seasons is the most seasons in an archive.
	Seasons = 100
	// SeasonBytes is the most bytes in a season's document, and SeasonName the most characters in the name that it is stored under.
	SeasonBytes = 256 << 10
	SeasonName  = 64
	// SeasonRounds is the most rounds in a season, and SeasonSessions the most sessions in all of them together.
	SeasonRounds   = 100
	SeasonSessions = 300
	// SeasonAliases and SeasonAdjustments are the most of each in a season.
	SeasonAliases     = 1000
	SeasonAdjustments = 2000
	// SeasonPoints is the most points, and the largest multiplier, that one entry of a document gives or takes.
	SeasonPoints = 1_000_000
	// SeasonVersions is how many of a season's latest versions are kept in memory, for delayed viewers.
	SeasonVersions = 20
	// AlikeNames is how many of a season's leading drivers are searched for names that look alike.
	AlikeNames = 500
)

// Internal caps on what is kept for speed.
const (
	// CachedRaces is how many stored races have their laps kept in memory, for rulings that work on laps.
	CachedRaces = 32
)
