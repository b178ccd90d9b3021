package draw_test

import (
	"bytes"
	"image"
	"image/color"
	"math"
	"strings"
	"testing"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
)

const red, green, blue draw.Color = 0xff0000ff, 0x00ff00ff, 0x0000ffff

// sketch spells out a picture: a letter for each pure colour, a dot for nothing.
func sketch(img *image.RGBA) string {
	letters := map[color.RGBA]byte{{}: '.', {R: 255, A: 255}: 'r', {G: 255, A: 255}: 'g', {B: 255, A: 255}: 'b'}
	var rows []string
	for y := img.Rect.Min.Y; y < img.Rect.Max.Y; y++ {
		var row []byte
		for x := img.Rect.Min.X; x < img.Rect.Max.X; x++ {
			letter, known := letters[img.RGBAAt(x, y)]
			if !known {
				letter = '?'
			}
			row = append(row, letter)
		}
		rows = append(rows, string(row))
	}
	return strings.Join(rows, " ")
}

func swatch(width int, colors ...draw.Color) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, width, len(colors)/width))
	for i, c := range colors {
		img.Set(i%width, i/width, c)
	}
	return img
}

func TestSmallPictures(t *testing.T) {
	img := draw.ImageOf(swatch(2, red, green, blue, 0))
	whole := draw.QuadOf(img, geom.Rect{}, box(1, 1, 2, 2))
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	for name, c := range map[string]struct {
		want string
		draw func(*draw.List)
	}{
		"image":            {".... .rg. .b..", func(l *draw.List) { l.Image(img, vec(1, 1)) }},
		"half a pixel off": {"rg.. b... ....", func(l *draw.List) { l.Image(img, vec(0.5, 0.5)) }},
		"flip x":           {".... .gr. ..b.", func(l *draw.List) { l.Quad(whole.FlipX()) }},
		"flip y":           {".... .b.. .rg.", func(l *draw.List) { l.Quad(whole.FlipY()) }},
		"part":             {"gggg .... ....", func(l *draw.List) { l.Quad(draw.QuadOf(img, box(1, 0, 1, 1), box(0, 0, 4, 1))) }},
		"part outside":     {".... .... ....", func(l *draw.List) { l.Quad(draw.QuadOf(img, box(2, 0, 1, 1), box(0, 0, 4, 1))) }},
		"outline":          {"rrrr r..r rrrr", func(l *draw.List) { l.Rect(box(0, 0, 4, 3), draw.Stroke(red, 1)) }},
		"vast":             {"rrrr rrrr rrrr", func(l *draw.List) { l.Rect(box(-1e30, -1e30, 2e30, 2e30), draw.Fill(red)) }},
		"hairline": {".... rrr. ....", func(l *draw.List) {
			l.Transform(geom.Scaling(geom.XY(10, 10)))
			l.Line(vec(0, 0.15), vec(0.3, 0.15), draw.Fill(red))
		}},
		"quarter turn": {"br.. .g.. ....", func(l *draw.List) {
			l.Transform(geom.Translation(vec(2, 0)))
			l.Transform(geom.Rotation(math.Pi / 2))
			l.Image(img, vec(0, 0))
		}},
		"nested clips": {"grr. .bb. .rr.", func(l *draw.List) {
			l.Push()
			l.Clip(box(1, 0, 2, 9))
			l.Clear(red)
			l.Clip(box(0, 1, 9, 1))
			l.Rect(box(0, 0, 9, 9), draw.Fill(blue))
			l.Pop()
			l.Rect(box(0, 0, 1, 1), draw.Fill(green))
		}},
		"target, drawn twice and changed between": {"rr.b rr.b ....", func(l *draw.List) {
			target := draw.NewTarget(2, 2)
			for i, c := range []draw.Color{red, blue} {
				l.Push()
				l.Target(target)
				l.Clear(c)
				l.Image(target, vec(1, 0))
				l.Pop()
				l.Image(target, vec(float32(3*i), 0))
			}
		}},
		"appended": {".... ..r. ..b.", func(l *draw.List) {
			var other draw.List
			other.Clip(box(0, 0, 1, 9))
			other.Image(img, vec(0, 0))
			l.Transform(geom.Translation(vec(2, 1)))
			l.Append(&other)
		}},
		"borrowed, between others": {".... .gg. .br.", func(l *draw.List) {
			l.Rect(box(1, 1, 2, 2), draw.Fill(red))
			l.Borrow([]draw.Quad{whole})
			l.Rect(box(1, 1, 1, 1), draw.Fill(green))
		}},
		"not finite": {".... .... ....", func(l *draw.List) {
			l.Image(img, vec(nan, 0))
			l.Quad(draw.QuadOf(img, box(nan, 0, 1, 1), box(0, 0, 4, 3)))
			l.Quad(draw.QuadOf(img, geom.Rect{}, box(0, 0, inf, 3)))
			l.Circle(vec(0, nan), inf, draw.Fill(red))
			l.Polygon([]geom.Vec2{{X: nan}, {X: 4}, {Y: nan}, {X: nan, Y: 3}}, draw.Fill(red))
		}},
	} {
		var l draw.List
		c.draw(&l)
		if got := sketch(paint(&l, 4, 3)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestRenderIntoPartOfAnImage(t *testing.T) {
	out := image.NewRGBA(image.Rect(0, 0, 4, 3))
	var l draw.List
	l.Clear(red)
	l.Rect(box(0, 0, 1, 1), draw.Fill(blue))
	new(draw.Software).Render(out.SubImage(image.Rect(1, 1, 3, 3)).(*image.RGBA), &l)
	if got := sketch(out); got != ".... .br. .rr." {
		t.Error(got)
	}
}

// The tile is translucent, so an overlap shows as well as a gap, and its
// neighbours in the sheet are of another colour.
func TestTilesHaveNoSeamsAtFractionalZoomOrOffset(t *testing.T) {
	const tile = 0x00ff0080
	sheet := draw.ImageOf(swatch(3, red, red, red, red, tile, red, red, red, red))
	rand := geom.NewRand(1)
	for trial := range 60 {
		var l draw.List
		zoom := rand.Range(0.4, 3)
		l.Transform(geom.Scaling(geom.XY(zoom, zoom)).Then(geom.Rotation(float32(trial % 3))).Then(geom.Translation(rand.In(box(30, 30, 4, 4)))))
		for i := range 20 * 20 {
			q := draw.QuadOf(sheet, box(1, 1, 1, 1), box(float32(i%20-10)*16, float32(i/20-10)*16, 16, 16))
			if q.Filter = draw.Filter(trial % 2); rand.IntN(2) == 0 {
				q = q.FlipX()
			}
			l.Quad(q)
		}
		if got := paint(&l, 70, 70); !bytes.Equal(got.Pix, bytes.Repeat([]byte{0, 128, 0, 128}, 70*70)) {
			t.Fatalf("a seam at zoom %v", zoom)
		}
	}
}

func TestHalfTransparentTintIsStraightAlpha(t *testing.T) {
	var l draw.List
	l.Clear(blue)
	q := draw.QuadOf(draw.ImageOf(swatch(1, red)), geom.Rect{}, box(0, 0, 1, 1))
	q.Tint = draw.White.Fade(0.5)
	l.Quad(q)
	if got, want := paint(&l, 1, 1).RGBAAt(0, 0), (color.RGBA{R: 128, B: 127, A: 255}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
	if draw.Black.Fade(0) == 0 || draw.Black.Lerp(0, 1) == 0 {
		t.Error("a faded black is zero, which would read as no tint")
	}
}

func TestPolygonsCoverTheirInsideOnce(t *testing.T) {
	rand := geom.NewRand(1)
	for trial := range 50 {
		points := make([]geom.Vec2, 3+rand.IntN(12))
		for i := range points {
			angle := 2 * math.Pi * float32(i) / float32(len(points)) * float32(1-trial%2*2)
			points[i] = geom.Heading(angle).Scale(rand.Range(4, 30)).Add(vec(32, 32))
		}
		var l draw.List
		l.Polygon(points, draw.Fill(0xffffff80))
		got := paint(&l, 64, 64)
		for i := range 64 * 64 {
			p, want := vec(float32(i%64)+0.5, float32(i/64)+0.5), uint8(0)
			for j, a := range points {
				if b := points[(j+1)%len(points)]; (a.Y > p.Y) != (b.Y > p.Y) && p.X < a.X+(p.Y-a.Y)/(b.Y-a.Y)*(b.X-a.X) {
					want ^= 128
				}
			}
			if got.Pix[4*i+3] != want {
				t.Fatalf("%v: alpha %d at %v, want %d", points, got.Pix[4*i+3], p, want)
			}
		}
	}
}

func TestCirclesAreRoundAtAnyZoom(t *testing.T) {
	for _, zoom := range []float32{0.1, 1, 50} {
		var l draw.List
		l.Transform(geom.Scaling(geom.XY(zoom, zoom)))
		l.Circle(vec(64/zoom, 64/zoom), 60/zoom, draw.Stroke(0xffffff80, 10/zoom))
		got := paint(&l, 128, 128)
		for i := range 128 * 128 {
			off := geom.Abs(vec(float32(i%128)-63.5, float32(i/128)-63.5).Len() - 55)
			if alpha := got.Pix[4*i+3]; off < 4.85 && alpha != 128 || off > 5.15 && alpha != 0 {
				t.Fatalf("zoom %v: alpha %d, %v from the middle of the ring", zoom, alpha, off)
			}
		}
	}
}

func TestTriangleBlendsItsTints(t *testing.T) {
	var l draw.List
	l.Triangle(draw.Triangle{Corners: [3]draw.Vertex{
		{Pos: vec(0.5, 0.5), Tint: red}, {Pos: vec(5.5, 0.5), Tint: green}, {Pos: vec(0.5, 5.5), Tint: draw.Transparent},
	}})
	if got, want := paint(&l, 4, 4).RGBAAt(1, 2), (color.RGBA{R: 102, G: 51, A: 153}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestImageReportsItsChanges(t *testing.T) {
	img := draw.NewImage(4, 3)
	img.Write(image.Pt(0, 0), swatch(1, green))
	since := img.Revision()
	img.Write(image.Pt(1, 1), swatch(1, red))
	img.Write(image.Pt(3, 1), swatch(2, blue, blue))
	if got := sketch(img.Pixels()); got != "g... .r.b ...." || img.ChangedSince(since) != image.Rect(1, 1, 4, 2) {
		t.Errorf("%q, changed in %v", got, img.ChangedSince(since))
	}
	for range 100 {
		img.Write(image.Pt(0, 0), swatch(1, green))
	}
	if !image.Rect(0, 0, 4, 2).In(img.ChangedSince(since)) {
		t.Errorf("old changes are forgotten: %v", img.ChangedSince(since))
	}
	var l draw.List
	l.Quad(draw.QuadOf(img, geom.Rect{}, box(0, 0, 2, 1)))
	if img.Replace(swatch(2, blue, red)); sketch(paint(&l, 2, 1)) != "br" {
		t.Error("a replaced image is not drawn")
	}
	if img.Release(); sketch(paint(&l, 2, 1)) != ".." {
		t.Error("a released image is drawn")
	}
}

func TestVisibleUndoesTheTransform(t *testing.T) {
	var l draw.List
	l.Clip(box(0, 0, 100, 50))
	l.Transform(geom.Translation(vec(-10, -20)).Then(geom.Scaling(geom.XY(2, 2))))
	if l.Visible() != box(10, 20, 50, 25) || l.Pixel() != 0.5 {
		t.Error(l.Visible(), l.Pixel())
	}
}

func TestMisusePanicsWithTheMend(t *testing.T) {
	for want, misuse := range map[string]func(){
		"matching Push":     new(draw.List).Pop,
		"made by NewTarget": func() { new(draw.List).Target(draw.NewImage(1, 1)) },
		"from 1 to 4094":    func() { draw.NewTarget(5000, 1) },
		"with List.Target":  func() { draw.NewTarget(1, 1).Replace(swatch(1, red)) },
	} {
		func() {
			defer func() {
				if got, _ := recover().(string); !strings.Contains(got, want) {
					t.Errorf("panic %q does not say %q", got, want)
				}
			}()
			misuse()
		}()
	}
}
