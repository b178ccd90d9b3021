package atlas

import (
	"image"
	"slices"
	"testing"

	"github.com/shoal/shoal/geom"
)

func TestRoomIsNeverSharedAndAllComesBack(t *testing.T) {
	const side = 256
	rand, p := geom.NewRand(1), NewPacker(side)
	var held []image.Rectangle
	fullest := 0
	for range 20000 {
		size := image.Pt(1+rand.IntN(40), 1+rand.IntN(40))
		at, ok := p.Add(size)
		if !ok {
			area := 0
			for _, r := range held {
				area += r.Dx() * r.Dy()
			}
			fullest = max(fullest, area)
			i := rand.IntN(len(held))
			p.Remove(held[i].Min)
			held = slices.Delete(held, i, i+1)
			continue
		}
		r := image.Rectangle{Min: at, Max: at.Add(size)}
		if !r.In(image.Rect(0, 0, side, side)) || slices.ContainsFunc(held, r.Overlaps) {
			t.Fatalf("%v is outside the square, or taken", r)
		}
		held = append(held, r)
	}
	if fullest < side*side/2 {
		t.Errorf("at most %d of %d pixels were used", fullest, side*side)
	}
	for _, r := range held {
		p.Remove(r.Min)
	}
	if _, ok := p.Add(image.Pt(side, side)); !ok {
		t.Error("the emptied square does not hold its own size")
	}
}
