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
		{Name: plain, Unit: "hand-filled batch", Target: harness.AtMost(1.3), Measure: against((*lab).floor)},
		{Name: "the same, against LÖVE", Unit: "SpriteBatch", Target: harness.AtMost(1), Measure: against((*lab).love)},
		{
			Name: "the same sprites rotated, y-sorted and on four layers", Unit: "hand-filled batch",
			Target: harness.AtMost(2), Measure: against((*lab).floor, "-sorted"),
		},
		{Name: "draw calls for 100,000 sprites from 50 images", Unit: "calls", Target: harness.AtMost(4), Measure: drawCalls},
	}
}

func against(other func(*lab) *program, flags ...string) func() (harness.Result, error) {
	return func() (result harness.Result, err error) {
		l := openLab()
		if theirs, ours := other(l), l.build("engine", flags...); l.err == nil {
			result = paired(ours, theirs)
		}
		return result, l.close()
	}
}

// paired is [harness.Paired] with more pairs, as single frames vary by a quarter,
// and with no warming turn: the emulated GPU empties the caches anyway.
func paired(ours, theirs *program) harness.Result {
	const unrecorded, pairs = 4, 41 // the first frames load images and grow buffers
	var ratios, works, floors []float64
	for i := range unrecorded + pairs {
		if work, floor := ours.frame(), theirs.frame(); i >= unrecorded {
			ratios, works, floors = append(ratios, work/floor), append(works, work), append(floors, floor)
		}
	}
	note := harness.Duration(harness.Median(works)) + " against " + harness.Duration(harness.Median(floors))
	return harness.Result{Value: harness.Median(ratios), Note: note}
}

func drawCalls() (harness.Result, error) {
	l := openLab()
	p := l.build("engine")
	p.frame()
	p.frame()
	return harness.Result{Value: float64(p.calls), Note: fmt.Sprintf("with the clear; %d sprites drawn", p.sprites)}, l.close()
}

func (l *lab) floor() *program { return l.build("floor") }

func (l *lab) love() *program {
	if _, err := exec.LookPath("love"); errors.Is(err, exec.ErrNotFound) {
		l.fail(harness.Skip("needs love"))
	}
	return l.start("love", l.unpackLove())
}
