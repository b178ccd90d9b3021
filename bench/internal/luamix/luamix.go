// Package luamix times Lua programs, written as games write them, beside Lua 5.1 and LuaJIT.
// Each runs unchanged under all three, and prints one line.
//
// The dozen here are the mix that the interpreter was tuned on. Those in the folder second
// were written afterwards, to find what that had missed.
package luamix

import (
	"bufio"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os/exec"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/bench/internal/harness"
	"github.com/shoal/shoal/script"
)

//go:embed *.lua second/*.lua
var programs embed.FS

const (
	// game runs a program once in each tick.
	game = `shoal.system("program", assert(loadfile "program.lua"))`
	// server runs a program once for each line of its input.
	server = "local function program() %s\nend while io.read() do program() io.stdout:flush() end"
	// pairs is how many turns each side has at each program.
	pairs = 7
)

// Rows returns the rows. Each is the geometric mean of how many times faster than a peer
// the programs run, from a system of a game.
func Rows() []harness.Row {
	row := func(name, pattern, unit string, target harness.Target, peer ...string) harness.Row {
		return harness.Row{Name: name, Unit: unit, Target: target, Measure: func() (harness.Result, error) { return measure(pattern, peer) }}
	}
	return []harness.Row{
		row("the mix, beside Lua 5.1", "*.lua", "x faster", harness.AtLeast(1.7), "lua5.1"),
		row("the second mix, beside Lua 5.1", "second/*.lua", "x faster", harness.Target{}, "lua5.1"),
		row("the mix, beside LuaJIT's interpreter", "*.lua", "x faster", harness.Target{}, "luajit", "-joff"),
		row("the mix, beside LuaJIT", "*.lua", "x faster", harness.Target{}, "luajit"),
	}
}

func measure(pattern string, peer []string) (harness.Result, error) {
	if _, err := exec.LookPath(peer[0]); err != nil {
		return harness.Result{}, harness.Skip("needs %s", peer[0])
	}
	files, err := fs.Glob(programs, pattern)
	if err != nil {
		return harness.Result{}, err
	}
	var logSum float64
	worst := math.Inf(1)
	var note string
	for _, file := range files {
		ratio, err := speedUp(file, peer)
		if err != nil {
			return harness.Result{}, fmt.Errorf("%s: %w", file, err)
		}
		logSum += math.Log(ratio)
		if ratio < worst {
			worst = ratio
			note = fmt.Sprintf("the worst is %.2f, for %s", ratio, file)
		}
	}
	return harness.Result{Value: math.Exp(logSum / float64(len(files))), Note: note}, nil
}

// speedUp runs a program here and in a peer in turns, checks that they print the same, and
// returns the median ratio of their times.
func speedUp(file string, peer []string) (float64, error) {
	source, err := programs.ReadFile(file)
	if err != nil {
		return 0, err
	}
	var printed strings.Builder
	files := fstest.MapFS{"main.lua": {Data: []byte(game)}, "program.lua": {Data: source}}
	a, err := shoal.New(shoal.Game{Files: files, Setup: script.Plugin(script.Options{Output: &printed})}, app.Config{Workers: 1})
	if err != nil {
		return 0, err
	}
	defer a.Close()
	ours := harness.Timed(1, func() { err = errors.Join(err, a.Step(1)) })

	cmd := exec.Command(peer[0], slices.Concat(peer[1:], []string{"-e", fmt.Sprintf(server, source)})...)
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return 0, err
	}
	lines := bufio.NewScanner(out)
	theirs := harness.Timed(1, func() {
		_, _ = fmt.Fprintln(in) // a failure shows as a missing line
		lines.Scan()
	})

	var ratios []float64
	for range pairs {
		printed.Reset()
		ratios = append(ratios, theirs()/ours())
	}
	if got := strings.TrimSpace(printed.String()); got != lines.Text() {
		err = errors.Join(err, fmt.Errorf("it printed %q, and under %s %q", got, peer[0], lines.Text()))
	}
	return harness.Median(ratios), errors.Join(err, in.Close(), cmd.Wait())
}
