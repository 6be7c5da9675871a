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
	f2of2024 = []string{"ART", "Campos", "Rodin", "AIX Racing", "DAMS", "Hitech", "MP Motorsport", "Prema", "Trident", "Van Amersfoort Racing", "Invicta"}
)

// Generic, custom and classic cars are left out: they are no team to show.
var lineUps = []lineUp{
	{0, 2020, 2020, grid2020},
	{0, 2021, 2023, grid2021},
	{0, 2024, anyLater, grid2024},
	{42, 2020, 2020, []string{"ART", "Campos", "Carlin", "Charouz", "DAMS", "Virtuosi", "MP Motorsport", "Prema", "Trident", "Arden"}},
	{85, 2021, 2023, grid2020},
	{106, 2021, 2023, []string{"Prema", "Virtuosi", "Carlin", "Hitech", "ART", "MP Motorsport", "Charouz", "DAMS", "Campos", "BWT", "Trident"}},
	{118, 2022, 2022, []string{"Prema", "Virtuosi", "Carlin", "Hitech", "ART", "MP Motorsport", "Charouz", "DAMS", "Campos", "Van Amersfoort Racing", "Trident"}},
	{118, 2023, 2023, grid2021},
	{129, 2023, anyLater, []string{"Konnersport"}},
	{130, 2023, 2023, []string{"Prema", "Virtuosi", "Carlin", "MP Motorsport", "Charouz", "DAMS", "Campos", "Van Amersfoort Racing", "Trident", "Hitech", "ART"}},
	{142, 2025, anyLater, []string{"APXGP"}},
	{143, 2024, 2024, []string{"ART", "Campos", "Carlin", "PHM", "DAMS", "Hitech", "MP Motorsport", "Prema", "Trident", "Van Amersfoort Racing", "Virtuosi"}},
	{154, 2025, anyLater, []string{"APXGP", "Konnersport"}},
	{158, 2024, anyLater, f2of2024},
	{185, 2025, anyLater, grid2024},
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
