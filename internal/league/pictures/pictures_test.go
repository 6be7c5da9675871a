package pictures

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/internal/limits"
)

func pngOf(t *testing.T, width int) []byte {
	t.Helper()
	var file bytes.Buffer
	require.NoError(t, png.Encode(&file, image.NewGray(image.Rect(0, 0, width, 1))))
	return file.Bytes()
}

func newStore(t *testing.T) *Store { return &Store{Dir: filepath.Join(t.TempDir(), "overlays")} }

func TestAnUploadGetsASafeNameAndTheEndingOfItsContent(t *testing.T) {
	for name, want := range map[string]string{
		`C:\Logos\Red Bull (2).PNG`: "red-bull-2", "../graphics/tower/graphic.js": "graphic", "index.html": "index", "a.svg.jpg": "a-svg",
		"Zoe\u0308.png": "zoë", ".hidden.png": "hidden", "NUL.png": "nul_", "": "picture", "?.png": "picture",
		strings.Repeat("鈴", 100): strings.Repeat("鈴", 26),
	} {
		s := newStore(t)
		file, added, err := s.Add("logos", name, pngOf(t, 1))
		require.NoError(t, err, name)
		assert.True(t, added)
		assert.Equal(t, "logos/"+want+".png", file.Name)
		assert.Equal(t, []File{file}, s.List())
	}
}

func TestTypesAreKnownByContent(t *testing.T) {
	const illustrator = "\ufeff<?xml version=\"1.0\" encoding=\"iso-8859-1\"?>\n<!-- Generator -->\n" +
		`<!DOCTYPE svg [<!ENTITY ns_svg "http://www.w3.org/2000/svg">]><svg xmlns="&ns_svg;"/>`
	for content, want := range map[string]string{
		illustrator: "logos/a.svg", "RIFF\x00\x00\x00\x00WEBPVP8L": "logos/a.webp", "\x00\x00\x00\x1cftypavif": "photos/a.avif",
		"wOF2\x00": "fonts/a.woff2", "wOFF\x00": "fonts/a.woff", "OTTO\x00": "fonts/a.otf", "\x00\x01\x00\x00\x00": "fonts/a.ttf",
	} {
		folder, _, _ := strings.Cut(want, "/")
		file, _, err := newStore(t).Add(folder, "a.png", []byte(content))
		require.NoError(t, err, want)
		assert.Equal(t, want, file.Name)
	}
}

func TestAnythingElseIsRefusedAndStoresNothing(t *testing.T) {
	s := newStore(t)
	for content, want := range map[string]string{
		"": "save it as PNG", `<html><svg xmlns="http://www.w3.org/2000/svg"/></html>`: "save it as PNG", "wOF2\x00": "not a picture",
		"\x00\x00\x00\x18ftypheic": "save it as PNG, JPEG", "PK\x03\x04": "unpack it", string(pngOf(t, 1)[:12]): "damaged",
		string(pngOf(t, limits.PictureSide+1)): "4097 × 1 pixels",
	} {
		_, _, err := s.Add("logos", "a.png", []byte(content))
		require.ErrorIs(t, err, ErrContent)
		assert.ErrorContains(t, err, want)
	}
	_, _, err := s.Add("fonts", "a.ttf", pngOf(t, 1))
	require.ErrorContains(t, err, "not a font")
	_, _, err = s.Add("graphics", "a.png", pngOf(t, 1))
	require.ErrorIs(t, err, ErrFolder)
	assert.NoDirExists(t, s.Dir)
}

func TestAnUploadNeverReplacesAFile(t *testing.T) {
	s := newStore(t)
	for _, step := range []struct {
		width int
		name  string
		added bool
	}{{1, "logos/a.png", true}, {2, "logos/a-2.png", true}, {1, "logos/a.png", false}, {2, "logos/a-2.png", false}} {
		file, added, err := s.Add("logos", "A.png", pngOf(t, step.width))
		require.NoError(t, err)
		assert.Equal(t, step.name, file.Name)
		assert.Equal(t, step.added, added)
	}
}

func TestOnlyPicturesAndFontsAreListedAndOnlyUploadsAreDeleted(t *testing.T) {
	s := newStore(t)
	others := []string{"page.html", "graphics/boost/icon.png", ".git/a.png", ".b.png", "../outside.png"}
	for _, name := range append(others, "League Logo.SVG", "teams/f.ttf") {
		path := filepath.Join(s.Dir, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte("x"), 0o600))
	}
	assert.Equal(t, []File{{"League Logo.SVG", Picture, 1}, {"teams/f.ttf", Font, 1}}, s.List())
	for _, name := range others {
		require.ErrorIs(t, s.Delete(name), ErrNotFound)
		assert.FileExists(t, filepath.Join(s.Dir, name))
	}
	require.ErrorContains(t, s.Delete("League Logo.SVG"), "it was not uploaded")
	uploaded, _, err := s.Add("logos", "a.png", pngOf(t, 1))
	require.NoError(t, err)
	require.NoError(t, s.Delete(uploaded.Name))
	assert.Equal(t, []File{{"League Logo.SVG", Picture, 1}, {"teams/f.ttf", Font, 1}}, s.List())
}

func TestAFullFolderTakesNoUpload(t *testing.T) {
	s := &Store{Dir: t.TempDir()}
	for n := range limits.Pictures {
		require.NoError(t, os.WriteFile(filepath.Join(s.Dir, fmt.Sprint(n, ".png")), nil, 0o600))
	}
	_, _, err := s.Add("logos", "a.png", pngOf(t, 1))
	require.ErrorContains(t, err, "the limit of 2000 pictures and fonts")
	assert.NoDirExists(t, filepath.Join(s.Dir, "logos"))
}
