package web

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path"
	"regexp"
	"strings"

	"github.com/racefeedd/racefeedd/internal/league/pictures"
)

// userPrefix is where the user's own pages are served.
const userPrefix = "/custom/"

// versionInPath finds the version in an address such as graphics/boost@1f4fe8a07c21/bar.js. A browser never
// loads one module twice, so each version of a graphic has addresses of its own, for the same files.
var versionInPath = regexp.MustCompile(`^(` + graphicsDir + `/[^/@]+)@[0-9a-f]{12}/`)

// CheckUserDir fails unless there is a folder to serve.
func CheckUserDir(dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return fmt.Errorf("%w; name the folder that holds your pages", err)
	}
	return root.Close()
}

// UserFiles is the folder of the user's own pages and pictures. It need not exist yet, and is empty if there is none.
type UserFiles string

var (
	errNoFolder = errors.New("there is no overlays folder; start racefeedd with --overlays DIR")
	errIsFolder = errors.New("it is a folder")
)

// shortName finds the second name that a Windows disk gives a file. That of .games.json, with its passwords, is GAMES~1.JSO.
var shortName = regexp.MustCompile(`(^|/)[^/.]{1,6}~[0-9]([./: ]|$)`)

// open opens a regular file from inside the folder, and nothing hidden.
// The folder is opened each time, since build tools replace it.
func (dir UserFiles) open(name string) (*os.File, fs.FileInfo, error) {
	if dir == "" {
		return nil, nil, errNoFolder
	}
	// This refuses ".." too. A backslash separates folders on Windows.
	if strings.Contains("/"+name, "/.") || strings.Contains(name, `\`) {
		return nil, nil, fs.ErrNotExist
	}
	name = path.Join(".", name)
	if shortName.MatchString(name) && pictures.MediaType(name) == "" {
		return nil, nil, fs.ErrNotExist
	}
	root, err := os.OpenRoot(string(dir))
	if err != nil {
		return nil, nil, err
	}
	defer root.Close()
	// Stat comes first because opening a named pipe would block.
	info, err := root.Stat(name)
	switch {
	case err != nil:
		return nil, nil, err
	case info.IsDir():
		return nil, nil, errIsFolder
	case !info.Mode().IsRegular():
		return nil, nil, fs.ErrNotExist
	}
	content, err := root.Open(name)
	return content, info, err
}

// Check says why a page could not load a file, such as a logo, from the folder. It is nil if it could.
func (dir UserFiles) Check(name string) error {
	// A browser takes "./" out of an address before it asks.
	content, _, err := dir.open(path.Clean(name))
	switch {
	case err == nil:
		return content.Close()
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("there is no such file in %s; put it there, or correct the name", dir)
	}
	return err
}

func (s *site) serveUser(w http.ResponseWriter, r *http.Request) {
	route := r.URL.Path
	name, asksForIndex := strings.TrimPrefix(route+"/", userPrefix), strings.HasSuffix(route, "/")
	if asksForIndex {
		name += "index.html"
	}
	content, info, err := s.userFiles.open(versionInPath.ReplaceAllString(name, "$1/"))
	switch {
	case errors.Is(err, errNoFolder):
		fail(w, http.StatusNotFound, "%s is for your own pages; start racefeedd with --overlays DIR", userPrefix)
	case errors.Is(err, errIsFolder) && !asksForIndex:
		redirect(w, r, "./"+path.Base(route)+"/")
	case err != nil:
		fail(w, http.StatusNotFound, "the overlays folder has no file for %s", route)
	default:
		defer content.Close()
		setContentType(w, info.Name())
		confinePicture(w, name)
		// Modification times in HTTP are whole seconds, which would hide a quick second edit.
		w.Header().Set("ETag", fmt.Sprintf(`"%x-%x"`, info.ModTime().UnixNano(), info.Size()))
		http.ServeContent(w, r, info.Name(), info.ModTime(), content)
	}
}

// picturePolicy keeps an SVG that is opened as a page from running a script beside the control key.
const picturePolicy = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:"

// amongUploads finds the folders that an SVG can be uploaded to, however Windows lets them be spelled.
// They may be at any depth, since --overlays may name the data folder.
var amongUploads = regexp.MustCompile(`(?i)(^|/)(logos|photos)[. ]*(:[^/]*)?/`)

// confinePicture lets a browser take a picture or a font for nothing else. The user's own SVG, outside
// the folders that uploads go to, may be a page with scripts and linked files.
func confinePicture(w http.ResponseWriter, name string) {
	// Windows also opens logo.svg as "logo.svg." and "logo.svg::$DATA".
	file, _, _ := strings.Cut(path.Base(name), "::")
	media := pictures.MediaType(strings.TrimRight(file, ". "))
	if media == "" || media == pictures.SVG && !amongUploads.MatchString(name) {
		return
	}
	w.Header().Set("Content-Type", media)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Content-Security-Policy", picturePolicy)
}
