// Package web serves the pages: the overlays, the control room, the timing screen
// and the home page, which are embedded, and the user's own. docs/graphics.md
// describes them.
//
// The pages hold no race data. They get it from the API, as any viewer does.
package web

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/racefeedd/racefeedd/internal/broadcast/manifest"
	"github.com/racefeedd/racefeedd/sdk/js"
)

//go:embed pages assets
var embedded embed.FS

// policy keeps our pages to their own daemon. Styles may be inline or data:
// because that is how OBS applies a source's Custom CSS. The library that
// saves pictures finds their fonts through a base element.
const policy = "default-src 'none'; script-src 'self'; connect-src 'self'; frame-src 'self'; " +
	"style-src 'self' 'unsafe-inline' data:; font-src 'self' data:; img-src 'self' data:; base-uri 'self'; form-action 'self'"

const (
	// anyGraphic stands for the route of each graphic's own page. They are all the same page, which reads the name from its address.
	anyGraphic    = overlayPrefix + "*"
	overlayPrefix = "/overlay/"
	// catalogueRoute is where the pages get the manifests.
	catalogueRoute = "/graphics.json"
	// compressed ends the name of an asset that is embedded gzipped, as the flags are. It is sent that way, which every browser takes.
	compressed = ".gz"
)

// contentTypes comes before the system's table, which on Windows often calls a
// script text/plain, and a browser then refuses to run it.
var contentTypes = map[string]string{
	".css":   "text/css; charset=utf-8",
	".html":  "text/html; charset=utf-8",
	".js":    "text/javascript; charset=utf-8",
	".json":  "application/json",
	".mjs":   "text/javascript; charset=utf-8",
	".svg":   "image/svg+xml",
	".woff2": "font/woff2",
}

// file is an embedded file, ready to serve.
type file struct {
	name, etag string
	body       []byte
}

type site struct {
	files     map[string]file
	userFiles UserFiles
	graphics  func() manifest.Catalogue
}

// New returns the handler of the pages.
func New(userFiles UserFiles, graphics func() manifest.Catalogue) (http.Handler, error) {
	s := &site{files: map[string]file{}, userFiles: userFiles, graphics: graphics}
	for _, tree := range []fs.FS{embedded, js.Files} {
		if err := s.add(tree); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *site) add(tree fs.FS) error {
	return fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		body, err := fs.ReadFile(tree, name)
		for _, route := range routes(name) {
			s.files[route] = file{name: name, body: body, etag: fmt.Sprintf(`"%.12x"`, sha256.Sum256(body))}
		}
		return err
	})
}

// routes is where an embedded file is served.
func routes(name string) []string {
	switch folder, rest, _ := strings.Cut(name, "/"); {
	case name == "pages/home.html":
		return []string{"/"}
	case name == "pages/overlay/graphic.html":
		return []string{anyGraphic}
	case name == "assets/icon.svg":
		// A browser asks for this on behalf of any page that names no icon.
		return []string{"/" + name, "/favicon.ico"}
	case folder == "pages":
		return []string{"/" + strings.TrimSuffix(rest, ".html")}
	case folder == "assets":
		return []string{"/" + strings.TrimSuffix(name, compressed)}
	}
	return []string{"/" + name, "/sdk/" + name}
}

func (s *site) find(route string) (file, bool) {
	if name, isOverlay := strings.CutPrefix(route, overlayPrefix); isOverlay && s.graphics().Has(name) {
		return s.files[anyGraphic], true
	}
	f, found := s.files[route]
	return f, found && route != anyGraphic
}

func (s *site) serveCatalogue(w http.ResponseWriter) {
	catalogue := s.graphics()
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	// A client that has gone needs no telling.
	_ = json.NewEncoder(w).Encode(map[string]any{
		"version": catalogue.Version, "graphics": catalogue.Graphics, "places": manifest.Places, "common": manifest.Common, "look": manifest.Look,
	})
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	route, header := r.URL.Path, w.Header()
	// OBS would otherwise keep a page across an upgrade or an edit.
	header.Set("Cache-Control", "no-cache")
	// A page's address may have the token in it.
	header.Set("Referrer-Policy", "same-origin")
	f, found := s.find(route)
	_, foundWithoutSlash := s.find(strings.TrimSuffix(route, "/"))
	switch {
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		header.Set("Allow", "GET, HEAD")
		fail(w, http.StatusMethodNotAllowed, "%s is not allowed here; use GET", r.Method)
	case found:
		f.serve(w, r)
	case route == catalogueRoute:
		s.serveCatalogue(w)
	case foundWithoutSlash && route != "//":
		redirect(w, r, "../"+path.Base(route))
	case strings.HasPrefix(route+"/", userPrefix):
		s.serveUser(w, r)
	default:
		fail(w, http.StatusNotFound, "there is no page %s; / lists them", route)
	}
}

func (f file) serve(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("ETag", f.etag)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Content-Type", "text/plain; charset=utf-8")
	name, isCompressed := strings.CutSuffix(f.name, compressed)
	if isCompressed {
		header.Set("Content-Encoding", "gzip")
	}
	setContentType(w, name)
	switch {
	case path.Ext(f.name) == ".html" && !mayBeFramed(r.URL.Path):
		// These have controls, which another site must not trick anyone into pressing.
		header.Set("Content-Security-Policy", policy+"; frame-ancestors 'self'")
	case path.Ext(f.name) == ".html":
		header.Set("Content-Security-Policy", policy)
	default:
		// A page elsewhere can import a module or use a font only with this.
		header.Set("Access-Control-Allow-Origin", "*")
	}
	http.ServeContent(w, r, f.name, time.Time{}, bytes.NewReader(f.body))
}

// mayBeFramed reports whether a page only shows things, so that a league's own site may embed it.
func mayBeFramed(route string) bool {
	return route == "/timing" || route == "/season" || route == "/picture/frame" || strings.HasPrefix(route, overlayPrefix)
}

func setContentType(w http.ResponseWriter, name string) {
	if known, ok := contentTypes[strings.ToLower(path.Ext(name))]; ok {
		w.Header().Set("Content-Type", known)
	}
}
