package render_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

func TestATrailCoversItsSecondsAndEndsAtATeleport(t *testing.T) {
	for _, seconds := range []float32{0.1, 2} {
		s := newScene(t, render.Display{Width: 64, Height: 8})
		e := put(s, xy(-30, 4), render.Trail{Seconds: seconds, Taper: 0.01, EndColor: draw.White})
		give(s, e, motion.Velocity{X: 30 / seconds})
		if err := s.Step(int(180*seconds + 0.5)); err != nil {
			t.Fatal(err)
		}
		s.reds("behind it", [4]int{28, 4, 0, 0}, [4]int{31, 4, 255, 255}, [4]int{58, 4, 255, 255}, [4]int{61, 4, 0, 0})
		ecs.SenderOf[motion.Teleported](s.w).Send(motion.Teleported{Entity: e})
		if err := s.Step(1); err != nil {
			t.Fatal(err)
		}
		s.reds("after a teleport", [4]int{58, 4, 0, 0})
	}
}

func TestARopeSagsAndEndsWithWhatItIsTiedTo(t *testing.T) {
	s := newScene(t, render.Display{Width: 64, Height: 64})
	post := put(s, xy(60, 4), render.Sprite{})
	e := put(s, xy(4, 4), render.Rope{To: post, Width: 4})
	s.reds("taut", [4]int{32, 4, 255, 255}, [4]int{32, 29, 0, 0})
	give(s, e, render.Rope{To: post, Width: 4, Length: 80})
	s.reds("slack", [4]int{32, 4, 0, 0}, [4]int{32, 29, 255, 255})
	s.w.Despawn(post)
	if bytes.Contains(s.picture().Pix, []byte{255, 255}) {
		t.Error("a rope leads to an entity that is gone")
	}
}

func TestMasksOfALayerAddUpAndLeaveTheOthersAlone(t *testing.T) {
	s := newScene(t, render.Display{Width: 6, Height: 1})
	for layer, tint := range []draw.Color{pureRed, pureGreen} {
		put(s, xy(3, 0.5), render.NineSlice{Size: xy(6, 1), Tint: tint, Layer: int16(layer)})
	}
	put(s, xy(1, 0), render.Mask{Size: xy(2, 2), Layer: 1})
	e := put(s, xy(4.5, 0), render.Mask{Size: xy(1, 2), Layer: 1})
	s.shows("ggrrgr")
	give(s, e, render.Mask{Size: xy(1, 2), Layer: 1, Invert: true})
	s.shows("rrggrg")
}

func TestABadMeshFailsTheFrame(t *testing.T) {
	s := newScene(t, render.Display{})
	put(s, xy(0, 0), render.Mesh{Vertices: make([]draw.Vertex, 3), Indices: []draw.Index{0, 1, 3}})
	if _, err := render.Screenshot(s.App); err == nil || !strings.Contains(err.Error(), "none of its 3 vertices") {
		t.Errorf("got %v", err)
	}
}

func TestALiteralAssignedThroughAPointerHasItsImagesSize(t *testing.T) {
	s := newScene(t, render.Display{Width: 2, Height: 2})
	slice := put(s, xy(1, 1), render.NineSlice{})
	*ecs.StoreOf[render.NineSlice](s.w).Get(slice) = render.NineSlice{Image: s.flag()}
	s.shows("rg b.")

	give(s, slice, render.NineSlice{Size: xy(2, 2), Tint: pureRed})
	mask := put(s, xy(1, 1), render.Mask{})
	*ecs.StoreOf[render.Mask](s.w).Get(mask) = render.Mask{Image: s.flag()}
	s.shows("rr r.")
}
