package lua_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shoal/shoal/internal/testtool"
	"github.com/shoal/shoal/script/internal/lua/compile"
	"github.com/shoal/shoal/script/internal/lua/lib"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

type machine struct {
	*vm.VM
	t       testing.TB
	printed []string
	files   map[string]string
}

func newMachine(t testing.TB, config vm.Config) *machine {
	t.Helper()
	m := &machine{t: t}
	config.Source = func(file string) (*compile.Chunk, error) { return compile.Source(file, m.files[file]) }
	config.Require = func(module string) error { return m.Try(m.GetField(m.Globals(), "require"), m.String(module)) }
	m.VM = vm.New(config)
	if err := lib.Open(m.VM, lib.Options{Read: m.read, Write: func(line string) { m.printed = append(m.printed, strings.TrimSuffix(line, "\n")) }}); err != nil {
		t.Fatal(err)
	}
	return m
}

func (m *machine) read(file string) ([]byte, error) {
	if source, ok := m.files[file]; ok {
		return []byte(source), nil
	}
	return nil, fs.ErrNotExist
}

func (m *machine) run(file, source string) error {
	chunk, err := compile.Source(file, source)
	if err != nil {
		return err
	}
	return m.Try(m.Load(chunk))
}

func (m *machine) must(source string) {
	m.t.Helper()
	if err := m.run("main.lua", source); err != nil {
		m.t.Fatal(err)
	}
}

// eachScript runs each file plainly, under stress and compiled, and checks what it printed.
func eachScript(t *testing.T, pattern string, check func(t *testing.T, file string, printed []string)) {
	files, _ := filepath.Glob(pattern)
	if len(files) == 0 {
		t.Fatal("no scripts")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			source, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			var hashes []uint64
			for _, config := range []vm.Config{{Tier: vm.Interpreted}, {Stress: true}, {Tier: vm.Eager}} {
				m := newMachine(t, config)
				if err := m.run(file, string(source)); err != nil {
					t.Fatalf("stress %v, tier %d: %v", config.Stress, config.Tier, err)
				}
				check(t, file, m.printed)
				hashes = append(hashes, m.Hash())
			}
			if hashes[0] != hashes[1] || hashes[0] != hashes[2] {
				t.Errorf("collecting more often, or compiling, changed the hash: %x", hashes)
			}
		})
	}
}

func TestScriptsPrintWhatLuaPrints(t *testing.T) {
	lua := testtool.Need(t, "lua5.1")
	eachScript(t, "testdata/*.lua", func(t *testing.T, file string, printed []string) {
		out, err := exec.Command(lua, file).CombinedOutput()
		if err != nil {
			t.Fatalf("lua5.1: %v\n%s", err, out)
		}
		want := strings.Split(strings.TrimSuffix(string(out), "\n"), "\n")
		got := strings.Split(strings.Join(printed, "\n"), "\n")
		for i := range min(len(got), len(want)) {
			if got[i] != want[i] {
				t.Errorf("line %d:\n got %s\nwant %s", i+1, got[i], want[i])
			}
		}
		if t.Failed() || len(got) != len(want) {
			t.Fatalf("printed %d lines, and Lua %d", len(got), len(want))
		}
	})
}

func TestWhatLuaLacks(t *testing.T) {
	eachScript(t, "testdata/own/*.lua", func(t *testing.T, _ string, printed []string) {
		if strings.Join(printed, "\n") != "done" {
			t.Errorf("printed %q", printed)
		}
	})
}
