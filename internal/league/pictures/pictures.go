// Package pictures keeps the logos, photos and fonts in the overlays folder. An upload
// can only become a picture or a font in one of three folders, and never replaces a file.
package pictures

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/moby/sys/atomicwriter"
	"golang.org/x/text/unicode/norm"

	"github.com/racefeedd/racefeedd/internal/limits"
	disk "github.com/racefeedd/racefeedd/internal/recording/folder"
)

// The errors that are the client's doing.
var (
	ErrFolder   = errors.New("the folder must be logos, photos or fonts")
	ErrContent  = errors.New("the file is refused")
	ErrNotFound = errors.New("the overlays folder has no such picture or font")
)

// uploadFolders has the type of file that each takes.
var uploadFolders = map[string]string{"logos": Picture, "photos": Picture, "fonts": Font}

// unlistedFolders hold the files of the user's graphics and tools.
var unlistedFolders = []string{"graphics", "node_modules"}

// File is a picture or a font.
type File struct {
	// Name is its path within the folder, as the roster and the look take it.
	Name  string `json:"name"`
	Type  string `json:"type"`
	Bytes int64  `json:"bytes"`
}

// Store is an overlays folder, which need not exist yet.
type Store struct {
	Dir string
	// mu keeps two uploads from choosing one name.
	mu sync.Mutex
}

// formatOf is empty for a file that is neither a picture nor a font.
func formatOf(name string) (media, fileType string) {
	for _, f := range formats {
		if strings.EqualFold(path.Ext(name), f.ending) {
			return f.media, f.fileType
		}
	}
	return "", ""
}

// MediaType returns the Content-Type for a picture's or a font's name, and "" for any other.
func MediaType(name string) string {
	media, _ := formatOf(name)
	return media
}

// List returns the pictures and fonts, uploaded or not.
func (s *Store) List() (files []File) {
	root, err := os.OpenRoot(s.Dir)
	if err != nil {
		return nil
	}
	defer root.Close()
	searched := 0
	// What cannot be read cannot be shown either, so it is left out.
	_ = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		searched++
		if err != nil || name == "." {
			return nil
		}
		hidden := strings.HasPrefix(entry.Name(), ".")
		switch _, fileType := formatOf(name); {
		case searched > limits.PictureSearch || len(files) == limits.Pictures:
			return fs.SkipAll
		case entry.IsDir() && (hidden || slices.Contains(unlistedFolders, entry.Name())):
			return fs.SkipDir
		case fileType != "" && !hidden:
			if info, err := root.Stat(name); err == nil && info.Mode().IsRegular() {
				files = append(files, File{name, fileType, info.Size()})
			}
		}
		return nil
	})
	return files
}

// Add stores a file under a safe form of its name, with a number after it if another file has that name.
// If the same file is already there, it returns that, and added is false.
func (s *Store) Add(folder, name string, data []byte) (file File, added bool, err error) {
	fileType := uploadFolders[folder]
	if fileType == "" {
		return File{}, false, ErrFolder
	}
	ending, err := endingFor(fileType, data)
	if err != nil {
		return File{}, false, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.List()) >= limits.Pictures {
		return File{}, false, fmt.Errorf("the overlays folder has reached the limit of %d pictures and fonts; delete some", limits.Pictures)
	}
	if err := os.MkdirAll(s.Dir, 0o755); err != nil {
		return File{}, false, err
	}
	if err := disk.CheckRoom(s.Dir); err != nil {
		return File{}, false, fmt.Errorf("%w; free some space", err)
	}
	root, err := os.OpenRoot(s.Dir)
	if err != nil {
		return File{}, false, err
	}
	defer root.Close()
	if err := root.MkdirAll(folder, 0o755); err != nil {
		return File{}, false, err
	}
	stem := folder + "/" + cmp.Or(safeStem(name), fileType)
	file = File{stem + ending, fileType, int64(len(data))}
	for n := 2; ; n++ {
		info, err := root.Lstat(file.Name)
		if errors.Is(err, fs.ErrNotExist) {
			// It appears whole, so that a graphic never loads half of it.
			return file, true, atomicwriter.WriteFile(filepath.Join(s.Dir, file.Name), data, 0o644)
		} else if err != nil {
			return File{}, false, err
		}
		if info.Mode().IsRegular() && info.Size() == file.Bytes {
			if there, _ := root.ReadFile(file.Name); bytes.Equal(there, data) {
				return file, false, nil
			}
		}
		file.Name = fmt.Sprintf("%s-%d%s", stem, n, ending)
	}
}

// mostStemBytes leaves room within limits.Text for the folder, a number and the ending.
const mostStemBytes = 80

var (
	notInStem = regexp.MustCompile(`[^\pL\pM0-9_]+`)
	// Windows takes these for devices, whatever their ending.
	device = regexp.MustCompile(`^(con|prn|aux|nul|(com|lpt)[0-9])$`)
)

// safeStem turns `C:\Logos\Red Bull (2).PNG` into red-bull-2. Small letters mean the same file on every system.
func safeStem(name string) string {
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	stem := notInStem.ReplaceAllString(strings.ToLower(norm.NFC.String(strings.TrimSuffix(name, path.Ext(name)))), "-")
	stem = strings.Trim(strings.ToValidUTF8(stem[:min(len(stem), mostStemBytes)], ""), "-")
	return device.ReplaceAllString(stem, "${1}_")
}

// Delete removes one of the files that List returns, if it is in a folder that uploads go to. The user's own pages may need any other.
func (s *Store) Delete(name string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.ContainsFunc(s.List(), func(f File) bool { return f.Name == name }) {
		return ErrNotFound
	}
	if uploadFolders[path.Dir(name)] == "" {
		return fmt.Errorf("it was not uploaded, and your own pages may need it; delete it in %s yourself", s.Dir)
	}
	root, err := os.OpenRoot(s.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return root.Remove(name)
}
