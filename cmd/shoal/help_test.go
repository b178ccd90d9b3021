package main

import (
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/shoal/shoal/internal/testtool"
)

func TestEveryCommandHasExamplesThatParse(t *testing.T) {
	var visit func(cmd *cobra.Command)
	visit = func(cmd *cobra.Command) {
		if !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%s has no example of itself", cmd.CommandPath())
		}
		for _, line := range regexp.MustCompile(`\bshoal ([^\n&|)]+)`).FindAllStringSubmatch(cmd.Example, -1) {
			used, args, err := rootCommand().Find(strings.Fields(line[1]))
			if err == nil {
				err = used.ParseFlags(args)
			}
			if err == nil {
				err = used.ValidateArgs(used.Flags().Args())
			}
			if err != nil {
				t.Errorf("%s: %v", line[0], err)
			}
		}
		for _, sub := range cmd.Commands() {
			visit(sub)
		}
	}
	visit(rootCommand())
}

func TestTheCommandSaysWhatItIs(t *testing.T) {
	t.Parallel()
	p := newProcess(t, "--version").wantExit(0, "shoal version ", "")
	if !strings.HasSuffix(p.stdout.String(), " "+runtime.GOOS+"/"+runtime.GOARCH+"\n") {
		t.Errorf("it printed %q", &p.stdout)
	}
	p.then("--licenses").wantExit(0, "This program contains the work of others", "")
	p.then("").wantExit(0, "Shoal is a", "")
	p.then("help build").wantExit(0, "Check the Lua or Go game", "")
	p.then("help biuld").wantExit(2, "", `shoal: unknown command "biuld" (did you mean "build"?)`)
	p.then("version").wantExit(2, "", `shoal: unknown command "version" (did you mean --version?)`)
	p.then("completion").wantExit(2, "", "shoal: name a shell")
	p.then("completion csh").wantExit(2, "", `shoal: unknown command "csh"`)
}

// The last line is Cobra's directive: 0 for any file, 4 for none, 8 for those with
// these extensions, and 16 for folders.
func TestAShellIsOfferedWhatFits(t *testing.T) {
	t.Parallel()
	for typed, want := range map[string]string{
		"bu":                "build :4",
		"demo ":             "chopper fish platformer octree parcel tumble :4",
		"demo --window ":    "windowed borderless fullscreen :4",
		"demo --ticks ":     ":4",
		"demo --input ":     ":0",
		"demo --map ":       "tmx tmj ldtk world json xml :8",
		"run ":              ":16",
		"run . --rend":      "--renderer :4",
		"build . --target ": "linux windows darwin web :4",
		"build . --out ":    ":0",
		"build . --engine ": ":16",
	} {
		p := newProcess(t, "__completeNoDesc")
		p.Args = append(p.Args, strings.Split(typed, " ")...)
		must(t, p.Run())
		if got := strings.Join(strings.Fields(p.stdout.String()), " "); got != want {
			t.Errorf("after %q it offers %q, want %q", typed, got, want)
		}
	}
	script := newProcess(t, "completion bash").wantExit(0, "# bash completion", "").stdout.String()
	if out, err := exec.Command(testtool.Need(t, "bash"), "-c", script+"\ncomplete -p shoal").CombinedOutput(); err != nil {
		t.Errorf("bash: %v: %s", err, out)
	}
}
