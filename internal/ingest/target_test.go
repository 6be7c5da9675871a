package ingest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/tests/toy"
)

func init() { toy.Install() }

func TestAnAddressGetsTheGamesCustomaryPorts(t *testing.T) {
	for text, want := range map[string]Target{
		"toy://Rig.example":                   {Game: toy.Game, Host: "rig.example", Port: 7001},
		"TOY://:pw@192.0.2.1:9/":              {Game: toy.Game, Host: "192.0.2.1", Port: 9, password: "pw"},
		"toy://pw@[2001:db8::1]":              {Game: toy.Game, Host: "2001:db8::1", Port: 7001, password: "pw"},
		"srv://localhost":                     {Game: toy.Server, Host: "localhost", Port: 7002, Listen: 7003},
		"srv://192.0.2.1:9?listen=9":          {Game: toy.Server, Host: "192.0.2.1", Port: 9, Listen: 9},
		"srv://[::ffff:192.0.2.1]/?listen=10": {Game: toy.Server, Host: "192.0.2.1", Port: 7002, Listen: 10},
	} {
		got, err := ParseTargets([]string{text})
		require.NoError(t, err, text)
		assert.Equal(t, []Target{want}, got)
	}
}

func TestAPasswordMayBeTypedAsItIsOrPercentEncoded(t *testing.T) {
	passwords := map[string]string{"p%40ss%2Fw%25": "p@ss/w%", "": ""}
	for _, plain := range []string{"a@b", "a/b?c#d", "a:b", "a,b", "a b", "100%", "a+b&c=d", `"\[]`, "pässword"} {
		passwords[plain] = plain
	}
	for typed, want := range passwords {
		got, err := ParseTargets([]string{"toy://:" + typed + "@one, toy://:" + typed + "@two:9", "srv://three"})
		require.NoError(t, err, typed)
		assert.Equal(t, "[toy://one:7001 toy://two:9 srv://three:7002]", fmt.Sprint(got))
		assert.Equal(t, []string{want, want}, []string{got[0].password, got[1].password})
	}
}

func TestAWrongAddressIsExplainedWithoutThePassword(t *testing.T) {
	for text, want := range map[string]string{
		"":                                "toy://:PASSWORD@HOST:PORT or srv://HOST:PORT?listen=PORT",
		":s3cret@host":                    "does not begin with the name of a game",
		"f1://:s3cret@host":               "does not begin with the name of a game",
		"toy://:s3cret":                   "the host or the port is wrong",
		"toy://host:s3cret":               "the host or the port is wrong",
		"toy://host:9000@s3cret!":         "not one machine's name",
		"toy://:s3cret@host:70000":        "from 1 to 65535",
		"toy://:s3cret@host:0":            "from 1 to 65535",
		"toy://:s3cret@:9000":             "the host is missing",
		"toy://:s3cret@9000":              "the host is missing",
		"toy://:s3cret@224.0.0.1":         "not one machine's name",
		"toy://:s3cret@255.255.255.255":   "not one machine's name",
		"toy://host?password=s3cret":      "unknown option",
		"toy://:s3cret@host?listen=1":     "unknown option",
		"srv://:s3cret@host":              "Toy Server takes no password",
		"srv://host?listen=s3cret":        "not a port number",
		"srv://localhost:7003":            "are the same",
		"toy://:s3cret@h,toy://:s3cret@h": "address 2 of 2: it has the host and port of an earlier one",

		"toy://:s3cret" + strings.Repeat("x", limits.Password) + "@host": "limit of 256 bytes",
		strings.Repeat(",toy://:s3cret@h", limits.Connections+1)[1:]:     "names 65 games; the limit is 64",
	} {
		_, err := ParseTargets([]string{text})
		require.ErrorContains(t, err, want, text)
		assert.NotContains(t, err.Error(), "s3cret")
	}
}
