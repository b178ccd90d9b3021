//go:build crosscpu && linux && amd64

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/shoal/shoal/cmd/shoal/internal/ship"
	"github.com/shoal/shoal/cmd/shoal/internal/wasmjit"
	"github.com/shoal/shoal/internal/testtool"
)

// crossCount is more than fits in one chunk, so that workers have something to share.
const crossCount = 4500

// machine is a CPU that the command is built for, and how that build is run here.
type machine struct {
	name   string
	env    []string
	runner []string
	tags   string
}

func machines(t *testing.T) []machine {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	must(t, err)
	glue := filepath.Join(strings.TrimSpace(string(root)), "lib/wasm/wasm_exec")
	jit := filepath.Join(t.TempDir(), "jit.js")
	const before = `Object.assign(globalThis, { fs: require("fs"), path: require("path") }); globalThis.crypto ??= require("crypto"); require(%q);`
	must(t, os.WriteFile(jit, fmt.Appendf(nil, before+"\n%s", glue+".js", wasmjit.Script), 0o644))
	node := []string{testtool.Need(t, "node"), "--stack-size=8192", "--require", jit, glue + "_node.js"}
	return []machine{
		{"amd64-v1", []string{"GOAMD64=v1"}, nil, ""},
		{"amd64-v3", []string{"GOAMD64=v3"}, nil, ""},
		{"arm64", []string{"GOARCH=arm64"}, []string{testtool.Need(t, "qemu-aarch64")}, ""},
		{"wasm", []string{"GOOS=js", "GOARCH=wasm"}, node, wasmjit.Tag},
	}
}

// goTool runs the go command for the machine.
func (m machine) goTool(t *testing.T, args ...string) {
	flags := []string{"-tags", "headless," + m.tags}
	if m.name == "arm64" { // as the check of fused products has compiled them, which changes no code
		flags = append(flags, "-gcflags="+ship.Module+"/...=-dwarf=false -d=fmahash=vy")
	}
	cmd := exec.CommandContext(t.Context(), "go", slices.Insert(args, 1, flags...)...)
	cmd.Env = slices.Concat(os.Environ(), m.env, []string{"CGO_ENABLED=0"})
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("go %v: %v\n%s", args, err, out)
	}
}

func (m machine) process(t *testing.T, program, args string) *process {
	p := newProcess(t, args)
	p.Args = slices.Concat(m.runner, []string{program}, p.Args[1:])
	p.Path, p.Env = p.Args[0], []string{"DISPLAY="} // wasm has little room for an environment
	return p
}

// Each demo is recorded here, and played on each machine with 1, 2 and 8 workers:
// once from its input file, and twice from the recording, which names what differs.
func TestCrossCPUEveryDemoGivesOneHash(t *testing.T) {
	arguments := func(d demo) string { return d.arguments(crossCount) + "--headless --ticks 600 --input keys " }
	hashes, recordings := map[string]string{}, map[string]string{}
	for _, d := range allDemos() {
		p := newProcess(t, arguments(d)+"--record here.replay --hash-every 1").write("keys", d.fumbling(t))
		got := p.report()
		if got.Ticks != 600 {
			t.Fatalf("%s ended after %d ticks", d.name, got.Ticks)
		}
		hashes[d.name], recordings[d.name] = got.Hash, p.read("here.replay")
	}
	for _, m := range machines(t) {
		t.Run(m.name, func(t *testing.T) {
			program := filepath.Join(t.TempDir(), "shoal")
			m.goTool(t, "build", "-o", program, ".")
			for _, d := range allDemos() {
				t.Run(d.name, func(t *testing.T) {
					t.Parallel()
					const again = "replay here.replay --headless --json "
					for _, args := range []string{again + "--workers 1", arguments(d) + "--workers 2", again + "--workers 8"} {
						p := m.process(t, program, args).write("keys", d.fumbling(t)).write("here.replay", recordings[d.name])
						if got := p.report(); got.Hash != hashes[d.name] {
							t.Errorf("%s: hash %s, want %s", args, got.Hash, hashes[d.name])
						}
					}
				})
			}
		})
	}
}

func TestCrossCPULuaPrintsAndHashesTheSame(t *testing.T) {
	for _, m := range machines(t)[2:] {
		t.Run(m.name, func(t *testing.T) {
			digest := func(m machine) string {
				file := filepath.Join(t.TempDir(), "digest")
				runner := "env -i SHOAL_LUA_DIGEST=" + file + " " + strings.Join(m.runner, " ")
				m.goTool(t, "test", "-exec", runner, "-run", "TestDigest|TestLimitsGiveErrors", "../../script/internal/lua")
				text, err := os.ReadFile(file)
				must(t, err)
				return string(text)
			}
			if got, want := digest(m), digest(machine{}); got != want {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
		})
	}
}

func TestCrossCPULuaCompiledToWasmDoesWhatTheInterpreterDoes(t *testing.T) {
	m := machines(t)[3]
	m.goTool(t, "test", "-exec", "env -i "+strings.Join(m.runner, " "), "-run", "TiersAgree|Compile", "../../script/internal/lua", "../../script")
}

func TestCrossCPUTheFixturesOpenEverywhere(t *testing.T) {
	for _, m := range machines(t)[2:] {
		t.Run(m.name, func(t *testing.T) {
			m.goTool(t, "test", "-exec", "env -i "+strings.Join(m.runner, " "), "-run", "Fixture|NoLongerFits|SameEverywhere", "../../save", "../../replay", "../../physics")
		})
	}
}
