package rooms

import (
	"bufio"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/shoal/shoal/bench/internal/harness"
)

var (
	//go:embed duel.lua
	duelLua []byte
	//go:embed duel.mjs
	duelJS string
)

// process is a server that has one core to itself.
type process struct {
	cmd              *exec.Cmd
	dir              string
	Address, Metrics string
}

// startShoal serves the duel with the shoal command, which it builds unless $SHOAL names one.
func startShoal(rooms int) (*process, error) {
	dir, err := os.MkdirTemp("", "shoal-rooms")
	if err != nil {
		return nil, err
	}
	p := &process{dir: dir}
	program := os.Getenv("SHOAL")
	if program == "" {
		program = filepath.Join(dir, "shoal")
		build := exec.Command("go", "build", "-tags", "headless", "-o", program, "github.com/shoal/shoal/cmd/shoal")
		build.Stderr = os.Stderr
		err = build.Run()
	}
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, "main.lua"), duelLua, 0o600)
	}
	if err == nil {
		err = p.start(dir, program, "run", dir, "--serve", ":0", "--rooms", strconv.Itoa(rooms), "--data", dir)
	}
	if err != nil {
		p.stop()
	}
	return p, err
}

// startColyseus serves the duel from the folder $COLYSEUS, where npm has installed it.
func startColyseus() (*process, error) {
	dir := os.Getenv("COLYSEUS")
	if _, err := exec.LookPath("node"); err != nil || dir == "" {
		return nil, harness.Skip("needs node, and $COLYSEUS")
	}
	p := new(process)
	err := p.start(dir, "node", "--input-type=module", "--eval", duelJS)
	if err != nil {
		p.stop()
	}
	return p, err
}

func (p *process) start(dir string, command ...string) error {
	if _, err := exec.LookPath("taskset"); err != nil || runtime.NumCPU() < 2 {
		return harness.Skip("needs Linux, taskset and two cores")
	}
	p.cmd = exec.Command("taskset", append([]string{"--cpu-list", "0"}, command...)...)
	p.cmd.Dir = dir
	p.cmd.Env = append(os.Environ(), "NODE_ENV=production")
	log, err := p.cmd.StderrPipe()
	if err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		return err
	}
	var said strings.Builder
	for lines := bufio.NewScanner(log); lines.Scan(); {
		fmt.Fprintln(&said, lines.Text())
		if json.Unmarshal(lines.Bytes(), p) == nil && p.Address != "" {
			go func() { _, _ = io.Copy(io.Discard, log) }() // until it ends
			return nil
		}
	}
	return errors.New("the server did not start: " + said.String())
}

func (p *process) stop() {
	if p.cmd != nil && p.cmd.Process != nil {
		_ = p.signal("TERM") // it may have ended already
		_ = p.signal("CONT")
		defer time.AfterFunc(5*time.Second, func() { _ = p.cmd.Process.Kill() }).Stop()
		_ = p.cmd.Wait()
	}
	if p.dir != "" {
		_ = os.RemoveAll(p.dir) // it is temporary
	}
}

// signal sends a signal by its name, which not every system has.
func (p *process) signal(name string) error {
	return exec.Command("sh", "-c", fmt.Sprintf("kill -%s %d", name, p.cmd.Process.Pid)).Run()
}

// cpu returns the time that all of its threads have had, the kernel's included.
func (p *process) cpu() (total time.Duration) {
	files, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", p.cmd.Process.Pid)) // the pattern is good
	for _, file := range files {
		text, _ := os.ReadFile(file) // a thread may have ended
		var nanoseconds int64
		_, _ = fmt.Sscan(string(text), &nanoseconds)
		total += time.Duration(nanoseconds)
	}
	return total
}

// metrics returns those of a Shoal server that have no labels.
func (p *process) metrics() (map[string]float64, error) {
	response, err := http.Get(p.Metrics)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	values := map[string]float64{}
	lines := bufio.NewScanner(response.Body)
	for lines.Scan() {
		name, text, _ := strings.Cut(lines.Text(), " ")
		if value, err := strconv.ParseFloat(text, 64); err == nil {
			values[name] = value
		}
	}
	return values, lines.Err()
}
