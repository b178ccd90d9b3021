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

// lab is a virtual display and the programs on it. After its first failure it
// does nothing more, and close returns the error.
type lab struct {
	dir      string
	xvfb     *exec.Cmd
	display  int
	programs []*program
	err      error
}

func (l *lab) fail(err error) bool {
	l.err = cmp.Or(l.err, err)
	return l.err != nil
}

func openLab() *lab {
	l := new(lab)
	path, err := exec.LookPath("Xvfb")
	if err != nil {
		l.fail(harness.Skip("needs Xvfb"))
		return l
	}
	if l.dir, err = os.MkdirTemp("", "shoal-sprites"); l.fail(err) {
		return l
	}
	cmd := exec.Command(path, "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1400x800x24")
	if out, err := cmd.StdoutPipe(); !l.fail(err) && !l.fail(cmd.Start()) {
		l.xvfb = cmd
		_, err = fmt.Fscanln(out, &l.display)
		l.fail(err)
	}
	return l
}

func (l *lab) close() error {
	for _, p := range slices.Backward(l.programs) {
		l.fail(p.in.Close())
		l.fail(p.cmd.Wait())
	}
	if l.xvfb != nil {
		l.fail(l.xvfb.Process.Signal(os.Interrupt))
		l.fail(l.xvfb.Wait())
	}
	l.fail(os.RemoveAll(l.dir))
	return l.err
}

// build compiles and starts one of the Go programs. They are not part of the
// benchmark's own process, because Ebitengine ties its main goroutine to a thread.
func (l *lab) build(name string, args ...string) *program {
	path := filepath.Join(l.dir, name)
	if l.err == nil {
		cmd := exec.Command("go", "build", "-o", path, "github.com/shoal/shoal/bench/internal/sprites/"+name)
		cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
		l.fail(cmd.Run())
	}
	return l.start(path, args...)
}

func (l *lab) unpackLove() string {
	if l.err == nil {
		l.fail(os.CopyFS(l.dir, loveGame))
	}
	return filepath.Join(l.dir, "love")
}

// program is one side of a comparison.
type program struct {
	lab            *lab
	cmd            *exec.Cmd
	in             io.WriteCloser
	out            *bufio.Reader
	sprites, calls int // of its last frame
}

func (l *lab) start(path string, args ...string) *program {
	p := &program{lab: l, cmd: exec.Command(path, args...)}
	if l.err != nil {
		return p
	}
	p.cmd.Env = append(os.Environ(), fmt.Sprintf("DISPLAY=:%d", l.display), "XDG_RUNTIME_DIR="+l.dir)
	p.cmd.Stderr = os.Stderr
	out, err := p.cmd.StdoutPipe()
	l.fail(err)
	if p.in, err = p.cmd.StdinPipe(); l.fail(err) || l.fail(p.cmd.Start()) {
		return p
	}
	p.out, l.programs = bufio.NewReader(out), append(l.programs, p)
	p.read() // it reports once before its first frame
	return p
}

func (p *program) read() (nanoseconds float64) {
	if _, err := fmt.Fscanln(p.out, &nanoseconds, &p.sprites, &p.calls); err != nil {
		p.lab.fail(fmt.Errorf("%s: %w", filepath.Base(p.cmd.Path), err))
	}
	return nanoseconds
}

// frame has the program draw one frame, and returns the nanoseconds that it took.
func (p *program) frame() float64 {
	if p.lab.err != nil {
		return 0
	}
	_, err := p.in.Write([]byte{0})
	p.lab.fail(err)
	nanoseconds := p.read()
	if p.sprites != turn.Sprites {
		p.lab.fail(fmt.Errorf("%s drew %d sprites, not %d", filepath.Base(p.cmd.Path), p.sprites, turn.Sprites))
	}
	return nanoseconds
}
