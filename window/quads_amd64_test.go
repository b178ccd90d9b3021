//go:build !headless

package window

import (
	"image"
	"math"
	"testing"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/cpu"
)

func TestKernelGivesTheBitsOfItsTwinOrStops(t *testing.T) {
	if !cpu.AVX2() {
		t.Skip("no AVX2")
	}
	rand, img, page := geom.NewRand(1), draw.NewImage(40, 30), new(surface)
	r := &gpuImage{surface: page, at: image.Pt(700, 3000), size: image.Pt(40, 30)}
	textures := &textures{images: map[*draw.Image]*gpuImage{img: r}}
	textures.use(img)
	point := func() geom.Vec2 { return rand.In(geom.Rect{}.Grow(1000)) }
	taken := 0
	for range 20000 {
		near := img.Bounds().Grow(3)
		q := draw.Quad{
			Image: img, Src: geom.RectAt(rand.In(near), rand.In(near).Scale(0.3)), Pos: point(), Right: point(), Down: point(),
			Tint: draw.Color(rand.Uint64()), Blend: draw.Blend(rand.IntN(3)), Filter: draw.Filter(rand.IntN(2)),
		}
		s := drawState{surface: page, filter: q.Filter, mode: blendModeOf(q.Blend)}
		usual := q.Src.Min.X >= 0 && q.Src.Min.Y >= 0 && q.Src.Size().X > 0 && q.Src.Size().Y > 0 && q.Src.Max.X <= 40 && q.Src.Max.Y <= 30
		switch rand.IntN(16) {
		case 0, 1:
			q.Src, usual = geom.Rect{}, true
		case 2:
			q.Src, usual = geom.Rect{Min: geom.Vec2{X: 8}, Max: img.Size()}, true
		case 3:
			q.Down.Y, usual = float32(math.Inf(1)), false
		case 4:
			q.Image, usual = nil, false
		case 5:
			s.filter, usual = 1-s.filter, false
		case 6:
			s.mode, usual = (s.mode+1)%3, false
		case 7:
			s.surface, usual = new(surface), false
		}
		transform, src := geom.Transform{X: point(), Y: point(), Origin: point()}, r.locate(q.Src)
		var got [3][4]vertex
		var want [4]vertex
		setQuad(&want, &q, transform, &src)
		n := fillQuads(got[:2], []draw.Quad{q, q, q}, &textures.cache, &transform, s)
		if taken += n; usual != (n == 2) || usual && got != [3][4]vertex{want, want} {
			t.Fatalf("%+v: the kernel took %d and gave %v, want %v", q, n, got, want)
		}
	}
	if taken < 10000 {
		t.Errorf("the kernel took only %d quads", taken)
	}
}
