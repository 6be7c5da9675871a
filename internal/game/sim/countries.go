package sim

import "github.com/racefeedd/racefeedd/internal/state"

// countries are those of the drivers, in their order.
var countries = []string{"PT", "GB", "IT", "DK", "AU", "GH", "DE", "RO", "FR", "BE", "CH", "IN", "FI", "PL", "JP", "KR", "NZ", "CA", "MX", "TR"}

// AddCountry gives a simulated driver its country, as a roster would, since a frame cannot carry one.
func AddCountry(id *state.Identity) {
	for i, d := range drivers {
		if id.Country == "" && d.name == id.Name && d.code == id.Code {
			id.Country = countries[i]
		}
	}
}
