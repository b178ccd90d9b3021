package inspector_test

import (
	"testing"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/replay"
)

func TestTimelineScrubsBackThenStepsAndResumes(t *testing.T) {
	r := newRig(t)
	timeline := ecs.ResourceOf[replay.Timeline](r.w)
	r.frames(10)
	want(t, "snapshots before opening", timeline.Len(), 0)
	r.press(input.KeyF1)
	hashes := map[uint64]uint64{}
	for range 100 {
		r.frames(1)
		hashes[r.tick()] = r.w.Hash()
	}
	left, _ := r.in.UI().Find("earlier")
	right, _ := r.in.UI().Find("later")
	bar := left.Union(right)
	r.clickAt(bar.Center().X, bar.Center().Y)
	middle := r.tick()
	if middle < 55 || middle > 70 || !r.app.Pace().Paused {
		t.Fatalf("a click half way along ticks 12 to 115 led to tick %d, paused %v", middle, r.app.Pace().Paused)
	}
	want(t, "hash", r.w.Hash(), hashes[middle])
	r.click("<##earlier", "<##earlier", ">##later")
	want(t, "hash one tick earlier", r.w.Hash(), hashes[middle-1])
	r.click("Step")
	want(t, "tick after a step", r.tick(), middle)
	r.click(">##later")
	want(t, "tick, now that the future is gone", r.tick(), middle)
	r.press(input.KeyF1)
	r.frames(3)
	if r.tick() <= middle || timeline.Bytes() != 0 {
		t.Errorf("after closing: tick %d, and %d bytes are kept", r.tick(), timeline.Bytes())
	}
	r.press(input.KeyF1)
	r.click("Keep on when the inspector is closed")
	r.press(input.KeyF1)
	want(t, "on", timeline.On, true)
}
