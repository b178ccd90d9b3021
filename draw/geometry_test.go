package draw_test

import (
	"bytes"
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
)

func TestAnIndexedMeshIsTheQuadThatItSpells(t *testing.T) {
	img := draw.ImageOf(swatch(2, red, green, blue, 0))
	mesh := draw.Mesh{Image: img, Indices: []draw.Index{0, 1, 2, 2, 1, 3}}
	for _, corner := range []geom.Vec2{{}, {X: 2}, {Y: 2}, {X: 2, Y: 2}} {
		mesh.Vertices = append(mesh.Vertices, draw.Vertex{Pos: corner.Mul(geom.XY(2, 1)), Src: corner})
	}
	var l draw.List
	l.Mesh(mesh)
	if got := sketch(painted(5, 2, &l)); got != "rrgg. bb..." {
		t.Errorf("got %s", got)
	}
	for _, indices := range [][]draw.Index{nil, {0, 1}, {0, 1, 4}} {
		mesh.Indices = indices
		if mesh.Check() == nil {
			t.Errorf("the indices %v pass", indices)
		}
	}
}

func TestAStripRepeatsItsImageAcrossItsPoints(t *testing.T) {
	img := draw.ImageOf(swatch(3, red, green, blue))
	points := []geom.Vec2{{Y: 0.5}, {X: 2, Y: 0.5}, {X: 2, Y: 0.5}, {X: 9, Y: 0.5}}
	for tile, want := range map[bool]string{true: "rgbrgbrgb.", false: "rrrgggbbb."} {
		var l draw.List
		l.Strip(points, draw.Strip{Image: img, Width: 1, Tile: tile})
		if got := sketch(painted(10, 1, &l)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// The model of an anti-aliased shape is the hard one, drawn 16 times as large and averaged.
func TestSmoothShapesCoverWhatTheyShould(t *testing.T) {
	const side, fine = 40, 16
	bent := []geom.Vec2{{X: 4.3, Y: 6.1}, {X: 33, Y: 9.7}, {X: 20.2, Y: 19}, {X: 31, Y: 34.5}, {X: 7, Y: 30}}
	for name, shape := range map[string]func(*draw.List, draw.Paint){
		"line":    func(l *draw.List, p draw.Paint) { p.Width += 1.5; l.Line(bent[0], bent[3], p) },
		"path":    func(l *draw.List, p draw.Paint) { p.Width++; l.Path(bent, p) },
		"circle":  func(l *draw.List, p draw.Paint) { l.Circle(geom.XY(20.3, 19.6), 14.2, p) },
		"rect":    func(l *draw.List, p draw.Paint) { l.Rect(box(5.3, 7.6, 25.5, 17.1), p) },
		"polygon": func(l *draw.List, p draw.Paint) { l.Polygon(bent, p) },
	} {
		for _, width := range []float32{0, 2.5} {
			var smooth, large draw.List
			shape(&smooth, draw.Stroke(draw.White, width).Smoothed())
			large.Transform(geom.Scaling(geom.XY(fine, fine)))
			shape(&large, draw.Stroke(draw.White, width))
			got, model := painted(side, side, &smooth), painted(side*fine, side*fine, &large)
			var wrong, covered float64
			for i := range side * side {
				var want float64
				for j := range fine * fine {
					want += float64(model.RGBAAt(i%side*fine+j%fine, i/side*fine+j/fine).A) / (fine * fine)
				}
				miss := math.Abs(want - float64(got.Pix[4*i+3]))
				if miss > 100 {
					t.Errorf("%s of width %g: pixel %d, %d is off by %.0f", name, width, i%side, i/side, miss)
				}
				wrong += miss
				covered += want
			}
			if wrong > 0.15*covered {
				t.Errorf("%s of width %g: %.0f%% of the paint is misplaced", name, width, 100*wrong/covered)
			}
		}
	}
}

func TestMipmapsDoNotShimmerOrBleed(t *testing.T) {
	// Fine stripes of red, beside green that is no part of the sprite.
	sheet := image.NewNRGBA(image.Rect(0, 0, 200, 96))
	for i := range 200 * 96 {
		if x := i % 200; x >= 101 {
			sheet.Set(x, i/200, green)
		} else {
			sheet.Set(x, i/200, color.NRGBA{R: uint8(x / 2 % 2 * 255), A: 255})
		}
	}
	img := draw.ImageOf(sheet)
	swing := func(filter draw.Filter) int {
		least, most := 255, 0
		for step := range 16 {
			q := draw.QuadOf(img, box(5, 0, 96, 96), box(float32(step)/16, 0, 11, 11))
			q.Filter = filter
			var l draw.List
			l.Quad(q)
			out := painted(12, 12, &l)
			least = min(least, int(out.RGBAAt(5, 5).R))
			most = max(most, int(out.RGBAAt(5, 5).R))
			if out.RGBAAt(10, 5).G+out.RGBAAt(11, 5).G != 0 {
				t.Fatal("the neighbour in the sheet shows")
			}
		}
		return most - least
	}
	if smooth, mipmap := swing(draw.Smooth), swing(draw.Mipmap); smooth < 200 || mipmap > 2 {
		t.Errorf("a moving pixel swings by %d when smoothed, and by %d with mipmaps", smooth, mipmap)
	}

	q := draw.QuadOf(img, geom.Rect{}, box(0, 0, 1, 1))
	q.Filter = draw.Mipmap
	for _, c := range []struct {
		now  draw.Color
		want string
	}{{blue, "b"}, {red, "r"}} {
		img.Replace(swatch(2, c.now, c.now, c.now, c.now))
		var l draw.List
		l.Quad(q)
		if got := sketch(painted(1, 1, &l)); got != c.want {
			t.Errorf("a changed image shows %s, want %s", got, c.want)
		}
	}
}

func TestDrawingOffscreenAndBackChangesNothing(t *testing.T) {
	var direct, indirect draw.List
	for frame := range 3 {
		for _, l := range []*draw.List{&direct, &indirect} {
			l.Reset()
			l.Clip(box(3, 5, 50, 40))
			l.Transform(geom.Rotation(0.3).Then(geom.Translation(geom.XY(20, float32(4*frame)))))
		}
		direct.Circle(geom.XY(9, 9), 20, draw.Fill(0xff800080))
		indirect.Push()
		q := indirect.Offscreen(1)
		indirect.Circle(geom.XY(9, 9), 20, draw.Fill(0xff800080))
		indirect.Pop()
		indirect.Quad(q)
		if !bytes.Equal(painted(64, 64, &direct).Pix, painted(64, 64, &indirect).Pix) {
			t.Errorf("frame %d differs", frame)
		}
	}
}

func TestMasksNestAndInvert(t *testing.T) {
	var l draw.List
	l.Clip(box(1, 0, 7, 1))
	fill := func(from, to float32, c draw.Color) func() {
		return func() { l.Rect(box(from, 0, to-from, 1), draw.Fill(c)) }
	}
	l.Masked(false, fill(0, 6, blue), func() {
		fill(0, 9, green)()
		l.Masked(true, fill(3, 5, blue), fill(2, 9, red))
	})
	if got := sketch(painted(8, 1, &l)); got != ".grggr.." {
		t.Errorf("got %s", got)
	}
}
