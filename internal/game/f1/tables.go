package f1

// The ids in this file are from the appendices of EA's specifications.

var tracks = map[int]string{
	0: "Melbourne", 1: "Paul Ricard", 2: "Shanghai", 3: "Sakhir", 4: "Catalunya", 5: "Monaco", 6: "Montreal",
	7: "Silverstone", 8: "Hockenheim", 9: "Hungaroring", 10: "Spa", 11: "Monza", 12: "Singapore", 13: "Suzuka",
	14: "Abu Dhabi", 15: "Texas", 16: "Brazil", 17: "Austria", 18: "Sochi", 19: "Mexico", 20: "Baku",
	21: "Sakhir Short", 22: "Silverstone Short", 23: "Texas Short", 24: "Suzuka Short", 25: "Hanoi", 26: "Zandvoort",
	27: "Imola", 28: "Portimão", 29: "Jeddah", 30: "Miami", 31: "Las Vegas", 32: "Losail",
	39: "Silverstone Reverse", 40: "Austria Reverse", 41: "Zandvoort Reverse", 42: "Madrid",
}

var tyres = map[int]string{
	16: "soft", 17: "medium", 18: "hard", 7: "inter", 8: "wet",
	// Classic cars, and Formula 2 in its older and newer numbering.
	9: "dry", 10: "wet", 15: "wet",
	11: "supersoft", 12: "soft", 13: "medium", 14: "hard",
	19: "supersoft", 20: "soft", 21: "medium", 22: "hard",
}

// lineUp is a run of team ids, and the games in which it means these teams.
type lineUp struct {
	firstID, fromSeason, toSeason int
	teams                         []string
}

const anyLater = 1 << 16

var (
	grid2020 = []string{"Mercedes", "Ferrari", "Red Bull Racing", "Williams", "Racing Point", "Renault", "AlphaTauri", "Haas", "McLaren", "Alfa Romeo"}
	grid2021 = []string{"Mercedes", "Ferrari", "Red Bull Racing", "Williams", "Aston Martin", "Alpine", "AlphaTauri", "Haas", "McLaren", "Alfa Romeo"}
	grid2024 = []string{"Mercedes", "Ferrari", "Red Bull Racing", "Williams", "Aston Martin", "Alpine", "RB", "Haas", "McLaren", "Sauber"}
	grid2026 = []string{"Mercedes", "Ferrari", "Red Bull Racing", "Williams", "Aston Martin", "Alpine", "RB", "Haas", "McLaren", "Audi", "Cadillac"}
	f2of2019 = []string{"ART", "Campos", "Carlin", "Charouz", "DAMS", "Virtuosi", "MP Motorsport", "Prema", "Trident", "Arden"}
	f2of2020 = []string{"ART", "Campos", "Carlin", "Charouz", "DAMS", "Virtuosi", "MP Motorsport", "Prema", "Trident", "BWT", "Hitech"}
	f2of2024 = []string{"ART", "Campos", "Rodin", "AIX Racing", "DAMS", "Hitech", "MP Motorsport", "Prema", "Trident", "Van Amersfoort Racing", "Invicta"}
)

// Generic, custom and classic cars are left out: they are no team to show.
var lineUps = []lineUp{
	{0, 2020, 2020, grid2020},
	{0, 2021, 2023, grid2021},
	{0, 2024, anyLater, grid2024},
	{42, 2020, 2021, f2of2019},
	{70, 2020, 2021, f2of2020},
	{85, 2021, 2023, grid2020},
	{106, 2021, 2023, []string{"Prema", "Virtuosi", "Carlin", "Hitech", "ART", "MP Motorsport", "Charouz", "DAMS", "Campos", "BWT", "Trident"}},
	{118, 2022, 2022, []string{"Prema", "Virtuosi", "Carlin", "Hitech", "ART", "MP Motorsport", "Charouz", "DAMS", "Campos", "Van Amersfoort Racing", "Trident"}},
	{118, 2023, 2023, grid2021},
	{128, 2023, 2023, []string{"Konnersport"}},
	{129, 2023, anyLater, []string{"Konnersport"}},
	{130, 2023, 2023, []string{"Prema", "Virtuosi", "Carlin", "MP Motorsport", "Charouz", "DAMS", "Campos", "Van Amersfoort Racing", "Trident", "Hitech", "ART"}},
	{142, 2025, anyLater, []string{"APXGP"}},
	{143, 2024, 2024, []string{"ART", "Campos", "Carlin", "PHM", "DAMS", "Hitech", "MP Motorsport", "Prema", "Trident", "Van Amersfoort Racing", "Virtuosi"}},
	{154, 2025, anyLater, []string{"APXGP", "Konnersport"}},
	{158, 2024, anyLater, f2of2024},
	{185, 2025, anyLater, grid2024},
	// A format with one byte for the team cuts the two wide runs down to that.
	{465 - 256, 2025, anyLater, f2of2024},
	{476 - 256, 2025, anyLater, grid2026},
	{465, 2025, anyLater, f2of2024},
	{476, 2025, anyLater, grid2026},
}

// teamName is empty for an id that is not known.
func teamName(id, season int) string {
	for _, l := range lineUps {
		if i := id - l.firstID; i >= 0 && i < len(l.teams) && season >= l.fromSeason && season <= l.toSeason {
			return l.teams[i]
		}
	}
	return ""
}

// teamColours stands in for the livery in the formats that send none. The last
// four are our choice, and the rest are what F1 25 sends.
var teamColours = map[string]string{
	"Mercedes": "#27f4d2", "Ferrari": "#e8002d", "Red Bull Racing": "#3671c6", "Williams": "#1868db",
	"Aston Martin": "#229971", "Alpine": "#00a1e8", "RB": "#6692ff", "Haas": "#dee1e2", "McLaren": "#ff8000",
	"Sauber":       "#00e701",
	"Racing Point": "#f596c8", "Renault": "#fff500", "AlphaTauri": "#5e8faa", "Alfa Romeo": "#9b0000",
}

var skies = []string{"clear", "light cloud", "overcast", "light rain", "heavy rain", "storm"}

// sessionNames is by session type. From 10 on it holds only for the types that come before a format's races.
var sessionNames = []string{
	1: "Practice 1", "Practice 2", "Practice 3", "Practice", "Q1", "Q2", "Q3", "Qualifying", "One-shot qualifying",
	"SQ1", "SQ2", "SQ3", "Sprint qualifying", "One-shot sprint qualifying",
}

// offences are the reasons for a penalty or a warning, as numbered from format 2022.
var offences = []string{
	0: "blocking by slow driving", "driving the wrong way", "reversing off the start line", "big collision", "small collision",
	5: "keeping a place gained in a collision", "keeping places gained in a collision", "gaining time by cutting a corner",
	8: "overtaking by cutting a corner", "overtaking several cars by cutting a corner",
	10: "crossing the pit exit line", "ignoring blue flags", "ignoring yellow flags", "ignoring a drive-through", "too many drive-throughs",
	15: "drive-through still to be served", "drive-through to be served this lap", "speeding in the pit lane", "parking for too long",
	19: "ignoring the tyre rules", "too many penalties", "repeated warnings", "nearing disqualification", "tyre rules", "tyre rules",
	25: "cutting a corner", "running wide", "track limits, small gain", "track limits, significant gain", "track limits, extreme gain",
	30: "riding the wall", "using a flashback", "reset to the track", "blocking the pit lane", "jump start",
	35: "hitting the safety car", "overtaking under the safety car", "speeding under the safety car", "speeding under the virtual safety car",
	39: "too slow on the formation lap", "parking on the formation lap", "mechanical failure", "terminal damage",
	43: "falling too far behind the safety car", "black flag", "unserved stop-go", "unserved drive-through",
	47: "engine part change", "gearbox change", "parc fermé change", "league grid penalty", "retry", "illegal time gain",
	53: "missing the mandatory stop",
}

// offence is empty for an id that is not known.
func offence(id int, l *layout) string {
	if l.oldOffences {
		// Format 2022 put in two new ones, and moved the rest up.
		for _, added := range []int{40, 49} {
			if id >= added {
				id++
			}
		}
	}
	if id >= len(offences) {
		return ""
	}
	return offences[id]
}

// outReasons are why a car's race ended, from format 2025. Those that say no more than its status are left out.
var outReasons = map[int]string{3: "terminal damage", 4: "inactive", 5: "too few laps", 6: "black flag", 7: "red flag", 8: "mechanical failure"}
