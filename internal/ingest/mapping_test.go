//go:build unix

package ingest

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAMappedFileIsOutdatedOnlyOnceItHasGrownGoneOrBeenReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "memory")
	write := func(path string, size int) error { return os.WriteFile(path, make([]byte, size), 0o600) }
	for name, change := range map[string]func() error{
		"grown":    func() error { return write(path, 200) },
		"gone":     func() error { return os.Remove(path) },
		"replaced": func() error { return cmp.Or(write(path+".new", 100), os.Rename(path+".new", path)) },
	} {
		require.NoError(t, write(path, 100))
		m, err := mapFile(path)
		require.NoError(t, err)
		assert.False(t, m.outdated(), name)
		require.NoError(t, change())
		assert.True(t, m.outdated(), name)
		m.close()
	}
}

func TestAMappedFileThatIsCutShortGivesAnErrorAndNoCrash(t *testing.T) {
	path, part := filepath.Join(t.TempDir(), "memory"), make([]byte, 100)
	require.NoError(t, os.WriteFile(path, make([]byte, 1<<20), 0o600))
	m, err := mapFile(path)
	require.NoError(t, err)
	defer m.close()
	_, err = m.ReadAt(part, 1<<19)
	require.NoError(t, err)

	require.NoError(t, os.Truncate(path, 0))
	n, err := m.ReadAt(part, 1<<19)
	assert.Error(t, err)
	assert.Zero(t, n)
}
