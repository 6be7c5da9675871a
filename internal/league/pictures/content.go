package pictures

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image"
	_ "image/gif" // These three let image.DecodeConfig read their sizes.
	_ "image/jpeg"
	_ "image/png"
	"io"
	"net/http"
	"regexp"

	"github.com/racefeedd/racefeedd/internal/limits"
)

// The types of file.
const (
	Picture = "picture"
	Font    = "font"
)

// SVG is the one media type here that can hold a script.
const SVG = "image/svg+xml"

// formats has each ending that is listed, and the first for each media type is what an upload gets.
var formats = []struct{ ending, media, fileType string }{
	{".png", "image/png", Picture},
	{".jpg", "image/jpeg", Picture},
	{".jpeg", "image/jpeg", Picture},
	{".gif", "image/gif", Picture},
	{".webp", "image/webp", Picture},
	{".avif", "image/avif", Picture},
	{".svg", SVG, Picture},
	{".woff2", "font/woff2", Font},
	{".woff", "font/woff", Font},
	{".ttf", "font/ttf", Font},
	{".otf", "font/otf", Font},
}

var wanted = map[string]string{Picture: "PNG, JPEG, SVG, WebP, AVIF or GIF", Font: "WOFF2, WOFF, TTF or OTF"}

var avif = regexp.MustCompile(`(?s)^\x00\x00\x00.ftypavi[fs]`)

// endingFor says from its content what a file is to be called, or why it is not of the type.
func endingFor(fileType string, data []byte) (string, error) {
	media := http.DetectContentType(data)
	if avif.Match(data) {
		media = "image/avif"
	} else if isSVG(data) {
		media = SVG
	}
	for _, f := range formats {
		if f.media == media && f.fileType == fileType {
			return f.ending, checkPixels(media, data)
		}
	}
	if media == "application/zip" {
		return "", fmt.Errorf("%w: it is a ZIP archive; unpack it, and upload a %s file", ErrContent, wanted[fileType])
	}
	return "", fmt.Errorf("%w: it is not a %s that graphics can show; save it as %s", ErrContent, fileType, wanted[fileType])
}

// isSVG reports whether the first element is one that a browser draws as a picture.
func isSVG(data []byte) bool {
	d := xml.NewDecoder(bytes.NewReader(bytes.TrimPrefix(data, []byte("\ufeff"))))
	// Illustrator writes entities of its own and may name another encoding. Neither matters to an element's name.
	d.Strict, d.CharsetReader = false, func(_ string, in io.Reader) (io.Reader, error) { return in, nil }
	for {
		token, err := d.Token()
		if err != nil {
			return false
		}
		switch token := token.(type) {
		case xml.StartElement:
			return token.Name.Local == "svg" && token.Name.Space != ""
		case xml.CharData:
			if len(bytes.TrimSpace(token)) > 0 {
				return false
			}
		}
	}
}

func checkPixels(media string, data []byte) error {
	if media != "image/png" && media != "image/jpeg" && media != "image/gif" {
		return nil
	}
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return fmt.Errorf("%w: the picture is damaged (%w); save it again", ErrContent, err)
	}
	if max(size.Width, size.Height) > limits.PictureSide {
		return fmt.Errorf("%w: it is %d × %d pixels, and the limit is %d each way; make it smaller", ErrContent, size.Width, size.Height, limits.PictureSide)
	}
	return nil
}
