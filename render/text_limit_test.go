package render_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/testtool"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

func TestALongTextTakesMemoryInProportionUpToItsLimit(t *testing.T) {
	testtool.SkipUnderRace(t)
	allocated := func(bytes int, width float32) int {
		fonts := render.NewFonts(nil)
		fonts.Measure("warm", render.TextStyle{})
		text := strings.Repeat("the shoal ", bytes/10)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		fonts.Measure(text, render.TextStyle{Width: width})
		runtime.ReadMemStats(&after)
		return int(after.TotalAlloc - before.TotalAlloc)
	}
	for _, width := range []float32{0, 400} {
		for _, bytes := range []int{100_000, 1_000_000} {
			each := allocated(bytes, width) / bytes
			t.Logf("%d bytes at width %v: %d for each", bytes, width, each)
			if each > 170 {
				t.Error("that is too much")
			}
		}
	}
	if got := allocated(10_000_000, 0); got > 1<<20 {
		t.Errorf("a text past the limit took %d bytes", got)
	}

	a := app.New(app.Config{Workers: 1})
	defer a.Close()
	if err := a.Use(motion.Plugin, render.Plugin(render.Display{})); err != nil {
		t.Fatal(err)
	}
	type label struct {
		At   motion.Position
		Text render.Text
	}
	ecs.BundleOf[label](a.World()).Spawn(label{Text: render.Text{Value: strings.Repeat("a", render.MaxTextBytes+1)}})
	if _, err := render.Screenshot(a); err == nil || !strings.Contains(err.Error(), "past the limit of 1 MiB") {
		t.Errorf("got %v", err)
	}
}
