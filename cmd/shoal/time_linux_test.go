package main

import (
	"context"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/shoal/shoal/internal/testtool"
	"github.com/shoal/shoal/replay"
)

// pester presses keys, moves the mouse, and stops the process for moments of any
// length, so that frames are uneven, until over.
func pester(over context.Context, p *os.Process, xdotool, display string) {
	r := rand.New(rand.NewPCG(1, 1))
	for round := 0; over.Err() == nil; round++ {
		key := []string{"Left", "Right", "Up", "Down"}[round/2%4]
		cmd := exec.CommandContext(over, xdotool, "search", "--onlyvisible", "--class", "shoal", "windowfocus",
			[]string{"keydown", "keyup"}[round%2], "--window", "0", key, "mousemove", strconv.Itoa(r.IntN(600)), strconv.Itoa(r.IntN(300)))
		cmd.Env = append(os.Environ(), display)
		_ = cmd.Run() // it fails until the window is there
		_ = p.Signal(syscall.SIGSTOP)
		time.Sleep(time.Duration(r.IntN(70)) * time.Millisecond)
		_ = p.Signal(syscall.SIGCONT)
		time.Sleep(time.Duration(r.IntN(200)) * time.Millisecond)
	}
}

func TestADemoRecordedInAWindowReplaysHeadless(t *testing.T) {
	display, xdotool := "DISPLAY="+testtool.Display(t, "1280x720"), testtool.Need(t, "xdotool")
	eachDemo(t, func(t *testing.T, d demo) {
		run := d.arguments(fewCount) + "--ticks 150 --seed 3 "
		p := newProcess(t, run+"--record game.replay --hash-every 1", display)
		must(t, p.Start())
		over, stop := context.WithCancel(t.Context())
		var pest sync.WaitGroup
		pest.Go(func() { pester(over, p.Process, xdotool, display) })
		err := p.Wait()
		stop()
		pest.Wait()
		if err != nil {
			t.Fatalf("%v: %s", err, &p.stderr)
		}
		again := newProcess(t, "replay game.replay --headless --json").write("game.replay", p.read("game.replay"))
		hash := again.report().Hash
		if !strings.Contains(p.stdout.String(), `"hash":"`+hash+`"`) || again.stderr.Len() > 0 {
			t.Errorf("the window gave %s, and the replay %s; it said %q", &p.stdout, hash, &again.stderr)
		}
		if newProcess(t, run+"--headless").report().Hash == hash {
			t.Error("no input reached the game")
		}
		if d.name == allDemos()[0].name && newProcess(t, "replay game.replay --json", display).write("game.replay", p.read("game.replay")).report().Hash != hash {
			t.Error("in a window, the replay gives another hash")
		}
	})
}

func TestARecordingOutlivesAKill(t *testing.T) {
	t.Parallel()
	p := newProcess(t, "demo fish --headless --count 300 --record game.replay")
	must(t, p.Start())
	eventually(t, "a recording that opens", func() bool {
		data, _ := os.ReadFile(filepath.Join(p.Dir, "game.replay"))
		_, err := replay.Decode(data)
		return err == nil
	})
	must(t, p.Process.Kill())
	_ = p.Wait() // it was killed
	again := newProcess(t, "replay game.replay --headless --json").write("game.replay", p.read("game.replay"))
	got := again.report()
	want := newProcess(t, "demo fish --headless --count 300 --json --ticks "+strconv.Itoa(got.Ticks)).report()
	if got.Ticks == 0 || got.Hash != want.Hash || !strings.Contains(again.stderr.String(), "cut short") {
		t.Errorf("got %+v, want %+v; it said %q", got, want, &again.stderr)
	}
}
