package draw_test

import (
	"image"
	"testing"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
)

func painted(width, height int, l *draw.List) *image.RGBA {
	out := image.NewRGBA(image.Rect(0, 0, width, height))
	new(draw.Software).Render(out, l)
	return out
}

func TestSlices(t *testing.T) {
	frame := draw.ImageOf(swatch(4, red, green, blue, red, green, 0, blue, green, red, green, blue, red))
	borders := draw.Slices{Left: 1, Top: 1, Right: 1, Bottom: 1}
	tiled := borders
	tiled.Tile = true
	for name, c := range map[string]struct {
		slices draw.Slices
		area   geom.Rect
		want   string
	}{
		"stretched": {borders, box(0, 0, 6, 4), "rggbbr g..bbg g..bbg rggbbr"},
		"repeated":  {tiled, box(0, 0, 5, 4), "rgbgr. g.b.g. g.b.g. rgbgr."},
		"too small": {draw.Slices{Left: 1, Top: 1, Right: 1, Bottom: 1, Scale: 9}, box(0, 0, 2, 2), "rr.... rr.... ...... ......"},
		"scrolled":  {draw.Slices{Tile: true, Scroll: geom.XY(1, -1)}, box(0, 0, 6, 4), "gg.bgg rrgbrr rrgbrr gg.bgg"},
		"vast":      {draw.Slices{Tile: true}, box(-4e5, -3e5, 1e6, 1e6), "rgbrrg g.bgg. rgbrrg rgbrrg"},
	} {
		var l draw.List
		l.Clip(box(0, 0, 6, 4))
		l.NineSlice(draw.QuadOf(frame, geom.Rect{}, c.area), c.slices)
		if got := sketch(painted(6, 4, &l)); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
