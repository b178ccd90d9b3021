//go:build released

// Package released checks the promise that a program which follows the released manual
// keeps working. It takes the released commit from git history, and builds and runs its
// examples and the code in its manual against today's engine:
//
//	go test -count=1 -tags released ./internal/released
package released

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// commit is the latest release. A new release changes it, and empties leftOut.
const commit = "be74fc5"

// leftOut names the released programs that no longer work, as their subtests are named.
// CHANGELOG.md must give the upgrade step of each, with that name in backquotes.
func leftOut() []string {
	return []string{"docs/lua.md#3"}
}

// program is something of the release that must still run.
type program struct {
	// name is "examples/keep" for a game, "ecs.ExampleWorld" for an Example function, and
	// "docs/lua.md#3" for the third block of Lua on a page.
	name string
	// A Go program is the function entry of the package in the folder dir. A Lua program
	// has no entry, and is the game in dir.
	dir, entry string
	args       []string
	// output is what the program prints. A game may print more after it.
	output string
	isGame bool
}

func TestReleasedProgramsStillRun(t *testing.T) {
	engine, err := filepath.Abs("../..")
	must(t, err)
	tree := checkOut(t, engine)

	// Leave out what the changelog accounts for. The rest must build and run.
	programs := slices.Concat(tree.goGames(), tree.exampleFunctions(), tree.gallery(), tree.luaGames(), tree.luaBlocks())
	steps := upgradeSteps(t, engine)
	for _, name := range leftOut() {
		i := slices.IndexFunc(programs, func(p program) bool { return p.name == name })
		if i < 0 {
			t.Fatalf("%s is left out, but the release has no such program", name)
		}
		if !strings.Contains(steps, "`"+name+"`") {
			t.Errorf("%s is left out, but CHANGELOG.md does not name it under Upgrade steps", name)
		}
		programs = slices.Delete(programs, i, i+1)
	}
	tree.checkSnippetsAreCovered()

	goRunner := tree.buildRunner(programs)
	luaRunner := tree.build(module + "/cmd/shoal")
	for _, p := range programs {
		t.Run(p.name, func(t *testing.T) {
			var got string
			if p.entry != "" {
				got = tree.run(t, goRunner, p, p.args)
			} else {
				got = tree.run(t, luaRunner, p, append([]string{"run", p.dir}, p.args...))
			}
			got = strings.TrimSpace(got)
			want := strings.TrimSpace(p.output)
			if got != want && (!p.isGame || !strings.HasPrefix(got, want)) {
				t.Errorf("it printed\n%s\nwant\n%s", got, want)
			}
		})
	}
}

// upgradeSteps returns the changelog's newest section of that name.
func upgradeSteps(t *testing.T, engine string) string {
	changelog, err := os.ReadFile(filepath.Join(engine, "CHANGELOG.md"))
	must(t, err)
	_, steps, _ := strings.Cut(string(changelog), "\n### Upgrade steps")
	steps, _, _ = strings.Cut(steps, "\n## ")
	steps, _, _ = strings.Cut(steps, "\n### ")
	return steps
}

// tree is a copy of the release, made into a module of its own that uses today's engine.
// Its methods take names from its root, with forward slashes.
type tree struct {
	t    *testing.T
	root string
	// covered is the Go source of the programs that have been found.
	covered strings.Builder
}

func checkOut(t *testing.T, engine string) *tree {
	tr := &tree{t: t, root: t.TempDir()}
	archive := filepath.Join(t.TempDir(), "release.tar")
	if out, err := exec.Command("git", "-C", engine, "archive", "-o", archive, commit).CombinedOutput(); err != nil {
		t.Fatalf("the release %s must be in git history (try git fetch --unshallow): %v\n%s", commit, err, out)
	}
	tr.command("tar", "-xf", archive)

	// A workspace shares the engine's build cache, where a replace directive would not.
	must(t, os.Remove(tr.path("go.mod")))
	tr.command("go", "mod", "init", releaseModule)
	tr.command("go", "work", "init", ".", engine)

	// The engine's public packages are today's. The games' own packages, and the helpers
	// of the manual's pictures, remain the release's.
	imports := strings.NewReplacer(
		`"`+module+"/examples/", `"`+releaseModule+"/examples/",
		`"`+module+"/internal/", `"`+releaseModule+"/internal/",
	)
	for _, name := range tr.find(".go") {
		tr.write(name, imports.Replace(tr.read(name)))
	}
	return tr
}

func (tr *tree) path(name string) string { return filepath.Join(tr.root, name) }

// find returns the files whose names end in suffix. There must be some.
func (tr *tree) find(suffix string) (names []string) {
	must(tr.t, fs.WalkDir(os.DirFS(tr.root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.HasSuffix(name, suffix) {
			names = append(names, name)
		}
		return err
	}))
	if len(names) == 0 {
		tr.t.Fatalf("the release has no file that ends in %s", suffix)
	}
	return names
}

// glob returns the files that match a pattern. There must be some.
func (tr *tree) glob(pattern string) []string {
	names, err := fs.Glob(os.DirFS(tr.root), pattern)
	must(tr.t, err)
	if len(names) == 0 {
		tr.t.Fatalf("the release has no %s", pattern)
	}
	return names
}

func (tr *tree) read(name string) string {
	data, err := os.ReadFile(tr.path(name))
	must(tr.t, err)
	return string(data)
}

func (tr *tree) write(name, text string) {
	must(tr.t, os.MkdirAll(filepath.Dir(tr.path(name)), 0o777))
	must(tr.t, os.WriteFile(tr.path(name), []byte(text), 0o666))
}

func (tr *tree) command(name string, args ...string) {
	cmd := exec.Command(name, args...)
	cmd.Dir = tr.root
	if out, err := cmd.CombinedOutput(); err != nil {
		tr.t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
}

// build links a main package, and returns the executable.
func (tr *tree) build(pkg string) string {
	executable := filepath.Join(tr.t.TempDir(), "program.exe")
	tr.command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", executable, pkg)
	return executable
}

// buildRunner links all the Go programs into one executable, since linking is the slow
// step. It runs the program that the variable PROGRAM names.
func (tr *tree) buildRunner(programs []program) string {
	var imports, cases strings.Builder
	for i, p := range programs {
		if p.entry != "" {
			fmt.Fprintf(&imports, "import p%d %q\n", i, releaseModule+"/"+p.dir)
			fmt.Fprintf(&cases, "%q: p%d.%s,\n", p.name, i, p.entry)
		}
	}
	tr.write("runner/main.go", fmt.Sprintf(`package main
import "os"
%s
var programs = map[string]func(){
%s}
func main() { programs[os.Getenv("PROGRAM")]() }
`, &imports, &cases))
	return tr.build("./runner")
}

// run runs a program in a process of its own, and returns its standard output.
func (tr *tree) run(t *testing.T, executable string, p program, args []string) string {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, executable, args...)
	cmd.Dir = tr.root
	home := t.TempDir() // for what the game saves
	cmd.Env = append(os.Environ(), "PROGRAM="+p.name, "HOME="+home, "XDG_CONFIG_HOME="+home, "XDG_DATA_HOME="+home, "AppData="+home)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		t.Fatalf("%v\n%s%s", err, out, exit.Stderr)
	}
	must(t, err)
	return string(out)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
