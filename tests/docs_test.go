package tests

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/tests/conform"
	"github.com/racefeedd/racefeedd/tests/harness"
	"github.com/racefeedd/racefeedd/tests/realdata"
)

// source reads files of the repository, joined.
func source(t *testing.T, paths ...string) (text string) {
	for _, path := range paths {
		data, err := os.ReadFile(filepath.Join("..", path))
		require.NoError(t, err)
		text += strings.ReplaceAll(string(data), "\r\n", "\n")
	}
	return text
}

// found returns what a pattern's group matches, each time. There must be some.
func found(t *testing.T, pattern, text string) (groups []string) {
	t.Helper()
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		groups = append(groups, match[1])
	}
	require.NotEmpty(t, groups, pattern)
	return groups
}

func examples(t *testing.T, path, language string) []string {
	return found(t, "(?s)```"+language+"\n(.*?)```", source(t, path))
}

func TestTheReadmesExampleShowsItsGapEachTimeItIsRun(t *testing.T) {
	t.Parallel()
	for _, tool := range []string{"sh", "nc", "curl"} {
		if _, err := exec.LookPath(tool); err != nil {
			realdata.Missing(t, tool)
		}
	}
	type message struct{ Standings json.RawMessage }
	var documented message
	example := examples(t, "README.md", "json")[0]
	require.NoError(t, conform.State(example))
	require.NoError(t, json.Unmarshal([]byte(example), &documented))
	d := harness.Start(t, "serve")
	script := strings.NewReplacer("127.0.0.1 20777", strings.Replace(d.UDP, ":", " ", 1), "127.0.0.1:8777", d.HTTP).Replace(examples(t, "README.md", "sh")[0])
	for range 2 {
		out, err := exec.CommandContext(t.Context(), "sh", "-ec", script).Output()
		require.NoError(t, err)
		require.NoError(t, conform.State(string(out)))
		d.StateAt(20_000)
		shown := harness.JSON[message](d, "/v1/state?view=tower")
		assert.JSONEq(t, string(documented.Standings), string(shown.Standings))
	}
}

func TestTheDocsExamplesMeetTheSchemas(t *testing.T) {
	t.Parallel()
	for _, message := range examples(t, "docs/state-websocket.md", "json") {
		assert.NoError(t, conform.State(message))
	}
	for _, frame := range append(examples(t, "docs/frames.md", "json"), found(t, `echo '(.*)'`, source(t, "README.md"))...) {
		assert.NoError(t, conform.Frame(frame))
		exit := harness.Run(t, strings.NewReader(frame), "replay", "-", "--print")
		assert.Empty(t, exit.Stderr)
		assert.NoError(t, conform.State(exit.Stdout))
	}
}

// userLimits names the limits that a user can meet: all the constants of
// internal/limits except those in a block that is headed "Internal caps".
func userLimits(t *testing.T) (names []string) {
	files, err := filepath.Glob("../internal/limits/*.go")
	require.NoError(t, err)
	for _, path := range files {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		require.NoError(t, err)
		for _, declaration := range file.Decls {
			block, ok := declaration.(*ast.GenDecl)
			if !ok || block.Tok != token.CONST || strings.HasPrefix(block.Doc.Text(), "Internal caps") {
				continue
			}
			for _, spec := range block.Specs {
				for _, name := range spec.(*ast.ValueSpec).Names {
					names = append(names, name.Name)
				}
			}
		}
	}
	require.NotEmpty(t, names)
	return names
}

func TestTheDocsNameEveryFieldFlagLimitCauseAndMetric(t *testing.T) {
	t.Parallel()
	var help string
	for _, command := range strings.Fields("serve demo sim replay results races edge health") {
		help += output(t, command, "--help")
	}
	for pages, names := range map[string][]string{
		"frames":           found(t, `case "(\w+)":`, source(t, "internal/game/native/decode.go", "internal/game/native/racer.go", "internal/game/native/past.go")),
		"state-websocket":  found(t, `json:"(\w+)`, source(t, "internal/state/message.go", "internal/state/event.go", "internal/state/ruling.go")),
		"install hosting":  found(t, `(?m)^ {6}(--[\w-]+)`, help),
		"seasons":          found(t, `json:"(\w+)`, source(t, "internal/league/season/document.go")),
		"performance":      userLimits(t),
		"http performance": found(t, `Cause = "(\w+)"`, source(t, "internal/frame/datagram.go")),
		"http":             found(t, `(?:prefix \+ |s\.\w+\()"(\w+)"`, source(t, "internal/server/metrics/metrics.go")),
	} {
		var text string
		for _, page := range strings.Fields(pages) {
			text += source(t, "docs/"+page+".md")
		}
		for _, name := range slices.DeleteFunc(names, func(name string) bool { return name == "racers" }) {
			assert.True(t, regexp.MustCompile("`"+name+"[` {]").MatchString(text), "%s is not in %s", name, pages)
		}
	}
}

func TestEveryLinkInTheDocsLeadsSomewhere(t *testing.T) {
	t.Parallel()
	pages, err := filepath.Glob("../[ad][do]*/*.md")
	require.NoError(t, err)
	link, notInAnchor := regexp.MustCompile(`\]\(([^):#]*)#?([^):]*)\)`), regexp.MustCompile(`[^\w -]`)
	for _, page := range append(pages, "../README.md", "../CHANGELOG.md") {
		page = page[len("../"):]
		for _, match := range link.FindAllStringSubmatch(source(t, page), -1) {
			target := page
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			if _, err := os.Stat(filepath.Join("..", target)); !assert.NoError(t, err, page) || match[2] == "" {
				continue
			}
			assert.True(t, slices.ContainsFunc(found(t, `(?m)^#+ (.*)`, source(t, target)), func(heading string) bool {
				return strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(heading), ""), " ", "-") == match[2]
			}), "%s links to %s", page, match[0])
		}
	}
}
