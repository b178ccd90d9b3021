package render_test

import (
	"cmp"
	"image/color"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

func TestSpritePlacing(t *testing.T) {
	for name, c := range map[string]struct {
		sprite   render.Sprite
		angle    float32
		scale    geom.Vec2
		velocity geom.Vec2
		want     string
	}{
		"centred":           {want: ".... .rg. .b.. ...."},
		"hidden":            {sprite: render.Sprite{Hidden: true}, want: ".... .... .... ...."},
		"source":            {sprite: render.Sprite{Src: xywh(0, 0, 2, 1)}, want: ".... .rg. .... ...."},
		"origin":            {sprite: render.Sprite{Origin: xy(-1, -1)}, want: ".... .... ..rg ..b."},
		"flip about origin": {sprite: render.Sprite{Origin: xy(-1, -1), FlipX: true}, want: ".... .... gr.. .b.."},
		"flip y":            {sprite: render.Sprite{FlipY: true}, want: ".... .b.. .rg. ...."},
		"tint":              {sprite: render.Sprite{Tint: pureGreen}, want: ".... ..g. .... ...."},
		"turn about origin": {sprite: render.Sprite{Origin: xy(-1, -1)}, angle: math.Pi / 2, want: ".... .... br.. .g.."},
		"scale":             {scale: xy(2, 1), want: ".... rrgg bb.. ...."},
		"scale, then turn":  {scale: xy(2, 1), angle: math.Pi / 2, want: ".br. .br. ..g. ..g."},
		"face velocity":     {sprite: render.Sprite{FaceVelocity: true}, velocity: xy(0, 7), want: ".... .br. ..g. ...."},
		"face at rest":      {sprite: render.Sprite{FaceVelocity: true}, want: ".... .rg. .b.. ...."},
		"face and turn":     {sprite: render.Sprite{FaceVelocity: true}, velocity: xy(0, 7), angle: math.Pi / 2, want: ".... ..b. .gr. ...."},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, render.Display{Width: 4, Height: 4})
			c.sprite.Image = s.flag()
			e := s.sprite(xy(2, 2), c.sprite)
			give(s, e, motion.Velocity(c.velocity))
			if c.angle != 0 {
				give(s, e, motion.Rotation{Angle: c.angle})
			}
			if c.scale != (geom.Vec2{}) {
				give(s, e, motion.Scale(c.scale))
			}
			s.shows(c.want)
		})
	}
}

func TestAZeroTintIsNoTintButNoWayToAClearColourShows(t *testing.T) {
	shows := func(tint draw.Color) bool {
		s := newScene(t, render.Display{Width: 4, Height: 4, Background: pureBlue})
		s.sprite(xy(2, 2), render.Sprite{Src: xywh(0, 0, 4, 4), Tint: tint})
		return draw.ColorOf(s.lastTick().At(2, 2)) != pureBlue
	}
	if !shows(0) || !shows(draw.Black) {
		t.Error("a sprite with no tint, or a black one, is hidden")
	}
	for way, tint := range map[string]draw.Color{
		"Clear":   draw.Clear,
		"RGBA":    draw.RGBA(0, 0, 0, 0),
		"ColorOf": draw.ColorOf(color.Transparent),
		"Fade":    draw.Black.Fade(0),
		"Lerp":    draw.Black.Lerp(0, 1),
		"Mul":     draw.Black.Mul(draw.Transparent),
	} {
		if shows(tint) {
			t.Errorf("%s gives %#x, which shows", way, uint32(tint))
		}
	}
}

func TestScreenSpritesIgnoreTheCameraAndLieOverTheWorld(t *testing.T) {
	s := newScene(t, render.Display{Width: 4, Height: 2})
	s.camera(render.Camera{Center: xy(500, 500), Zoom: 9})
	s.sprite(xy(1, 1), render.Sprite{Image: s.flag(), Screen: true, Layer: -5})
	s.sprite(xy(500, 500), render.Sprite{Src: xywh(0, 0, 1, 1), Tint: pureBlue, Layer: 5})
	s.shows("rgbb bbbb")
}

// Each sprite's tint is its number, so the list shows who was drawn and when.
func TestOrderAndCullingMatchAPlainSort(t *testing.T) {
	s := newScene(t, render.Display{Width: 100, Height: 100})
	rand := geom.NewRand(1)
	s.camera(render.Camera{})
	type item struct {
		render.Sprite
		y float32
	}
	var want []item
	for i := range 20000 {
		at := xy(float32(rand.IntN(140)-70), float32(rand.IntN(140)-70)*rand.Range(0.5, 1))
		sprite := render.Sprite{
			Src: xywh(0, 0, 20, 4), Tint: draw.Color(i + 1), YSort: rand.IntN(2) == 0,
			Layer: []int16{math.MinInt16, -1, 0, 1, 2048, math.MaxInt16}[rand.IntN(6)],
		}
		if e := s.sprite(at, sprite); rand.IntN(2) == 0 {
			give(s, e, motion.Velocity{})
		}
		if !geom.RectAround(at, xy(20, 4)).Overlaps(xywh(-50, -50, 100, 100)) {
			continue
		}
		if !sprite.YSort {
			at.Y = -1e9
		}
		want = append(want, item{sprite, at.Y})
	}
	s.sprite(xy(float32(math.NaN()), 0), render.Sprite{Src: xywh(0, 0, 9, 9)})
	slices.SortStableFunc(want, func(a, b item) int { return cmp.Or(cmp.Compare(a.Layer, b.Layer), cmp.Compare(a.y, b.y)) })
	for range 3 {
		s.frame(oneTick)
		if !slices.EqualFunc(s.quads(), want, func(q draw.Quad, w item) bool { return q.Tint == w.Tint }) || s.Sprites() != len(want) {
			t.Fatalf("drew %d sprites, want %d, or in another order", s.Sprites(), len(want))
		}
	}
}

// Long stretches of sprites are lent to the list, so a later view must not build
// its own over them.
func TestEachViewKeepsItsOwnCrowd(t *testing.T) {
	s := newScene(t, render.Display{Width: 3, Height: 1})
	for i, tint := range []draw.Color{pureRed, pureGreen, pureBlue} {
		at := xy(100*float32(i), 0)
		s.camera(render.Camera{Center: at, Viewport: xywh(float32(i)/3, 0, 1.0/3, 1)})
		for range 1000 {
			s.sprite(at, render.Sprite{Src: xywh(0, 0, 4, 4), Tint: tint})
		}
	}
	for range 3 {
		s.shows("rgb")
	}
}

func TestSpritesWithEqualLayerAndYNeverFlicker(t *testing.T) {
	for _, ySort := range []bool{false, true} {
		s := newScene(t, render.Display{Width: 1, Height: 1})
		box := func(c draw.Color) ecs.Entity {
			return s.sprite(xy(0, 0), render.Sprite{Src: xywh(0, 0, 9, 9), Tint: c, YSort: ySort})
		}
		first, under, _ := box(pureBlue), box(pureRed), box(pureGreen)
		s.shows("g")
		s.w.Despawn(first) // the last row moves into its place
		s.shows("g")
		give(s, under, motion.Velocity{}) // and this one to another archetype
		s.shows("g")
	}
}

func TestPaintersAndSortedQuadsTakeTheirPlaceAmongSprites(t *testing.T) {
	s := newScene(t, render.Display{Width: 9, Height: 9})
	mark := func(c draw.Color) draw.Quad { return draw.Quad{Right: xy(1, 0), Down: xy(0, 1), Tint: c} }
	painter := func(c draw.Color) render.Painter {
		return func(l *draw.List, _ *render.View) {
			l.Quad(mark(c))
			l.Clip(geom.Rect{}) // which must not outlast it
		}
	}
	s.sprite(xy(1, 6), render.Sprite{Src: xywh(0, 0, 1, 1), Tint: 6, YSort: true})
	s.sprite(xy(1, 2), render.Sprite{Src: xywh(0, 0, 1, 1), Tint: 4, YSort: true})
	s.sprite(xy(1, 8), render.Sprite{Src: xywh(0, 0, 1, 1), Tint: 3})
	s.eachFrame(func() {
		s.Screen(-9, painter(9))
		s.Canvas.World(1, painter(8))
		s.Canvas.World(0, painter(1))
		s.Canvas.World(0, painter(2))
		s.Sorted(0, 6, mark(7))
		s.Sorted(0, 4, mark(5))
	})
	for range 2 {
		s.frame(oneTick)
		var got []draw.Color
		for _, q := range s.quads() {
			got = append(got, q.Tint)
		}
		if !slices.Equal(got, []draw.Color{1, 2, 3, 4, 5, 6, 7, 8, 9}) {
			t.Errorf("drawn in the order %d", got)
		}
	}
}

func TestASystemAddedInPlayIsDrawnInItsFirstFrame(t *testing.T) {
	s := newScene(t, render.Display{Width: 1, Height: 1})
	s.shows(".")
	s.eachFrame(func() { s.Screen(0, func(l *draw.List, _ *render.View) { l.Clear(pureRed) }) })
	s.shows("r")
}

func TestEachSpriteGetsItsOwnImage(t *testing.T) {
	s := newScene(t, render.Display{})
	var want []*draw.Image
	for i := range 2000 {
		sprite, img := render.Sprite{Src: xywh(0, 0, 1, 1)}, (*draw.Image)(nil)
		if i%3 != 0 {
			img = draw.NewImage(1, 1)
			sprite.Image = s.put(strconv.Itoa(i), img)
		}
		s.sprite(xy(5, 5), sprite)
		want = append(want, img)
	}
	if s.frame(0); !slices.EqualFunc(s.quads(), want, func(q draw.Quad, img *draw.Image) bool { return q.Image == img }) {
		t.Error("a sprite has another's image")
	}
}

func TestAMissingImageFailsTheFrameAndIsNamed(t *testing.T) {
	s := newScene(t, render.Display{Width: 2, Height: 2})
	e := s.sprite(xy(1, 1), render.Sprite{Image: ecs.ResourceOf[asset.Store](s.w).ID("art/ship.png")})
	if err := s.Frame(0); err == nil || !strings.Contains(err.Error(), "art/ship.png") || !strings.Contains(err.Error(), e.String()) {
		t.Errorf("the error is %v", err)
	}
	give(s, e, render.Sprite{Image: s.flag()})
	s.shows("rg b.")
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	s := newScene(t, render.Display{Width: 64, Height: 64})
	image, rand := s.flag(), geom.NewRand(1)
	var e ecs.Entity
	for i := range 10000 {
		e = s.sprite(rand.In(xywh(0, 0, 64, 64)), render.Sprite{Image: image, YSort: true, Layer: int16(i % 4), Screen: i%9 == 0})
		give(s, e, motion.Rotation{Angle: 1})
	}
	s.camera(render.Camera{Follow: e, Lag: 1, Shake: 5})
	paint := func(l *draw.List, v *render.View) { l.Circle(v.Center, 5, draw.Fill(pureRed)) }
	s.eachFrame(func() { s.Canvas.World(2, paint) })
	s.camera(render.Camera{Zoom: 0.1})
	for range 3 {
		s.frame(oneTick)
	}
	if allocs := testing.AllocsPerRun(20, func() { s.frame(oneTick) }); allocs != 0 {
		t.Errorf("a frame allocates %v times", allocs)
	}
}

func TestAChildWithNoScaleIsDrawnMirroredWithItsParent(t *testing.T) {
	s := newScene(t, render.Display{})
	parent := ecs.BundleOf[struct{ Scale motion.Scale }](s.w).Spawn(struct{ Scale motion.Scale }{motion.Scale{X: -2, Y: 2}})
	child := s.sprite(xy(4, 4), render.Sprite{Src: xywh(0, 0, 6, 2)})
	give(s, child, motion.Local{Offset: xy(-2, 2)})
	ecs.TreeOf(s.w).Attach(child, parent)
	s.frame(0)
	if q := s.quads()[0]; !close2(q.Right, xy(-6, 0)) || !close2(q.Down, xy(0, 2)) {
		t.Errorf("its sides are %v and %v", q.Right, q.Down)
	}
}
