package limits

import "time"

// Limits on editing the roster, and on uploads.
const (
	// RosterEdit is the most bytes in a request that saves the roster. As JSON it is larger than as CSV.
	RosterEdit = 4 * Roster
	// PastedRows and PastedColumns bound what is pasted into the roster at once.
	PastedRows    = 2000
	PastedColumns = 100
	// Upload is the most bytes in an uploaded picture or font.
	Upload = 10 << 20
	// PictureSide is the most pixels in the width or height of an uploaded PNG, JPEG or GIF. Each graphic that shows one unpacks all of it.
	PictureSide = 4096
	// Pictures is the most pictures and fonts that are listed. With so many, an upload is refused.
	Pictures = 2000
	// UploadTime is how long a client has to send an upload or a roster.
	UploadTime = 5 * time.Minute
)

// PictureSearch is the most files and folders that are looked at to list the pictures and fonts.
const PictureSearch = 20_000
