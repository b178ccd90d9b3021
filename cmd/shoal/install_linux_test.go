//go:build shipping

package main

import (
	"archive/zip"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/shoal/shoal/cmd/shoal/internal/ship"
	"github.com/shoal/shoal/internal/atomicfile"
	"github.com/shoal/shoal/internal/testtool"
)

const (
	testRelease = "v0.0.1-test"
	largestZip  = 20 << 20
)

// stranger is somebody with Go, and a git URL that has the checkout as a release. All
// that is theirs is temporary, the module cache too; only the build cache is shared.
type stranger struct {
	t    *testing.T
	home string
	env  []string
}

func newStranger(t *testing.T) *stranger {
	out, err := exec.Command(testtool.Need(t, "go"), "env", "GOMODCACHE", "GOPROXY", "GOCACHE").Output()
	must(t, err)
	own, home := strings.Split(string(out), "\n"), t.TempDir()
	repository := filepath.Join(home, "shoal.git")
	s := &stranger{t, home, []string{
		"GOMODCACHE=" + filepath.Join(home, "modules"), "GOBIN=" + filepath.Join(home, "bin"), "GOCACHE=" + own[2],
		"GOFLAGS=-trimpath -modcacherw -gcflags=all=-dwarf=false '-toolexec=env GOGC=400'", "GOWORK=off", "CGO_ENABLED=0", "GOPRIVATE=" + filepath.Dir(ship.Module),
		// The other modules come from the usual cache, where they have been verified.
		"GOPROXY=file://" + filepath.Join(own[0], "cache", "download") + "," + own[1], "GOSUMDB=off", "GONOPROXY=",
		"GIT_CONFIG_GLOBAL=" + filepath.Join(home, "gitconfig"), "GIT_CONFIG_NOSYSTEM=1", "GIT_ALLOW_PROTOCOL=file",
	}}
	s.run(home, "git config --global url.file://"+repository+".insteadOf https://"+ship.Module)
	s.run(home, "git init -q --bare "+repository)
	git := "git -c user.name=Test -c user.email=test@example.com --git-dir " + repository + " --work-tree . "
	for _, step := range []string{"add -A", "commit -q -m Release", "tag " + testRelease} {
		s.run(checkout(t), git+step)
	}
	return s
}

func (s *stranger) process(dir, line string) *process {
	program, args, _ := strings.Cut(line, " ")
	p := newProcess(s.t, args, s.env...).as(testtool.Need(s.t, program))
	p.Dir = dir
	return p
}

func (s *stranger) run(dir, line string) string {
	s.t.Helper()
	return s.process(dir, line).wantSaid(0).stdout.String()
}

// newModule returns a folder with a main.go, which requires the release.
func (s *stranger) newModule(code string) string {
	dir := s.t.TempDir()
	must(s.t, atomicfile.Write(filepath.Join(dir, "main.go"), []byte(code), 0o666))
	s.run(dir, "go mod init example.com/mine")
	s.run(dir, "go get "+ship.Module+"@"+testRelease)
	s.run(dir, "go mod tidy")
	return dir
}

func (s *stranger) wantDemo(program string) {
	dir := s.t.TempDir()
	s.run(dir, program+" demo --ticks 30")
	if _, err := os.Stat(filepath.Join(dir, "shoal-chopper.png")); err != nil {
		s.t.Error(err)
	}
}

func (s *stranger) wantEntities(dir, game string, want int) {
	s.t.Helper()
	if got := s.process(dir, game+" --headless --ticks 30 --json").report(); got.Ticks != 30 || got.Entities != want {
		s.t.Errorf("%s: %+v, want %d entities", game, got, want)
	}
}

func TestInstallingABinaryThatWasBuiltHere(t *testing.T) {
	s := &stranger{t: t, env: []string{"CGO_ENABLED=0"}}
	program := filepath.Join(t.TempDir(), "shoal")
	s.run(".", "go build -o "+program)
	s.wantDemo(program)
	if module := s.run(checkout(t), "go mod edit -print"); regexp.MustCompile(`(?m)^(replace|exclude)\b`).MatchString(module) {
		t.Errorf("go install refuses this go.mod:\n%s", module)
	}
}

func TestInstallingFromAGitURL(t *testing.T) {
	s := newStranger(t)
	s.run(s.home, "go install "+ship.Module+"/cmd/shoal@"+testRelease)
	shoal := filepath.Join(s.home, "bin", "shoal")
	step := func(name string, do func(*stranger)) {
		t.Run(name, func(t *testing.T) { do(&stranger{t, s.home, s.env}) })
	}

	step("the command", func(s *stranger) {
		s.wantDemo(shoal)
		if version := s.run(s.home, shoal+" --version"); !strings.HasPrefix(version, "shoal version "+testRelease+" ") {
			s.t.Error(version)
		}
	})
	step("the module's zip", func(s *stranger) {
		archive, err := zip.OpenReader(filepath.Join(s.home, "modules/cache/download", ship.Module, "@v", testRelease+".zip"))
		must(s.t, err)
		defer archive.Close()
		var size uint64
		for _, file := range archive.File {
			size += file.CompressedSize64
		}
		if s.t.Logf("%d files, %.1f MB", len(archive.File), float64(size)/1e6); size > largestZip {
			s.t.Error("every user downloads that, and it is too much")
		}
	})
	step("the README's first game", func(s *stranger) {
		files := &process{Cmd: &exec.Cmd{Dir: checkout(s.t)}, t: s.t}
		code, quoted := files.read("examples/first/main.go"), regexp.MustCompile("(?s)```go\n(.*?)```").FindStringSubmatch(files.read("README.md"))[1]
		if !strings.Contains(quoted, "package main") { // only its imports are left out
			quoted = code[:strings.Index(code, "\n)\n")] + "\n)\n" + quoted
		}
		s.wantEntities(s.newModule(quoted), "go run .", 1)
	})
	step("a new Go game", func(s *stranger) {
		s.run(s.home, shoal+" new coins --go")
		s.run(s.home, shoal+" build coins --target linux --out dist/coins")
		s.wantEntities(s.t.TempDir(), filepath.Join(s.home, "dist/coins"), 9)
		s.run(filepath.Join(s.home, "coins"), "go mod tidy")
		s.wantEntities(filepath.Join(s.home, "coins"), "go run .", 9)
	})
	step("a Lua game that needs the source", func(s *stranger) {
		s.run(s.home, shoal+" new lua")
		s.run(s.home, shoal+" build lua --target linux --headless --out dist/lua")
		s.wantEntities(s.t.TempDir(), filepath.Join(s.home, "dist/lua"), 9)
	})
	step("only the ECS", func(s *stranger) {
		dir := s.newModule(`package main; import "` + ship.Module + `/ecs"; func main() { println(ecs.NewWorld().Len()) }`)
		s.run(dir, "go build -o mine")
		s.run(dir, filepath.Join(dir, "mine"))
		if linked := s.run(dir, "go version -m mine"); !strings.Contains(linked, ship.Module) || regexp.MustCompile(`ebiten|ebitengine|lua`).MatchString(linked) {
			s.t.Errorf("it links:\n%s", linked)
		}
	})
}
