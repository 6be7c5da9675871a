package daemon

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/adrg/xdg"
	"go.uber.org/zap"

	"github.com/racefeedd/racefeedd/internal/league/archive"
	"github.com/racefeedd/racefeedd/internal/recording/folder"
)

const (
	// keyFile holds the control key within a data folder. It is apart from the
	// archive, which people share, and hidden, so that --overlays never serves it.
	keyFile     = ".control-key"
	rosterFile  = "roster.csv"
	overlaysDir = "overlays"
	// lockWait lets a daemon that is just stopping give its folder up.
	lockWait, lockEvery = 2 * time.Second, 50 * time.Millisecond
)

const noRecord = "racefeedd was started with --no-record"

// DefaultFolder is the data folder of the user who runs racefeedd.
func DefaultFolder() string { return filepath.Join(xdg.DataHome, "racefeedd") }

// Data says where a daemon keeps its races, rulings, show, key and recordings.
type Data struct {
	// Dir is the data folder. Without one, all is kept in memory.
	Dir string
	// Named says that the user chose Dir.
	Named bool
	// Keep, unless zero, is the budget for recordings.
	Keep int64
}

// path returns that of a file in the data folder, or "" if there is no folder.
func (d Data) path(name string) string {
	if d.Dir == "" {
		return ""
	}
	return filepath.Join(d.Dir, name)
}

// FolderKey returns a folder's control key, and makes both if need be. With an error the key is a new one, which is not kept.
func FolderKey(dir string) (string, error) {
	key, path := rand.Text(), filepath.Join(dir, keyFile)
	text, err := os.ReadFile(path)
	if kept := strings.TrimSpace(string(text)); err == nil && kept != "" {
		return kept, nil
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return key, err
	}
	return key, cmp.Or(os.MkdirAll(dir, 0o755), os.WriteFile(path, fmt.Appendln(nil, key), 0o600))
}

// KeySource is where the control key comes from.
type KeySource int

// The sources. An edge has NoKey.
const (
	NoKey KeySource = iota
	KeyGiven
	KeyInFolder
	KeyForThisStart
)

// settleKey gives an origin its control key.
func (d *daemon) settleKey() {
	access := &d.routes.Access
	if access.Key != "" {
		d.started.KeySource, access.KeyAdvice = KeyGiven, "It is the value of --control-key."
		return
	}
	access.Key = rand.Text()
	d.started.KeySource, access.KeyAdvice = KeyForThisStart, "It is in the control room's link, which racefeedd printed when it started."
	if d.Data.Dir == "" {
		return
	}
	key, err := FolderKey(d.Data.Dir)
	if err != nil {
		d.Log.Warn("the control key will change at the next start; give one with --control-key", zap.Error(err))
		return
	}
	access.Key, d.started.KeySource = key, KeyInFolder
	access.KeyAdvice = `To see it, run "racefeedd key" on the machine where racefeedd runs.`
	if d.Data.Named {
		// Anyone may be told this, so it leaves the folder's name out.
		access.KeyAdvice = `To see it, run "racefeedd key --record DIR" on the machine where racefeedd runs, with its data folder as DIR.`
	}
}

// claim makes this daemon the one that writes to its data folder, and says how the archive is to be opened. If it cannot
// be that, the daemon still times races, and refuses the rulings that it would lose.
func (o *origin) claim(d *daemon) (archive.Config, error) {
	dir := d.Data.Dir
	if dir == "" {
		o.notKept = noRecord
		return archive.Config{}, nil
	}
	cfg := archive.Config{Dir: dir, Keep: d.Data.Keep}
	lock := folder.NewLock(dir)
	err := folder.CheckDir(dir)
	switch {
	case err != nil && d.Data.Named && !isFolder(dir):
		return cfg, fmt.Errorf("--record: %w; name a folder that can be written to", err)
	case err != nil:
		o.notKept, cfg.ReadOnly = err.Error()+"; name another folder with --record", true
	case !takeSoon(lock):
		o.notKept, cfg.Dir = "another racefeedd is using "+dir+"; stop that one and start again, or give each its own folder with --record", ""
	default:
		o.dir, d.cleanups = dir, append(d.cleanups, lock.Release)
		d.alongside(func(ctx context.Context) { o.hold(ctx, lock, d.Log) })
		return cfg, nil
	}
	o.keepingFailed = true
	cfg.NoRulings = archive.Refusal("this is refused because it would be lost: " + o.notKept)
	d.Log.Warn(o.notKeptWarning())
	return cfg, nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func takeSoon(lock *folder.Lock) bool {
	for end := time.Now().Add(lockWait); lock.Renew(); <-time.After(lockEvery) {
		if time.Now().After(end) {
			return false
		}
	}
	return true
}

// hold takes the lock again whenever its file has been removed.
func (o *origin) hold(ctx context.Context, lock *folder.Lock, log *zap.Logger) {
	ticker := time.NewTicker(time.Second / 2)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			if shared := lock.Renew(); !o.shared.Swap(shared) && shared {
				log.Warn(o.sharedWarning())
			}
		}
	}
}

func (o *origin) notKeptWarning() string { return "nothing is being kept: " + o.notKept }

func (o *origin) sharedWarning() string {
	return fmt.Sprintf("another racefeedd has begun to write to %s too; stop one, or give each its own folder with --record", o.dir)
}
