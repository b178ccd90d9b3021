// Package luamix times Lua programs, written as games write them, beside Lua 5.1 and LuaJIT.
// Each runs unchanged under all three, and prints one line.
//
// The dozen here are the mix. The interpreter and the JIT were tuned on it, and the JIT also
// on those in the folder second. Those in the folder third were written afterwards.
package luamix

import (
	"bufio"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os/exec"
	"path"
	"slices"
	"strings"

	"github.com/shoal/shoal/bench/internal/harness"
	"github.com/shoal/shoal/bench/internal/luamix/player"
)

//go:embed *.lua second/*.lua third/*.lua
var programs embed.FS

const (
	// server runs a program once for each line of its input.
	server = "local function program() %s\nend while io.read() do program() io.stdout:flush() end"
	// pairs is how many turns each side has at each program.
	pairs = 7
)

// runner is Shoal, here or in a browser.
type runner interface {
	// load makes a game of a program.
	load(source string) error
	// run runs it once, and returns its nanoseconds and what it printed.
	run() (ns float64, printed string, err error)
	close()
}

// Rows returns the rows. Each is the geometric mean of how many times faster than a peer
// the programs run, from a system of a game.
func Rows() []harness.Row {
	compiled := func() (runner, error) { return &native{}, nil }
	interpreted := func() (runner, error) { return &native{noJIT: true}, nil }
	row := func(name, pattern string, target harness.Target, open func() (runner, error), peer ...string) harness.Row {
		return harness.Row{Name: name, Unit: "x faster", Target: target, Measure: func() (harness.Result, error) { return measure(pattern, open, peer) }}
	}
	return []harness.Row{
		row("the mix, beside Lua 5.1", "*.lua", harness.AtLeast(4), compiled, "lua5.1"),
		row("the second mix, beside Lua 5.1", "second/*.lua", harness.Target{}, compiled, "lua5.1"),
		row("the third mix, beside Lua 5.1", "third/*.lua", harness.AtLeast(4), compiled, "lua5.1"),
		row("the mix, beside LuaJIT", "*.lua", harness.Target{}, compiled, "luajit"),
		row("the third mix, beside LuaJIT", "third/*.lua", harness.Target{}, compiled, "luajit"),
		row("the mix with no JIT, beside Lua 5.1", "*.lua", harness.AtLeast(1.7), interpreted, "lua5.1"),
		row("the mix in Chromium, beside native Lua 5.1", "*.lua", harness.AtLeast(1.5), openBrowser, "lua5.1"),
		row("the third mix in Chromium, beside native Lua 5.1", "third/*.lua", harness.AtLeast(1.5), openBrowser, "lua5.1"),
	}
}

type native struct {
	noJIT bool
	game  *player.Game
}

func (n *native) load(source string) (err error) {
	n.close()
	n.game, err = player.New(source, n.noJIT)
	return err
}

func (n *native) run() (float64, string, error) { return n.game.Run() }

func (n *native) close() {
	if n.game != nil {
		n.game.Close()
	}
}

func measure(pattern string, open func() (runner, error), peer []string) (harness.Result, error) {
	if _, err := exec.LookPath(peer[0]); err != nil {
		return harness.Result{}, harness.Skip("needs %s", peer[0])
	}
	files, err := fs.Glob(programs, pattern)
	if err != nil {
		return harness.Result{}, err
	}
	ours, err := open()
	if err != nil {
		return harness.Result{}, err
	}
	defer ours.close()
	var logSum float64
	var notes []string
	for _, file := range files {
		ratio, err := speedUp(file, ours, peer)
		if err != nil {
			return harness.Result{}, fmt.Errorf("%s: %w", file, err)
		}
		logSum += math.Log(ratio)
		notes = append(notes, fmt.Sprintf("%s %.2g", strings.TrimSuffix(path.Base(file), ".lua"), ratio))
	}
	return harness.Result{Value: math.Exp(logSum / float64(len(files))), Note: strings.Join(notes, ", ")}, nil
}

// speedUp runs a program here and in a peer in turns, checks that they print the same, and
// returns the median ratio of their times.
func speedUp(file string, ours runner, peer []string) (float64, error) {
	source, err := programs.ReadFile(file)
	if err == nil {
		err = ours.load(string(source))
	}
	if err != nil {
		return 0, err
	}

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
	for i := 0; i < pairs && err == nil; i++ {
		var ns float64
		var printed string
		ns, printed, err = ours.run()
		ratios = append(ratios, theirs()/ns)
		if err == nil && printed != lines.Text() {
			err = fmt.Errorf("it printed %q, and under %s %q", printed, peer[0], lines.Text())
		}
	}
	return harness.Median(ratios), errors.Join(err, in.Close(), cmd.Wait())
}
