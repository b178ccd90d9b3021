package tutorial_test

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/testtool/simtest"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/script"
)

const page = "../../docs/tutorial.md"

func read(t *testing.T, name string) string {
	data, err := os.ReadFile(name)
	simtest.Must(t, err)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// Each block is in its step's file, and each line that a step adds is in a block.
func TestThePageAndTheStepsHaveTheSameLua(t *testing.T) {
	files, _ := filepath.Glob("*/main.lua")
	sections := regexp.MustCompile(`(?m)^## \d\. `).Split(read(t, page), -1)
	if len(files) == 0 || len(sections) != 1+len(files) || strings.Contains(sections[0], "```lua") {
		t.Fatalf("the page has %d steps, and there are %d folders", len(sections)-1, len(files))
	}
	block, known := regexp.MustCompile("(?s)```lua\n(.*?)```"), ""
	for i, file := range files {
		source := read(t, file)
		for _, match := range block.FindAllStringSubmatch(sections[i+1], -1) {
			if known += match[1]; !strings.Contains(source, match[1]) {
				t.Errorf("%s does not hold\n%s", file, match[1])
			}
		}
		for line := range strings.Lines(source) {
			if !strings.Contains(known, line) {
				t.Errorf("the page leaves out this line of %s: %s", file, line)
			}
		}
		known = source
	}
}

// play runs a step from an input file, and draws its last tick.
func play(t *testing.T, step, moves string, ticks int, output io.Writer) *ecs.World {
	game := shoal.Game{Files: asset.Dir(step), Setup: script.Plugin(script.Options{Output: output})}
	a, err := shoal.New(game, app.Config{Seed: 1, Workers: 1})
	simtest.Must(t, err)
	t.Cleanup(a.Close)
	simtest.Must(t, a.Use(input.Play("moves.txt", []byte(moves))))
	for range ticks {
		simtest.Must(t, a.Play())
	}
	_, err = render.Screenshot(a)
	simtest.Must(t, err)
	return a.World()
}

func count(w *ecs.World, prefab string) int { return len(ecs.LabelsOf(w).AppendMembers(nil, prefab)) }

func bee(w *ecs.World) motion.Position {
	return *ecs.ReaderOf[motion.Position](w).Get(ecs.LabelsOf(w).Tagged("bee"))
}

func TestTheBeeMoves(t *testing.T) {
	if at := bee(play(t, "1-move", "0 move 1 0", 60, nil)); at.X < 680 || at.Y != 270 {
		t.Errorf("after a second it is at %v", at)
	}
}

func TestTheBeePicksTheFlowerInItsWay(t *testing.T) {
	if left := count(play(t, "2-flowers", "0 move -1 0", 120, nil), "flower"); left != 7 {
		t.Errorf("%d flowers are left", left)
	}
}

func TestSpidersCatchAnIdleBee(t *testing.T) {
	if w := play(t, "3-spiders", "", 900, nil); count(w, "bee") != 0 || count(w, "spider") == 0 {
		t.Errorf("%d bees and %d spiders", count(w, "bee"), count(w, "spider"))
	}
}

func TestTheHedgeStopsTheBee(t *testing.T) {
	w := play(t, "4-garden", "0 move 1 0", 330, nil)
	if at := bee(w); at.X < 1080 || at.X > 1104 || count(w, "flower") != 6 {
		t.Errorf("it is at %v, with %d flowers left", at, count(w, "flower"))
	}
}

func TestTheFinishedGameIsWonAndLost(t *testing.T) {
	moves := read(t, "5-scenes/moves.txt")
	var won, lost strings.Builder
	play(t, "5-scenes", moves, 1100, &won)
	for _, quoted := range []string{moves, won.String()} {
		if !strings.Contains(read(t, page), "```text\n"+quoted+"```") {
			t.Errorf("the page does not show\n%s", quoted)
		}
	}
	if play(t, "5-scenes", "10 ui_accept 1", 1500, &lost); !strings.HasSuffix(lost.String(), "now in lost\n") {
		t.Errorf("an idle bee gives\n%s", &lost)
	}
}
