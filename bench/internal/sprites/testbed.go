package sprites

import (
	"bufio"
	"cmp"
	"embed"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/shoal/shoal/bench/internal/harness"
	"github.com/shoal/shoal/bench/internal/sprites/turn"
)

//go:embed love
var loveGame embed.FS

// testbed is a virtual display and the programs on it. After its first failure it
// does nothing more, and close returns the error.
type testbed struct {
	dir      string
	xvfb     *exec.Cmd
	display  int
	programs []*program
	err      error
}

func (tb *testbed) fail(err error) bool {
	tb.err = cmp.Or(tb.err, err)
	return tb.err != nil
}

func openTestbed() *testbed {
	tb := new(testbed)
	path, err := exec.LookPath("Xvfb")
	if err != nil {
		tb.fail(harness.Skip("needs Xvfb"))
		return tb
	}
	tb.dir, err = os.MkdirTemp("", "shoal-sprites")
	if tb.fail(err) {
		return tb
	}
	cmd := exec.Command(path, "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1400x800x24")
	if out, err := cmd.StdoutPipe(); !tb.fail(err) && !tb.fail(cmd.Start()) {
		tb.xvfb = cmd
		_, err = fmt.Fscanln(out, &tb.display)
		tb.fail(err)
	}
	return tb
}

func (tb *testbed) close() error {
	for _, p := range slices.Backward(tb.programs) {
		tb.fail(p.in.Close())
		tb.fail(p.cmd.Wait())
	}
	if tb.xvfb != nil {
		tb.fail(tb.xvfb.Process.Signal(os.Interrupt))
		tb.fail(tb.xvfb.Wait())
	}
	tb.fail(os.RemoveAll(tb.dir))
	return tb.err
}

// build compiles and starts one of the Go programs. They are not part of the
// benchmark's own process, because Ebitengine ties its main goroutine to a thread.
func (tb *testbed) build(name string, args ...string) *program {
	path := filepath.Join(tb.dir, name)
	if tb.err == nil {
		cmd := exec.Command("go", "build", "-o", path, "github.com/shoal/shoal/bench/internal/sprites/"+name)
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
		cmd.Stderr = os.Stderr
		tb.fail(cmd.Run())
	}
	return tb.start(path, args...)
}

func (tb *testbed) unpackLove() string {
	if tb.err == nil {
		tb.fail(os.CopyFS(tb.dir, loveGame))
	}
	return filepath.Join(tb.dir, "love")
}

// program is one side of a comparison.
type program struct {
	testbed        *testbed
	cmd            *exec.Cmd
	in             io.WriteCloser
	out            *bufio.Reader
	sprites, calls int // of its last frame
}

func (tb *testbed) start(path string, args ...string) *program {
	p := &program{testbed: tb, cmd: exec.Command(path, args...)}
	if tb.err != nil {
		return p
	}
	p.cmd.Env = append(os.Environ(), fmt.Sprintf("DISPLAY=:%d", tb.display), "XDG_RUNTIME_DIR="+tb.dir)
	p.cmd.Stderr = os.Stderr
	out, err := p.cmd.StdoutPipe()
	tb.fail(err)
	p.in, err = p.cmd.StdinPipe()
	if tb.fail(err) || tb.fail(p.cmd.Start()) {
		return p
	}
	p.out = bufio.NewReader(out)
	tb.programs = append(tb.programs, p)
	p.read() // it reports once before its first frame
	return p
}

func (p *program) read() (nanoseconds float64) {
	if _, err := fmt.Fscanln(p.out, &nanoseconds, &p.sprites, &p.calls); err != nil {
		p.testbed.fail(fmt.Errorf("%s: %w", filepath.Base(p.cmd.Path), err))
	}
	return nanoseconds
}

// frame has the program draw one frame, and returns the nanoseconds that it took.
func (p *program) frame() float64 {
	if p.testbed.err != nil {
		return 0
	}
	_, err := p.in.Write([]byte{0})
	p.testbed.fail(err)
	nanoseconds := p.read()
	if p.sprites != turn.Sprites {
		p.testbed.fail(fmt.Errorf("%s drew %d sprites, not %d", filepath.Base(p.cmd.Path), p.sprites, turn.Sprites))
	}
	return nanoseconds
}
