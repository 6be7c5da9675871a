package ingest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/moby/sys/atomicwriter"
	"go.uber.org/zap"

	"github.com/racefeedd/racefeedd/internal/state"
)

// gamesFile holds the list within a data folder. It has passwords, so it is apart
// from the archive, which people share, and hidden, so that --overlays never serves it.
const gamesFile = ".games.json"

// The ways in which a change to the list is refused. Any other error is the disk's.
type (
	// WrongSettings can never be connected.
	WrongSettings struct{ error }
	// Conflict is a change that the list, as it is now, does not allow.
	Conflict struct{ error }
)

// ErrNoSuchGame is the error for an id that is not in the list.
var ErrNoSuchGame = errors.New("that game is not in the list; it may have been removed already")

// Listing is the list as the operator sees it. It has no password.
type Listing struct {
	Games []ListedGame `json:"games"`
	Kinds []Kind       `json:"kinds"`
	// NotKept says why changes are lost when the daemon stops, and Warning why the file could not be read.
	NotKept string `json:"not_kept,omitempty"`
	Warning string `json:"warning,omitempty"`
}

// ListedGame is one game of a Listing.
type ListedGame struct {
	ID string `json:"id"`
	state.Connection
	// Fixed says that --connect names it, so that it cannot be removed.
	Fixed bool `json:"fixed,omitempty"`
}

// GameList is the games that the operator adds and removes, beside those of --connect.
type GameList struct {
	connections  *Connections
	dir, notKept string
	// unreadable is why the file could not be read. It is then never written, so that nothing in it is lost.
	unreadable error

	// mu is held for the whole of a change, so that the file and the connections agree.
	mu    sync.Mutex
	added []addedGame
}

type addedGame struct {
	settings Settings
	target   Target
	// refusal is why a game from the file could not be connected at this start.
	refusal error
}

// OpenGameList connects the games that a data folder has. The folder may be
// empty. It is not written to if notKept, the reason for that, is given.
func OpenGameList(connections *Connections, dir, notKept string) *GameList {
	l := &GameList{connections: connections, dir: dir, notKept: notKept}
	if dir == "" {
		return l
	}
	log, path := connections.cfg.Log, filepath.Join(dir, gamesFile)
	added, err := readGames(path)
	if err != nil {
		l.unreadable = fmt.Errorf("the list of games in %s cannot be read: %w; fix or delete that file, and start racefeedd again", path, err)
		log.Warn(l.unreadable.Error())
		return l
	}
	for _, g := range added {
		// One that --connect names too stays in the file, for a start without that flag.
		if !l.isFixed(g.target.id()) {
			g.refusal = connections.add(g.target)
		}
		if g.refusal != nil {
			log.Warn("a game of the Games page is not connected", zap.Stringer("game", g.target), zap.Error(g.refusal))
		}
		l.added = append(l.added, g)
	}
	return l
}

func readGames(path string) (added []addedGame, err error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var list []Settings
	if json.Unmarshal(text, &list) != nil {
		// The decoder's own error may quote part of a password.
		return nil, errors.New("it is not a JSON list of games")
	}
	for i, settings := range list {
		target, err := settings.target()
		if err != nil {
			return nil, fmt.Errorf("game %d: %w", i+1, err)
		}
		added = append(added, addedGame{settings: settings, target: target})
	}
	return added, nil
}

// save makes a list the present one, once it is on the disk.
func (l *GameList) save(added []addedGame) error {
	if l.notKept == "" {
		list := []Settings{}
		for _, g := range added {
			list = append(list, g.settings)
		}
		// Texts and numbers always marshal.
		text, _ := json.MarshalIndent(list, "", "  ")
		if err := atomicwriter.WriteFile(filepath.Join(l.dir, gamesFile), text, 0o600); err != nil {
			return fmt.Errorf("the list of games could not be saved, so it is unchanged: %w; free some space, or fix the data folder", err)
		}
	}
	l.added = added
	return nil
}

func (l *GameList) isFixed(id string) bool {
	return slices.ContainsFunc(l.connections.cfg.Targets, func(t Target) bool { return t.id() == id })
}

func (l *GameList) index(id string) int {
	return slices.IndexFunc(l.added, func(g addedGame) bool { return g.target.id() == id })
}

// List has the games of --connect first, and then the others in the order in which they were added.
func (l *GameList) List() Listing {
	l.mu.Lock()
	defer l.mu.Unlock()
	listing := Listing{Games: []ListedGame{}, Kinds: kinds(), NotKept: l.notKept}
	if l.unreadable != nil {
		listing.Warning = l.unreadable.Error()
	}
	for _, t := range l.connections.cfg.Targets {
		listing.Games = append(listing.Games, l.describe(t, nil))
	}
	for _, g := range l.added {
		if !l.isFixed(g.target.id()) {
			listing.Games = append(listing.Games, l.describe(g.target, g.refusal))
		}
	}
	return listing
}

func (l *GameList) describe(t Target, refusal error) ListedGame {
	listed := ListedGame{ID: t.id(), Fixed: l.isFixed(t.id())}
	if refusal != nil {
		listed.Connection = t.withProblem(refusal.Error())
	} else {
		listed.Connection = l.connections.statusOf(t.id(), Now())
	}
	return listed
}

// Add connects a game and keeps it, whether or not it answers.
func (l *GameList) Add(settings Settings) (ListedGame, error) {
	target, err := settings.target()
	if err != nil {
		return ListedGame{}, WrongSettings{err}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	switch id := target.id(); {
	case l.unreadable != nil:
		err = l.unreadable
	case l.isFixed(id) || l.index(id) >= 0:
		err = errListed
	default:
		err = l.connections.add(target)
	}
	if err != nil {
		return ListedGame{}, Conflict{err}
	}
	if err := l.save(append(l.added, addedGame{settings: settings, target: target})); err != nil {
		l.connections.remove(target.id())
		return ListedGame{}, err
	}
	l.connections.cfg.Log.Info("a game has been added", zap.Stringer("game", target))
	return l.describe(target, nil), nil
}

// Remove disconnects a game and forgets its password. Its races stay.
func (l *GameList) Remove(id string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	i := l.index(id)
	switch {
	case l.isFixed(id):
		return Conflict{errors.New("--connect names that game; to remove it, start racefeedd without it")}
	case i < 0:
		return ErrNoSuchGame
	}
	target := l.added[i].target
	if err := l.save(slices.Concat(l.added[:i], l.added[i+1:])); err != nil {
		return err
	}
	l.connections.remove(id)
	l.connections.cfg.Log.Info("a game has been removed", zap.Stringer("game", target))
	return nil
}
