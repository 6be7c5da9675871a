package api

import (
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/racefeedd/racefeedd/internal/league/pictures"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/state"
)

// Pictures is the pictures and fonts that the operator uploads. Its other methods are those of pictures.Store.
type Pictures interface {
	// Folder returns where they are, and why they cannot be changed, if they cannot.
	Folder() (dir, readOnly string)
	List() []pictures.File
	Add(folder, name string, data []byte) (file pictures.File, added bool, err error)
	Delete(name string) error
}

const picturePrefix = "/v1/pictures/"

func (a *API) pictureRoutes(r chi.Router) {
	r.Get("/v1/pictures", a.listPictures)
	r.With(a.picturesCanChange, allowSlowUpload).Post("/v1/pictures", a.addPicture)
	r.With(a.picturesCanChange).Delete(picturePrefix+"*", a.deletePicture)
}

// allowSlowUpload gives a tablet on a weak network the time to send a file. It must come after the check of the key.
func allowSlowUpload(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// A writer that cannot have deadlines, as in a test, needs none.
		control, sentBy := http.NewResponseController(w), time.Now().Add(limits.UploadTime)
		_ = control.SetReadDeadline(sentBy)
		_ = control.SetWriteDeadline(sentBy.Add(limits.IdleTimeout))
		next.ServeHTTP(w, r)
	})
}

func (a *API) picturesCanChange(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, readOnly := a.cfg.Pictures.Folder(); readOnly != "" {
			fail(w, http.StatusConflict, "%s", readOnly)
			return
		}
		next.ServeHTTP(w, r)
	})
}

type listedPicture struct {
	pictures.File
	// UsedBy has any of "look", "roster" and the names of graphics.
	UsedBy []string `json:"used_by,omitempty"`
}

func (a *API) listPictures(w http.ResponseWriter, _ *http.Request) {
	list := struct {
		Folder    string          `json:"folder,omitempty"`
		ReadOnly  string          `json:"read_only,omitempty"`
		MostBytes int             `json:"most_bytes"`
		Files     []listedPicture `json:"files"`
	}{MostBytes: limits.Upload, Files: []listedPicture{}}
	list.Folder, list.ReadOnly = a.cfg.Pictures.Folder()
	show, names := a.cfg.Director.OnAir(), a.cfg.Source.Roster()
	for _, file := range a.cfg.Pictures.List() {
		listed := listedPicture{File: file}
		if show.Look["logo"] == file.Name || show.Look["font"] == file.Name {
			listed.UsedBy = append(listed.UsedBy, "look")
		}
		if names.Shows(file.Name) {
			listed.UsedBy = append(listed.UsedBy, "roster")
		}
		for _, graphic := range show.Catalogue.Names() {
			if show.Graphics[graphic].Options["logo"] == file.Name {
				listed.UsedBy = append(listed.UsedBy, graphic)
			}
		}
		list.Files = append(list.Files, listed)
	}
	respond(w, list)
}

func (a *API) addPicture(w http.ResponseWriter, r *http.Request) {
	if r.ContentLength > limits.Upload {
		fail(w, http.StatusRequestEntityTooLarge, "the file is over the limit of %d MiB; make it smaller", limits.Upload>>20)
		return
	}
	body, ok := readBody(w, r, limits.Upload)
	if !ok {
		return
	}
	file, added, err := a.cfg.Pictures.Add(r.URL.Query().Get("folder"), r.URL.Query().Get("name"), body)
	switch {
	case errors.Is(err, pictures.ErrFolder):
		fail(w, http.StatusBadRequest, "%v, as in /v1/pictures?folder=logos&name=league.png", err)
	case errors.Is(err, pictures.ErrContent):
		fail(w, http.StatusUnsupportedMediaType, "%v", err)
	case err != nil:
		fail(w, http.StatusConflict, "the file could not be stored: %v", err)
	case added:
		// Texts and a number always marshal.
		answer, _ := state.Marshal(file)
		send(w, http.StatusCreated, answer)
	default:
		respond(w, file)
	}
}

func (a *API) deletePicture(w http.ResponseWriter, r *http.Request) {
	switch err := a.cfg.Pictures.Delete(strings.TrimPrefix(r.URL.Path, picturePrefix)); {
	case errors.Is(err, pictures.ErrNotFound):
		fail(w, http.StatusNotFound, "%v; GET /v1/pictures lists them", err)
	case err != nil:
		fail(w, http.StatusConflict, "the file could not be deleted: %v", err)
	default:
		w.WriteHeader(http.StatusNoContent)
	}
}
