package capture

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/gopacket/gopacket/layers"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// members returns the gzip members of a recording: its header, then one a text.
func members(t *testing.T, texts ...string) [][]byte {
	var w memberWriter
	header, err := w.header("default")
	require.NoError(t, err)
	all := [][]byte{slices.Clone(header)}
	for _, text := range texts {
		m, err := w.packets([]entry{{Datagram: datagram(text)}})
		require.NoError(t, err)
		all = append(all, slices.Clone(m))
	}
	return all
}

func saved(t *testing.T, file []byte) string {
	path := filepath.Join(t.TempDir(), "race.pcap.gz")
	require.NoError(t, os.WriteFile(path, file, 0o644))
	return path
}

func TestAKilledRecordingCarriesOnAsOneWhole(t *testing.T) {
	m := members(t, "kept", "unfinished")
	whole := slices.Concat(m[0], m[1])
	files := map[string][]string{
		string(m[0][:len(m[0])-1]):                 nil,
		string(whole) + string(make([]byte, 4096)): {"kept"},
	}
	for size := 0; size < len(m[2]); size += 5 {
		files[string(whole)+string(m[2][:size])] = []string{"kept"}
	}
	for file, want := range files {
		path := saved(t, []byte(file))
		r := NewRecorder(filepath.Dir(path), "default", nil)
		require.NoError(t, r.Resume(path))
		before := read(t, contents(t, path))
		r.Append(datagram("after"))
		require.NoError(t, r.Close())
		after := read(t, contents(t, path))

		assert.Equal(t, want, before.texts)
		assert.Equal(t, append(want, "after"), after.texts)
		assert.Empty(t, append(before.warnings, after.warnings...))
	}
}

func TestResumeLeavesAloneWhatItCannotMend(t *testing.T) {
	m := members(t, "damaged", "sound")
	m[1][len(m[1])-5]++
	for want, file := range map[string][]byte{
		"would destroy what follows": slices.Concat(m...),
		"not a recording of feed":    gzipped(t, pcapFile(t, layers.LinkTypeEthernet)),
	} {
		path := saved(t, file)
		r := NewRecorder(filepath.Dir(path), "default", nil)
		assert.ErrorContains(t, r.Resume(path), want)
		r.Begin(raceDay, "")
		r.Append(datagram("a"))
		require.NoError(t, r.Close())
		assert.Equal(t, file, contents(t, path))
		assert.Equal(t, []string{"a"}, read(t, contents(t, r.Stats().File)).texts)
	}
}

func TestALiveRecordingIsNotResumedTwice(t *testing.T) {
	path := recordFile(t, t.TempDir(), "default", datagram("a"))
	first, second := NewRecorder("", "default", nil), NewRecorder("", "default", nil)
	defer first.Close()
	defer second.Close()
	require.NoError(t, first.Resume(path))
	assert.ErrorIs(t, second.Resume(path), errLocked)
}

func TestRecentFindsEachFeedsNewestRecording(t *testing.T) {
	dir := t.TempDir()
	written := func(feed string, ago time.Duration) string {
		path := recordFile(t, dir, feed, datagram("a"))
		require.NoError(t, os.Chtimes(path, raceDay, raceDay.Add(-ago)))
		return path
	}
	const odd = "鈴鹿/../\x00 A"
	written("default", 10*time.Minute)
	written("default", time.Minute)
	want := []Recording{{"default", written("default", time.Minute)}, {odd, written(odd, 30*time.Minute)}}
	written("stale", 31*time.Minute)
	for name, file := range map[string][]byte{"empty.pcap.gz": nil, "tcpdump.pcap.gz": contents(t, ethernetFile)} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), file, 0o644))
		require.NoError(t, os.Chtimes(filepath.Join(dir, name), raceDay, raceDay))
	}

	got, err := Recent(dir, raceDay)
	require.NoError(t, err)
	assert.Equal(t, want, got)

	got, err = Recent(filepath.Join(dir, "absent"), raceDay)
	require.NoError(t, err)
	assert.Empty(t, got)
}

func TestCheckDirCreatesTheFolderOrSaysWhyNot(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "season", "round 1")
	require.NoError(t, CheckDir(dir))
	assert.Empty(t, fileNames(t, dir))
	assert.ErrorContains(t, CheckDir(saved(t, nil)), "--record")
}

// Never write this file again: it stands for the recordings that users hold.
func TestTheFirstReleasesRecordingsStillOpenAndResume(t *testing.T) {
	path := saved(t, contents(t, "testdata/first-release.pcap.gz"))
	r := NewRecorder("", "default", nil)
	defer r.Close()
	require.NoError(t, r.Resume(path))
	assert.Equal(t, rows(extremes()), rows(read(t, contents(t, path)).datagrams))
}
