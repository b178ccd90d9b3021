// Package peer compiles and runs a small C++ program that times another
// library, so that it can take turns with Shoal in one run.
//
// The program reads its scene from standard input. Then, for each further byte,
// it does the work once and prints a line: the nanoseconds that it took, and a
// count by which the two sides can be checked against each other.
package peer

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/shoal/shoal/bench/internal/harness"
)

// Program is a running peer. After its first failure its methods do nothing,
// and Close returns the error.
type Program struct {
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
	err error
}

// Box2D compiles source against Box2D and starts it. Without g++ or the
// library's headers, the error is a [harness.SkipError].
func Box2D(source string) (*Program, error) {
	if compile("#include <box2d/box2d.h>", "-E") != nil {
		return nil, harness.Skip("needs g++ and libbox2d-dev")
	}
	return start(source, "-lbox2d")
}

// EnTT is [Box2D] for the EnTT library, whose headers g++ must find: set
// CPLUS_INCLUDE_PATH if they are in a conda environment.
func EnTT(source string) (*Program, error) {
	if compile("#include <entt/entity/registry.hpp>", "-std=c++20", "-E") != nil {
		return nil, harness.Skip("needs g++ and EnTT's headers")
	}
	return start(source, "-std=c++20")
}

func start(source, flag string) (*Program, error) {
	dir, err := os.MkdirTemp("", "shoal-peer")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir) // a running program does not need its file
	p := new(Program)
	return p, p.start(filepath.Join(dir, "peer"), source, flag)
}

func compile(source string, args ...string) error {
	cmd := exec.Command("g++", append([]string{"-x", "c++", "-"}, args...)...)
	var stderr strings.Builder
	cmd.Stdin = strings.NewReader(source)
	cmd.Stderr = &stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("g++: %w\n%s", err, &stderr)
	}
	return nil
}

func (p *Program) start(program, source, flag string) error {
	if err := compile(source, "-O3", "-march=native", "-DNDEBUG", "-o", program, flag); err != nil {
		return err
	}
	p.cmd = exec.Command(program)
	p.cmd.Stderr = os.Stderr
	in, err := p.cmd.StdinPipe()
	if err != nil {
		return err
	}
	out, err := p.cmd.StdoutPipe()
	if err != nil {
		return err
	}
	p.in = in
	p.out = bufio.NewReader(out)
	return p.cmd.Start()
}

// Send writes values of fixed size, or slices of them, as they lie in memory.
func (p *Program) Send(values ...any) {
	for _, v := range values {
		if p.err == nil {
			p.err = binary.Write(p.in, binary.NativeEndian, v)
		}
	}
}

// Turn has the program do its work once.
func (p *Program) Turn() (nanoseconds float64, count int) {
	p.Send(byte(0))
	if p.err == nil {
		_, p.err = fmt.Fscanln(p.out, &nanoseconds, &count)
	}
	return nanoseconds, count
}

// Close ends the program.
func (p *Program) Close() error {
	return errors.Join(p.err, p.in.Close(), p.cmd.Wait())
}
