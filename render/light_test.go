package render_test

import (
	"bytes"
	"image"
	"strings"
	"testing"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/testtool"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

// darkRoom is a white floor of 128 by 128, in total darkness.
func darkRoom(t *testing.T) (s scene, floor ecs.Entity) {
	s = newScene(t, render.Display{Width: 128, Height: 128})
	floor = s.sprite(xy(64, 64), render.Sprite{Src: xywh(0, 0, 128, 128)})
	give(s, floor, render.Ambient{Color: draw.Black})
	return s, floor
}

func put[T any](s scene, at geom.Vec2, component T) ecs.Entity {
	e := ecs.BundleOf[struct{ At motion.Position }](s.w).Spawn(struct{ At motion.Position }{motion.Position(at)})
	give(s, e, component)
	return e
}

func (s scene) picture() *image.RGBA {
	s.t.Helper()
	img, err := render.Screenshot(s.App)
	if err != nil {
		s.t.Fatal(err)
	}
	return img
}

// reds checks the red of some pixels, each given as x, y, least and most.
func (s scene) reds(what string, pixels ...[4]int) {
	s.t.Helper()
	img := s.picture()
	for _, p := range pixels {
		if got := int(img.RGBAAt(p[0], p[1]).R); got < p[2] || got > p[3] {
			s.t.Errorf("%s: the red at %d, %d is %d, want %d to %d", what, p[0], p[1], got, p[2], p[3])
		}
	}
}

// The model casts a ray from each pixel to each light.
func TestHardShadowsAgreeWithRays(t *testing.T) {
	rand := geom.NewRand(1)
	for round := range 6 {
		s, _ := darkRoom(t)
		room := xywh(0, 0, 128, 128)
		var walls []geom.Segment
		for range 8 {
			at, arm := rand.In(room), rand.Direction().Scale(12)
			put(s, at, render.Occluder{Corners: []geom.Vec2{arm, arm.Scale(-1)}})
			walls = append(walls, geom.Segment{A: at.Add(arm), B: at.Sub(arm)})
		}
		lights := []geom.Vec2{rand.In(room.Grow(30)), rand.In(room)}
		for _, at := range lights {
			put(s, at, render.Light{Radius: 100, Intensity: 0.5})
		}
		img, wrong := s.picture(), 0
		for i := range 128 * 128 {
			p := xy(float32(i%128)+0.5, float32(i/128)+0.5)
			var want float32
			for _, at := range lights {
				x := max(1-p.Dist(at)/100, 0)
				for _, wall := range walls {
					if _, hit := (geom.Ray{Origin: at, Dir: p.Sub(at).Unit()}).HitSegment(wall, p.Dist(at)); hit {
						x = 0
					}
				}
				want += 127.5 * x * x * (3 - 2*x)
			}
			if geom.Abs(float32(img.Pix[4*i])-want) > 5 {
				wrong++
			}
		}
		if wrong > 8 {
			t.Errorf("round %d: %d pixels are wrong", round, wrong)
		}
	}
}

func TestASoftShadowWidensWithDistanceAndLetsNothingThrough(t *testing.T) {
	s, _ := darkRoom(t)
	put(s, xy(4, 64), render.Light{Radius: 500, Softness: 10})
	put(s, xy(34, 96), render.Occluder{Size: xy(4, 64)})
	img := s.picture()
	penumbra := func(x int) (rows int) {
		for y := range 128 {
			if red := img.RGBAAt(x, y).R; red > 20 && red < 190 {
				rows++
			}
		}
		return rows
	}
	if near, far := penumbra(50), penumbra(120); near < 2 || far < 3*near {
		t.Errorf("the penumbra is %d pixels wide near the wall, and %d far from it", near, far)
	}
	s.reds("beside the penumbra", [4]int{120, 70, 0, 0}, [4]int{120, 20, 200, 255})
}

func TestAConeTurnsAndMirrorsWithItsEntity(t *testing.T) {
	s, _ := darkRoom(t)
	e := put(s, xy(64, 64), render.Light{Radius: 300, Cone: 1})
	s.reds("right", [4]int{100, 64, 230, 255}, [4]int{100, 78, 30, 200}, [4]int{100, 90, 0, 0}, [4]int{28, 64, 0, 0})
	give(s, e, motion.Scale{X: -1, Y: 1})
	s.reds("mirrored", [4]int{100, 64, 0, 0}, [4]int{28, 64, 230, 255})
	give(s, e, motion.Rotation{Angle: 1.57})
	s.reds("turned", [4]int{64, 28, 230, 255}, [4]int{28, 64, 0, 0})
	give(s, e, render.Light{Radius: 300, Cone: 5})
	s.reds("wide", [4]int{28, 64, 180, 255}, [4]int{100, 64, 180, 255}, [4]int{64, 100, 0, 0})
}

func TestAnOccluderIsLitUnlessItIsDarkAndLetsItsOwnLightOut(t *testing.T) {
	s, _ := darkRoom(t)
	lamp := put(s, xy(10, 64), render.Light{Radius: 999})
	crate := s.sprite(xy(64, 64), render.Sprite{Src: xywh(0, 0, 40, 40)})
	give(s, crate, render.Occluder{})
	s.reds("lit", [4]int{80, 64, 240, 255}, [4]int{86, 64, 0, 0})
	give(s, crate, render.Occluder{Dark: true})
	s.reds("dark", [4]int{42, 64, 240, 255}, [4]int{48, 64, 60, 160}, [4]int{56, 64, 0, 0})
	give(s, lamp, motion.Position{X: 64, Y: 64})
	give(s, crate, render.Occluder{})
	s.reds("inside", [4]int{120, 64, 240, 255})
}

func TestGlowingLayersKeepTheirColoursUnderAndOverLitOnes(t *testing.T) {
	s, floor := darkRoom(t)
	give(s, floor, render.Ambient{Color: 0x404040ff, Glow: []int16{2, 0}})
	for layer := range int16(3) {
		s.sprite(xy(128, 64), render.Sprite{Src: xywh(0, 0, float32(192-64*layer), 128), Layer: layer + 1})
	}
	want := [][4]int{{16, 9, 255, 255}, {48, 9, 62, 66}, {80, 9, 255, 255}, {112, 9, 62, 66}}
	s.reds("ambient alone", want...)
	lamp := put(s, xy(64, 120), render.Light{Radius: 20})
	s.reds("with a light elsewhere", want...)
	give(s, lamp, render.Light{Radius: 9999, Haze: 0.25, Intensity: 0.4})
	s.reds("with haze", [4]int{48, 9, 171, 179})
}

func TestEachCameraHasItsOwnAmbientAndLightsNoOtherView(t *testing.T) {
	s, floor := darkRoom(t)
	give(s, floor, render.Ambient{Color: 0x808080ff})
	s.camera(render.Camera{Center: xy(64, 64)})
	over := s.camera(render.Camera{Center: xy(128, 64), Order: 1})
	give(s, over, render.Ambient{Color: 0x202020ff})
	s.reds("two views", [4]int{10, 10, 31, 33}, [4]int{100, 10, 127, 129})
}

func TestANormalMapTurnsWithItsSprite(t *testing.T) {
	s, floor := darkRoom(t)
	plain := func(c draw.Color) *draw.Image {
		img := image.NewNRGBA(image.Rect(0, 0, 1, 1))
		img.Set(0, 0, c)
		return draw.ImageOf(img)
	}
	e := s.sprite(xy(64, 64), render.Sprite{Image: s.put("grey", plain(0x808080ff))})
	give(s, e, motion.Scale{X: 20, Y: 20})
	put(s, xy(64, 24), render.Light{Radius: 9999, Height: 40, Intensity: 0.5})
	up := s.put("up", plain(0x80d9d9ff)) // leans half way up
	flat := [4]int{10, 64, 125, 130}
	give(s, e, render.NormalMap{Normals: up})
	s.reds("facing the light", [4]int{64, 64, 86, 95}, flat)
	give(s, e, render.NormalMap{Normals: up, GreenDown: true})
	s.reds("green down", [4]int{64, 64, 0, 4}, flat)
	give(s, e, motion.Rotation{Angle: 3.1416})
	s.reds("turned", [4]int{64, 64, 86, 95}, flat)
	s.sprite(xy(64, 64), render.Sprite{Src: xywh(0, 0, 4, 4), Layer: 1})
	s.reds("under a flat sprite", [4]int{64, 64, 125, 130})

	give(s, floor, render.NormalMap{Image: s.flag(), Normals: up})
	if _, err := render.Screenshot(s.App); err == nil || !strings.Contains(err.Error(), "the normal map up is 1 by 1") {
		t.Errorf("got %v", err)
	}
}

func TestManyLightsAllocateNothingAndAddUp(t *testing.T) {
	testtool.SkipUnderRace(t)
	s, _ := darkRoom(t)
	// These need several sheets of cells.
	for i := range 30 {
		put(s, xy(64, float32(i)), render.Light{Radius: 400, Intensity: 4.0 / 255, Softness: 3})
	}
	put(s, xy(20, 90), render.Occluder{Radius: 5})
	s.reds("the sum", [4]int{64, 15, 118, 122})
	if allocs := testing.AllocsPerRun(3, func() { s.frame(oneTick) }); allocs != 0 {
		t.Errorf("a frame allocates %v times", allocs)
	}
}

func TestOddLightsDoNoHarm(t *testing.T) {
	s, _ := darkRoom(t)
	var zero float32
	odd := []float32{zero / zero, 1 / zero, -1 / zero, -5, 1e30, 1e-30, 1e8}
	rand := geom.NewRand(1)
	number := func() float32 {
		if rand.IntN(4) > 0 {
			return rand.Range(0, 100)
		}
		return odd[rand.IntN(len(odd))]
	}
	point := func() geom.Vec2 { return xy(number(), number()) }
	for range 60 {
		e := put(s, point(), render.Light{Radius: number(), Cone: number() / 20, Angle: number(), Feather: number(), Softness: number(), Depth: number(), Haze: number()})
		give(s, e, render.Occluder{Corners: []geom.Vec2{point(), point(), point()}[:rand.IntN(4)], Radius: number(), Dark: true})
		give(s, e, render.Rope{End: point(), Length: number(), Width: number(), Image: s.flag()})
		give(s, e, render.NineSlice{Size: point(), Left: number(), Top: number(), Tile: true, Scroll: point(), Image: s.flag()})
		give(s, e, render.Trail{Seconds: number(), Width: number()})
	}
	s.frame(oneTick)
	if !bytes.Equal(s.picture().Pix, s.picture().Pix) {
		t.Error("two screenshots differ")
	}
}

func TestADetailThatReachesZeroIsTheCoarsest(t *testing.T) {
	s, floor := darkRoom(t)
	put(s, xy(40, 64), render.Light{Radius: 50})
	pictureAt := func(detail float32) string {
		ecs.StoreOf[render.Ambient](s.w).Get(floor).Detail = detail
		return string(s.picture().Pix)
	}
	if zero := pictureAt(0); zero != pictureAt(0.01) || zero == pictureAt(1) {
		t.Error("a detail of 0 does not look like one of nearly 0")
	}
}
