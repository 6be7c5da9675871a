package browser

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/tests/harness"
)

func TestPagesHealAfterADaemonRestart(t *testing.T) {
	browser := begin(t)
	before := newGame(t, trio())
	before.runTo(10_000)
	l := newLink(t, before.HTTP)
	tower := open(browser, t, l.url("/overlay/tower?columns=code"), 660, 500).excuseOutage()
	timing := open(browser, t, l.url("/timing"), 800, 500).excuseOutage()
	const picture = "Test Ring Lap 1 / 10 1 ALD 2 BIR 3 CED"
	tower.shows("body", picture)
	timing.shows("#rows .col-name", "Alder", "Birch", "Cedar")
	tower.run("window.sameLoad = true")

	l.pointAt("")
	before.Stop(os.Kill)
	timing.shows("#link, #notice", "Reconnecting", "Not connected: racefeedd is not answering.")
	assert.Contains(t, []string{picture, ""}, value[string](tower, "words(document.body)"), "no error goes on air")

	after := newGame(t, trio()[1:])
	after.runTo(10_000)
	l.pointAt(after.HTTP)
	tower.shows(".row", "1 BIR", "2 CED")
	timing.shows("#notice, #rows .col-name", "Birch", "Cedar")
	assert.True(t, value[bool](tower, "window.sameLoad"))
}

func TestOverlayHealsAfterItsConnectionGoesSilent(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio())
	g.runTo(10_000)
	l := newLink(t, g.HTTP)
	p := open(browser, t, l.url("/overlay/driver?mode=expanded"), 440, 600).excuseOutage()
	p.shows("#time", "10.0")
	l.freeze()
	g.runTo(20_000)
	p.shows("#time", "20.0")
}

func TestOverlayLeavesThePictureWhileTheDaemonStaysAway(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio())
	g.runTo(10_000)
	p := open(browser, t, g.URL("/overlay/driver"), 440, 200).excuseOutage()
	p.shows("#time", "LEADER")
	// The hold is long, so the page's timers are hurried.
	p.run(`const real = setTimeout; window.setTimeout = (f, ms) => real(f, ms > 10000 ? 100 : ms)`)
	g.Stop(os.Kill)
	p.shows("body", "")
}

func TestLocalFileWaitsForTheDaemon(t *testing.T) {
	findChromium(t)
	t.Parallel()
	g := newGame(t, trio(), "--token", "s3cret")
	g.runTo(10_000)
	l := newLink(t, g.HTTP)

	// OBS serves a local file from the host "absolute", which this browser finds on a server of the test's.
	var saved atomic.Pointer[string]
	obs := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/tower.html" {
			w.Header().Set("Content-Type", "text/html")
			_, _ = w.Write([]byte(*saved.Load()))
		}
	}))
	t.Cleanup(obs.Close)
	browser, stop := launch(t, chromedp.Flag("host-resolver-rules", "MAP absolute "+obs.Listener.Addr().String()))
	t.Cleanup(stop)

	p := open(browser, t, l.url("/?token=s3cret"), 800, 600).excuseOutage()
	p.mentions("#overlays", "Timing tower")
	const title = `</script> "$&" Cup`
	p.fill("#card-tower [name=title]", title)
	_, escaped, _ := strings.Cut(value[string](p, `one("#card-tower a[download='racefeedd-tower.html']").href`), ",")
	file, err := url.PathUnescape(escaped)
	require.NoError(t, err)
	saved.Store(&file)

	// Stopping the daemon also ends the connections that the browser keeps open.
	p.visit("about:blank")
	l.pointAt("")
	g.Stop(os.Kill)
	p.visit("http://absolute/tower.html")
	tries := l.refused.Load()
	harness.Until(t, "the file has tried again", func() bool { return l.refused.Load() >= tries+2 })
	assert.Equal(t, []string{"http://absolute", ""}, value[[]string](p, "[location.origin, document.body.innerText]"))

	g = newGame(t, trio(), "--token", "s3cret")
	g.runTo(10_000)
	l.pointAt(g.HTTP)
	p.shows("#title, .row .col-name", title, "Alder", "Birch", "Cedar")
}
