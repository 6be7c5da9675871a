package tests

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/tests/harness"
)

const (
	oneDriver = `{"rows":[{"cells":{"number":"7","name":"Ada"}}]}`
	blankSVG  = `<svg xmlns="http://www.w3.org/2000/svg"/>`
	uploadSVG = "/v1/pictures?folder=logos&name=a.svg"
)

func TestTheRosterIsSavedOnlyOverTheVersionThatWasRead(t *testing.T) {
	t.Parallel()
	d := harness.Start(t, "serve", "--record", t.TempDir())
	etag := d.Steer("GET", "/v1/drivers", "").Header.Get("ETag")
	assert.Equal(t, http.StatusPreconditionRequired, d.Steer("PUT", "/v1/drivers", oneDriver).Status)
	assert.Equal(t, http.StatusBadRequest, d.Steer("PUT", "/v1/drivers", `{}`, "If-Match", etag).Status)
	refused := d.Steer("PUT", "/v1/drivers", `{"rows":[{"cells":{"name":"Ada","color":"x"}}]}`, "If-Match", etag)
	assert.Equal(t, http.StatusBadRequest, refused.Status)
	assert.EqualValues(t, 1, gjson.Get(refused.Body, "row").Int())
	assert.Equal(t, http.StatusOK, d.Steer("PUT", "/v1/drivers", oneDriver, "If-Match", etag).Status)
	assert.Equal(t, http.StatusPreconditionFailed, d.Steer("PUT", "/v1/drivers", oneDriver, "If-Match", etag).Status)

	for _, request := range []string{
		"GET /v1/drivers", "PUT /v1/drivers", "GET /v1/drivers/unlisted", "POST /v1/drivers/paste", "GET /v1/pictures", "POST /v1/pictures", "DELETE /v1/pictures/a.png",
	} {
		method, route, _ := strings.Cut(request, " ")
		assert.Equal(t, http.StatusUnauthorized, d.Do(method, route, "").Status, request)
	}
}

func TestARosterOrFolderThatIsNotOursIsShownAndNotChanged(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	roster := filepath.Join(dir, "roster.csv")
	require.NoError(t, os.WriteFile(roster, []byte("number,name\n8,Bo\n"), 0o600))
	refuses := func(d *harness.Daemon, why string, rows, upload int) {
		sheet := d.Steer("GET", "/v1/drivers", "")
		assert.Contains(t, gjson.Get(sheet.Body, "read_only").Str, why)
		assert.Len(t, gjson.Get(sheet.Body, "rows").Array(), rows)
		saved := d.Steer("PUT", "/v1/drivers", oneDriver, "If-Match", sheet.Header.Get("ETag"))
		assert.Equal(t, http.StatusConflict, saved.Status)
		assert.Contains(t, saved.Body, why)
		assert.Equal(t, upload, d.Steer("POST", uploadSVG, blankSVG).Status, why)
	}
	refuses(harness.Start(t, "serve", "--record", dir, "--roster", roster), "named by --roster", 1, http.StatusCreated)
	refuses(harness.Start(t, "serve", "--record", dir), "another racefeedd", 1, http.StatusConflict)
	recording := filepath.Join(t.TempDir(), "race.jsonl")
	require.NoError(t, os.WriteFile(recording, []byte(`{"t_ms":0,"racers":[{"id":"a","dist":0}]}`+"\n"), 0o600))
	refuses(harness.Start(t, "replay", recording), "this is a replay", 0, http.StatusConflict)
	refuses(harness.Start(t, "serve", "--no-record"), "--no-record", 0, http.StatusConflict)
	refuses(harness.Start(t, "serve", "--no-record", "--overlays", t.TempDir()), "--no-record", 0, http.StatusCreated)
}

func TestAnUploadMayBeSlowButNotTooLarge(t *testing.T) {
	t.Parallel()
	d := harness.Start(t, "serve", "--record", t.TempDir())
	upload := func(length int, pause time.Duration, body string) int {
		conn, err := net.Dial("tcp", d.HTTP)
		require.NoError(t, err)
		defer conn.Close()
		fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n", uploadSVG, d.Key(), length)
		<-time.After(pause)
		fmt.Fprint(conn, body)
		response, err := http.ReadResponse(bufio.NewReader(conn), nil)
		require.NoError(t, err)
		defer response.Body.Close()
		return response.StatusCode
	}
	assert.Equal(t, http.StatusRequestEntityTooLarge, upload(limits.Upload+1, 0, ""))
	assert.Equal(t, http.StatusCreated, upload(len(blankSVG), limits.HeaderTimeout+time.Second/2, blankSVG))
	assert.Equal(t, blankSVG, d.Get("/custom/logos/a.svg").Body)
	assert.Equal(t, http.StatusNoContent, d.Steer("DELETE", "/v1/pictures/logos/a.svg", "").Status)
	assert.Equal(t, http.StatusNotFound, d.Get("/custom/logos/a.svg").Status)
}
