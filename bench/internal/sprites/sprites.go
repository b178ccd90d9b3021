// Package sprites measures what it costs the CPU to get 100,000 sprites to the
// GPU. Each side is a program with a real window on a virtual display, and they
// draw frames in turns. Shoal runs on one worker.
//
// The time runs until the graphics library holds the frame's vertices. What the
// driver then does is left out on every side, since here it is emulated.
package sprites

import (
	"errors"
	"fmt"
	"os/exec"

	"github.com/shoal/shoal/bench/internal/harness"
)

// Rows returns the sprite rows.
func Rows() []harness.Row {
	const plain = "move, interpolate, cull, order and submit 100,000 sprites"
	return []harness.Row{
		{Name: plain, Unit: "hand-filled batch", Target: harness.AtMost(1.3), Measure: against((*testbed).floor)},
		{Name: "the same, against LÖVE", Unit: "SpriteBatch", Target: harness.AtMost(1), Measure: against((*testbed).love)},
		{
			Name: "the same sprites rotated, y-sorted and on four layers", Unit: "hand-filled batch",
			Target: harness.AtMost(2), Measure: against((*testbed).floor, "-sorted"),
		},
		{Name: "draw calls for 100,000 sprites from 50 images", Unit: "calls", Target: harness.AtMost(4), Measure: drawCalls()},
		{
			Name: "100,000 sprites, each with its own flash and dissolve", Unit: "plain sprites",
			Target: harness.AtMost(1.3), Measure: against((*testbed).plain, "-effects"),
		},
		{Name: "draw calls for those", Unit: "calls", Target: harness.AtMost(4), Measure: drawCalls("-effects")},
	}
}

func against(other func(*testbed) *program, flags ...string) func() (harness.Result, error) {
	return func() (result harness.Result, err error) {
		tb := openTestbed()
		theirs := other(tb)
		ours := tb.build("engine", flags...)
		if tb.err == nil {
			result = paired(ours, theirs)
		}
		return result, tb.close()
	}
}

// paired is [harness.Paired] with more pairs, as single frames vary by a quarter,
// and with no warming turn: the emulated GPU empties the caches anyway.
func paired(ours, theirs *program) harness.Result {
	const unrecorded, pairs = 4, 41 // the first frames load images and grow buffers
	var ratios, works, floors []float64
	for i := range unrecorded + pairs {
		work := ours.frame()
		floor := theirs.frame()
		if i >= unrecorded {
			ratios = append(ratios, work/floor)
			works = append(works, work)
			floors = append(floors, floor)
		}
	}
	note := harness.Duration(harness.Median(works)) + " against " + harness.Duration(harness.Median(floors))
	return harness.Result{Value: harness.Median(ratios), Note: note}
}

func drawCalls(flags ...string) func() (harness.Result, error) {
	return func() (harness.Result, error) {
		tb := openTestbed()
		p := tb.build("engine", flags...)
		p.frame()
		p.frame()
		return harness.Result{Value: float64(p.calls), Note: fmt.Sprintf("with the clear; %d sprites drawn", p.sprites)}, tb.close()
	}
}

func (tb *testbed) plain() *program { return tb.build("engine") }
func (tb *testbed) floor() *program { return tb.build("floor") }

func (tb *testbed) love() *program {
	if _, err := exec.LookPath("love"); errors.Is(err, exec.ErrNotFound) {
		tb.fail(harness.Skip("needs love"))
	}
	return tb.start("love", tb.unpackLove())
}
