//go:build !headless && linux

package inspector_test

import (
	"strconv"
	"testing"
)

func TestTheTimelineIsDraggedInARealWindow(t *testing.T) {
	p := startFish(t)
	p.xdotool("key", "F1")
	opened := p.until("the inspector opens", func(r report) bool { return r.Open })
	p.until("there is a past", func(r report) bool { return r.Tick > opened.Tick+70 })
	left, right := p.ask("earlier").Widget, p.ask("later").Widget
	along := func(fraction float32) {
		at := left.Lerp(right, fraction)
		p.xdotool("mousemove", "--window", p.window, strconv.Itoa(int(at.X)), strconv.Itoa(int(at.Y)))
	}
	along(0.9)
	p.xdotool("mousedown", "1")
	present := p.until("the game pauses", func(r report) bool { return r.Paused })
	along(0.1)
	p.until("it goes back to the opening", func(r report) bool { return r.Tick <= opened.Tick })
	p.xdotool("mouseup", "1")
	p.settle()
	past := p.click("later")
	if past.Tick <= opened.Tick || past.Tick >= present.Tick {
		t.Fatalf("the next snapshot is of tick %d, not between %d and %d", past.Tick, opened.Tick, present.Tick)
	}
	p.shoot("timeline", "1280x720")
	if stepped := p.click("Step"); stepped.Tick != past.Tick+1 {
		t.Errorf("a step led from tick %d to %d", past.Tick, stepped.Tick)
	}
	p.click("pause")
	p.until("the game goes on", func(r report) bool { return r.Tick > past.Tick+3 })
}
