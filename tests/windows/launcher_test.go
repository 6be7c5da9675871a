//go:build wine && linux

package windows

import (
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/tests/harness"
	"github.com/racefeedd/racefeedd/tests/toy"
)

// unzipped makes a folder as the zip does, and returns it with a command line that starts its launcher.
func unzipped(t *testing.T, name string) (ours string, line []string) {
	ours, theirs := folder(t, name)
	launcher, err := os.ReadFile("../../deploy/race-night.bat")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(ours, "race-night.bat"), launcher, 0o600))
	require.NoError(t, os.Link(racefeedd.Program[1], filepath.Join(ours, "racefeedd.exe")))
	return ours, []string{"wine", "cmd", "/c", "call", theirs + `\race-night.bat`}
}

// browser makes the prefix's default browser one that only notes its link, and returns a wait for that link.
func browser(t *testing.T) func() string {
	ours, theirs := folder(t, "browser")
	require.NoError(t, inPrefix("wine", "reg", "add", `HKCR\http\shell\open\command`, "/f", "/ve",
		"/d", `C:\windows\system32\cmd.exe /c echo "%1" >`+theirs+`\link`).Run())
	// Wine's own entry would have the link sent again, as a DDE message.
	_ = inPrefix("wine", "reg", "delete", `HKCR\http\shell\open\ddeexec`, "/f").Run()
	return func() string {
		var link []byte
		harness.Until(t, "the browser is opened", func() bool {
			link, _ = os.ReadFile(filepath.Join(ours, "link"))
			return strings.HasSuffix(string(link), "\n")
		})
		return strings.Trim(string(link), "\" \r\n")
	}
}

func TestTheLauncherOpensTheControlRoomWithItsKey(t *testing.T) {
	opened := browser(t)
	ours, line := unzipped(t, "Race night (Zoë)")
	require.NoError(t, os.WriteFile(filepath.Join(ours, "roster.csv"), []byte("id,name\na,Ann\n"), 0o600))
	require.NoError(t, os.Mkdir(filepath.Join(ours, "recordings"), 0o700))
	require.NoError(t, os.Mkdir(filepath.Join(ours, "overlays"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(ours, "overlays/league.css"), []byte("b{}"), 0o600))
	// The addresses keep --lan on loopback.
	// Stopping cmd leaves the daemon, which ends with the prefix.
	d := harness.Options{Program: line, Env: racefeedd.Env}.Start(t, "--http", "127.0.0.1:0", "--udp", "127.0.0.1:0", "--token", "viewer")

	link := opened()
	room, err := url.Parse(link)
	require.NoError(t, err)
	assert.NotContains(t, d.Greeting(), room.RawQuery, "its output is no terminal here")
	assert.Equal(t, d.HTTP+"/control", room.Host+room.Path)
	assert.Equal(t, http.StatusUnauthorized, d.Do(http.MethodPost, "/v1/show/map/on", "").Status)
	assert.Equal(t, http.StatusOK, d.Do(http.MethodPost, "/v1/show/map/on?"+room.RawQuery, "").Status)

	duel(d, 1, 0, 2000)
	assert.Equal(t, "Ann", harness.Await(d, "/v1/state?token=viewer", harness.ClockAt(2000)).Standings[0].Name)
	assert.Equal(t, "b{}", d.Get("/custom/league.css").Body)
	harness.Until(t, "the race is recorded", func() bool { return len(recordingsIn(t, filepath.Join(ours, "recordings"))) == 1 })
}

func TestADoubleClickOpensTheControlRoomAndTheLauncherUsesTheSameFolder(t *testing.T) {
	opened := browser(t)
	ours, launcher := unzipped(t, "Double click")
	explorer := filepath.Join(ours, "explorer.exe")
	require.NoError(t, run(exec.Command(mingw, "-o", explorer, "testdata/explorer.c")))
	env := slices.Concat(racefeedd.Env, []string{`XDG_DATA_HOME=C:\Double click\data`})
	ports := []string{"--http", "127.0.0.1:0", "--udp", "127.0.0.1:0"}
	d := harness.Options{Program: []string{"wine", explorer, "racefeedd.exe"}, Env: env, Dir: ours}.Start(t, ports...)

	room, err := url.Parse(opened())
	require.NoError(t, err)
	assert.Equal(t, d.HTTP+"/control", room.Host+room.Path)
	// The second replaces the file that the first wrote.
	assert.Equal(t, http.StatusCreated, d.Do(http.MethodPost, "/v1/games?"+room.RawQuery, `{"game":"iracing"}`).Status)
	assert.Equal(t, http.StatusCreated, d.Do(http.MethodPost, "/v1/games?"+room.RawQuery, `{"game":"acc","host":"`+toy.Listen(t, 0).Addr.String()+`"}`).Status)
	assert.FileExists(t, filepath.Join(ours, "data/racefeedd/.games.json"))

	second := harness.Options{Program: launcher, Env: env}.Start(t, append(ports, "--open=false")...)
	assert.Contains(t, second.Greeting(), `another racefeedd is using C:\Double click\data\racefeedd`)
}

func TestTheLauncherKeepsAnErrorOnTheScreen(t *testing.T) {
	ours, line := unzipped(t, "Race night")
	_, taken, _ := strings.Cut(racefeedd.Start(t, "serve").UDP, ":")
	launch := func() harness.Exit {
		return harness.Options{Program: line, Env: racefeedd.Env, Stdin: strings.NewReader("\n")}.Run(t, "--http", "127.0.0.1:0", "--udp", "127.0.0.1:"+taken)
	}
	exit := launch()
	assert.Equal(t, 1, exit.Status)
	assert.Contains(t, exit.Stderr, "port "+taken+" is in use")
	assert.Regexp(t, `(?s)stopped with an error.*any key`, exit.Stdout)

	require.NoError(t, os.Remove(filepath.Join(ours, "racefeedd.exe")))
	assert.Contains(t, launch().Stdout, "Extract the whole zip")
}
