package tests

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/tests/harness"
)

const distVersion = "v9.8.7-test"

// distBuild makes this machine's archive, and returns it with the checksums file.
func distBuild(t *testing.T, name string) (archive []byte, checksums string) {
	t.Helper()
	out := t.TempDir()
	cmd := exec.CommandContext(t.Context(), "go", "run", "./tools/dist",
		"-version", distVersion, "-targets", runtime.GOOS+"/"+runtime.GOARCH, "-out", out)
	cmd.Dir, cmd.Stderr = "..", t.Output()
	require.NoError(t, cmd.Run())
	archive, err := os.ReadFile(filepath.Join(out, name))
	require.NoError(t, err)
	sums, err := os.ReadFile(filepath.Join(out, "checksums.txt"))
	require.NoError(t, err)
	return archive, string(sums)
}

func distUnzip(t *testing.T, data []byte, dir string) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	require.NoError(t, err)
	require.NoError(t, os.CopyFS(dir, archive))
}

func distUntar(t *testing.T, data []byte, dir string) {
	inflated, err := gzip.NewReader(bytes.NewReader(data))
	require.NoError(t, err)
	for archive := tar.NewReader(inflated); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return
		}
		require.NoError(t, err)
		require.True(t, filepath.IsLocal(header.Name), header.Name)
		content, err := io.ReadAll(archive)
		require.NoError(t, err)
		name := filepath.Join(dir, header.Name)
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
		require.NoError(t, os.WriteFile(name, content, header.FileInfo().Mode()))
	}
}

// distDemo starts the demo of an unpacked program, and returns its URL.
func distDemo(t *testing.T, program string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 3*harness.Patience)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, "demo", "--http", "0", "--udp", "0")
	cmd.Dir, cmd.Stderr = filepath.Dir(program), t.Output()
	// It must need nothing from the environment, except what Winsock does.
	cmd.Env = []string{"SYSTEMROOT=" + os.Getenv("SYSTEMROOT")}
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	// The end of the test kills it, so its status says nothing.
	t.Cleanup(func() { _ = cmd.Wait() })
	open := regexp.MustCompile(`Open +http://\S+(:\d+)/`)
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if match := open.FindStringSubmatch(lines.Text()); match != nil {
			return "http://127.0.0.1" + match[1]
		}
	}
	t.Fatal("the demo did not say what to open")
	return ""
}

func distGet(t *testing.T, url string) string {
	t.Helper()
	response, err := http.Get(url)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	require.Equal(t, http.StatusOK, response.StatusCode, url)
	return string(body)
}

func TestReleaseArchiveServesTheTowerOutsideTheCheckout(t *testing.T) {
	folder := fmt.Sprintf("racefeedd_%s_%s_%s", distVersion, runtime.GOOS, runtime.GOARCH)
	name, program, unpack := folder+".tar.gz", "racefeedd", distUntar
	if runtime.GOOS == "windows" {
		name, program, unpack = folder+".zip", "racefeedd.exe", distUnzip
	}
	archive, checksums := distBuild(t, name)
	assert.Equal(t, fmt.Sprintf("%x  %s\n", sha256.Sum256(archive), name), checksums)
	_, again := distBuild(t, name)
	assert.Equal(t, checksums, again, "a second build gives the same bytes")

	dir := filepath.Join(t.TempDir(), "race night")
	unpack(t, archive, dir)
	for _, file := range []string{"LICENSE", "README.md", "docs/install.md", "docs/roster.csv", "sdk/c/racefeed.h"} {
		assert.FileExists(t, filepath.Join(dir, folder, file))
	}
	program = filepath.Join(dir, folder, program)
	version, err := exec.Command(program, "version").Output()
	require.NoError(t, err)
	assert.Contains(t, string(version), "racefeedd "+distVersion+" ")

	url := distDemo(t, program)
	harness.Until(t, "the demo's whole field is in the state", func() bool {
		return strings.Contains(distGet(t, url+"/v1/state"), `"pos":20,`)
	})
	links := regexp.MustCompile(`(?:src|href)="([^"]+)"`).FindAllStringSubmatch(distGet(t, url+"/overlay/tower"), -1)
	require.NotEmpty(t, links)
	for _, link := range links {
		route := link[1]
		if !path.IsAbs(route) {
			route = path.Join("/overlay", route)
		}
		assert.NotEmpty(t, distGet(t, url+route))
	}
}
