// Command dist builds racefeedd's release archives and their checksums. Run it
// from the root of the repository. The same sources, version and Go release
// give the same bytes.
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const allTargets = "darwin/amd64,darwin/arm64,linux/amd64,linux/arm64,windows/amd64,windows/arm64"

// plainVersion is what can go into both a file name and a linker flag.
var plainVersion = regexp.MustCompile(`^[0-9A-Za-z][0-9A-Za-z.+_-]*$`)

type target struct{ os, arch string }

func main() {
	version := flag.String("version", "dev", "the version to stamp in")
	targets := flag.String("targets", allTargets, "what to build for, as OS/ARCH with commas")
	out := flag.String("out", "dist", "where the archives go")
	flag.Parse()
	if err := release(*version, *targets, *out); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

func parseTargets(list string) ([]target, error) {
	var targets []target
	for name := range strings.SplitSeq(list, ",") {
		system, arch, _ := strings.Cut(name, "/")
		if system == "" || arch == "" {
			return nil, fmt.Errorf("-targets has %q; write OS/ARCH, such as linux/amd64", name)
		}
		targets = append(targets, target{system, arch})
	}
	return targets, nil
}

func release(version, list, out string) error {
	if !plainVersion.MatchString(version) {
		return fmt.Errorf("-version is %q; use letters, digits and .+_- as in v1.2.0", version)
	}
	targets, err := parseTargets(list)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var checksums []byte
	for _, t := range targets {
		files, err := companions(os.DirFS("."), t)
		if err != nil {
			return fmt.Errorf("%w; run this from the root of the repository", err)
		}
		program, err := compile(version, t)
		if err != nil {
			return fmt.Errorf("building for %s/%s: %w", t.os, t.arch, err)
		}
		name, data, err := pack(version, t, slices.Insert(files, 0, program))
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(out, name), data, 0o644); err != nil {
			return err
		}
		fmt.Println(filepath.Join(out, name))
		checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(data), name)
	}
	return os.WriteFile(filepath.Join(out, "checksums.txt"), checksums, 0o644)
}

func compile(version string, t target) (file, error) {
	program := file{name: "racefeedd", mode: 0o755}
	if t.os == "windows" {
		program.name += ".exe"
	}
	dir, err := os.MkdirTemp("", "racefeedd-dist")
	if err != nil {
		return program, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, program.name)
	// Without -buildvcs=false, a clone and an export of it would give different bytes.
	build := exec.Command("go", "build", "-trimpath", "-buildvcs=false",
		"-ldflags", "-s -w -X main.version="+version, "-o", path, "./cmd/racefeedd")
	// The oldest processors, whatever the builder's own settings are.
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+t.os, "GOARCH="+t.arch, "GOAMD64=v1", "GOARM64=v8.0")
	build.Stdout, build.Stderr = os.Stderr, os.Stderr
	if err := build.Run(); err != nil {
		return program, err
	}
	program.data, err = os.ReadFile(path)
	return program, err
}
