package roster

import (
	"errors"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"
	"golang.org/x/text/unicode/norm"
)

// otherCountryNames has what people write besides the ISO codes and the usual English names:
// everyday names, and the three letters that sport uses where they are not those of ISO.
var otherCountryNames = map[string]string{
	"AE": "uae", "BA": "bosnia", "BG": "bul", "CH": "sui", "CI": "ivorycoast", "CL": "chi", "CR": "crc", "CZ": "czechrepublic",
	"DE": "ger", "DK": "den", "GB": "uk greatbritain britain england eng scotland sco wales wal northernireland nir",
	"GR": "gre", "GT": "gua", "HK": "hongkong", "HR": "cro", "ID": "ina", "IR": "iri", "KR": "korea", "KW": "kuw", "LV": "lat",
	"MC": "mon", "MK": "northmacedonia", "MM": "myanmar", "MO": "macau macao", "MY": "mas", "NG": "ngr",
	"NL": "ned holland thenetherlands", "OM": "oma", "PH": "phi", "PR": "pur", "PT": "por", "PY": "par", "SA": "ksa",
	"SI": "slo", "SZ": "eswatini", "TR": "turkiye", "TW": "tpe", "US": "unitedstatesofamerica", "UY": "uru", "VN": "vie",
	"ZA": "rsa", "ZW": "zim",
}

// countries gives the two-letter code for each way to write a country, as foldCountry leaves it.
var countries = sync.OnceValue(func() map[string]string {
	codes, english := map[string]string{}, display.English.Regions()
	for first := 'A'; first <= 'Z'; first++ {
		for second := 'A'; second <= 'Z'; second++ {
			code := string([]rune{first, second})
			region, err := language.ParseRegion(code)
			if err != nil || !region.IsCountry() || region.Canonicalize() != region || english.Name(region) == "" {
				continue
			}
			codes[foldCountry(code)], codes[foldCountry(english.Name(region))] = code, code
			if three := region.ISO3(); three != "ZZZ" { // ZZZ stands for none.
				codes[foldCountry(three)] = code
			}
		}
	}
	for code, names := range otherCountryNames {
		for name := range strings.FieldsSeq(names) {
			codes[name] = code
		}
	}
	return codes
})

// foldCountry leaves small letters without accents. A flag emoji is its code in letters of its own.
func foldCountry(name string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= '🇦' && r <= '🇿':
			return r - '🇦' + 'a'
		case unicode.IsLetter(r):
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFD.String(strings.ReplaceAll(name, "&", "and")))
}

// parseCountry returns an ISO 3166-1 alpha-2 code, or nothing for an empty cell.
// Its error is served, so it does not quote what may be part of an address.
func parseCountry(cell string) (string, error) {
	code := countries()[foldCountry(cell)]
	if code == "" && cell != "" {
		return "", errors.New("it is not a country that racefeedd knows; write its code or its English name, such as SE or Sweden")
	}
	return code, nil
}
