package draw_test

import (
	"bytes"
	"hash/crc32"
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/jobs"
)

func vec(x, y float32) geom.Vec2       { return geom.Vec2{X: x, Y: y} }
func box(x, y, w, h float32) geom.Rect { return geom.RectAt(vec(x, y), vec(w, h)) }

func paint(l *draw.List, width, height int) *image.RGBA {
	out := image.NewRGBA(image.Rect(0, 0, width, height))
	new(draw.Software).Render(out, l)
	return out
}

func noise(rand *geom.Rand, width, height int) *draw.Image {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range img.Pix {
		img.Pix[i] = uint8(rand.Uint64())
	}
	return draw.ImageOf(img)
}

func randomQuad(rand *geom.Rand, img *draw.Image) draw.Quad {
	reach := box(-60, -60, 120, 120)
	return draw.Quad{
		Image: img, Src: box(float32(rand.IntN(4)), float32(rand.IntN(4)), float32(1+rand.IntN(4)), float32(1+rand.IntN(4))),
		Pos: rand.In(box(-10, -10, 120, 160)), Right: rand.In(reach), Down: rand.In(reach),
		Tint: draw.Color(rand.Uint64()) | 1, Blend: draw.Blend(rand.IntN(3)), Filter: draw.Filter(rand.IntN(2)),
	}
}

// model returns the colour that q gives a pixel of the given colour, straight
// from the definitions. It is unsure near the edge of the quad or of a texel.
func model(q draw.Quad, x, y int, under color.RGBA) (out [4]float64, sure bool) {
	dst := [4]float64{float64(under.R), float64(under.G), float64(under.B), float64(under.A)}
	p, area := vec(float32(x)+0.5, float32(y)+0.5).Sub(q.Pos), q.Right.Cross(q.Down)
	s, t := float64(p.Cross(q.Down)/area), float64(q.Right.Cross(p)/area)
	u, v := float64(q.Src.Min.X)+s*float64(q.Src.Size().X), float64(q.Src.Min.Y)+t*float64(q.Src.Size().Y)
	sure = math.Abs(u-math.Round(u)) > 0.01 && math.Abs(v-math.Round(v)) > 0.01
	if s < 0 || s > 1 || t < 0 || t > 1 {
		return dst, sure
	}
	read := func(u, v float64, channel int) float64 {
		x := geom.Clamp(math.Floor(u), float64(q.Src.Min.X), float64(q.Src.Max.X-1))
		y := geom.Clamp(math.Floor(v), float64(q.Src.Min.Y), float64(q.Src.Max.Y-1))
		return float64(q.Image.Pixels().Pix[q.Image.Pixels().PixOffset(int(x), int(y))+channel])
	}
	r, g, b, a := q.Tint.RGBA()
	var src [4]float64
	for i, tint := range []uint32{r, g, b, a} {
		src[i] = read(u, v, i)
		if q.Filter == draw.Smooth {
			across, down := u+0.5-math.Floor(u+0.5), v+0.5-math.Floor(v+0.5)
			src[i] = geom.Lerp(geom.Lerp(read(u-0.5, v-0.5, i), read(u+0.5, v-0.5, i), across),
				geom.Lerp(read(u-0.5, v+0.5, i), read(u+0.5, v+0.5, i), across), down)
		}
		src[i] *= float64(tint) / 0xffff
	}
	for i := range out {
		switch kept := dst[i] * (1 - src[3]/255); {
		case q.Blend == draw.Alpha:
			out[i] = src[i] + kept
		case i == 3:
			out[i] = dst[i]
		case q.Blend == draw.Add:
			out[i] = min(src[i]+dst[i], 255)
		default:
			out[i] = src[i]*dst[i]/255 + kept
		}
	}
	return out, sure
}

func TestQuadsMatchAPlainModel(t *testing.T) {
	rand := geom.NewRand(1)
	img := noise(&rand, 8, 8)
	for range 100 {
		q, under := randomQuad(&rand, img), draw.Color(rand.Uint64())
		if rand.IntN(3) == 0 {
			q.Tint = draw.White
		}
		var l draw.List
		l.Clear(under)
		before := paint(&l, 1, 1).RGBAAt(0, 0)
		l.Quad(q)
		got := paint(&l, 100, 140)
		for i := 0; i < len(got.Pix); i += 4 {
			x, y := i/4%100, i/400
			want, sure := model(q, x, y, before)
			for c := range want {
				if sure && math.Abs(want[c]-float64(got.Pix[i+c])) > 3 {
					t.Fatalf("%+v: pixel (%d, %d) is %v, want %.1f", q, x, y, got.Pix[i:i+4], want)
				}
			}
		}
	}
}

func TestThePictureIsTheSameEverywhereAndAllocatesNothing(t *testing.T) {
	rand := geom.NewRand(2)
	img := noise(&rand, 8, 8)
	var l draw.List
	fill := func() {
		rand := geom.NewRand(3)
		l.Reset()
		l.Clear(draw.Black)
		quads := l.Quads(5000)
		for i := range quads {
			quads[i] = randomQuad(&rand, img).Transformed(geom.Scaling(geom.XY(0.2, 0.2)).Then(geom.Translation(rand.In(box(0, 0, 100, 300)))))
		}
		l.Circle(vec(50, 64), 30, draw.Stroke(0xff000080, 4))
		l.Polygon([]geom.Vec2{{X: 1}, {X: 90, Y: 9}, {X: 20, Y: 20}, {Y: 200}}, draw.Fill(0x00ff0080))
	}
	fill()
	want := paint(&l, 100, 300)
	pool := jobs.NewPool(8)
	defer pool.Close()
	got, s := image.NewRGBA(want.Rect), draw.Software{Jobs: pool}
	s.Render(got, &l)
	if !bytes.Equal(got.Pix, want.Pix) {
		t.Error("8 workers painted another picture than 1")
	}
	// The picture is right by the other tests; this holds every CPU to the same bits.
	if sum := crc32.ChecksumIEEE(got.Pix); sum != 0x49da9b83 {
		t.Errorf("the picture's checksum is %#x", sum)
	}
	s.Jobs = nil
	if allocs := testing.AllocsPerRun(5, func() { fill(); s.Render(got, &l) }); allocs != 0 {
		t.Errorf("a frame allocates %v times", allocs)
	}
}
