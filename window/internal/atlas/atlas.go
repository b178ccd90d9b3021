// Package atlas finds room for rectangles in a texture, and takes it back.
package atlas

import (
	"image"
	"slices"
)

// Packer hands out parts of a square. The square is cut into shelves from the
// top, so the height in use stays low. A shelf holds rectangles of about its own
// height; once empty, it merges with its empty neighbours and can be cut anew.
type Packer struct {
	side    int
	shelves []shelf // top to bottom, covering the square
}

type shelf struct {
	top, height int
	used        []span // left to right
}

type span struct{ from, to int }

// NewPacker returns a packer of an empty square.
func NewPacker(side int) *Packer { return &Packer{side, []shelf{{height: side}}} }

// Add reserves room of a positive size, and reports whether there was any.
func (p *Packer) Add(size image.Point) (at image.Point, ok bool) {
	if size.X > p.side {
		return at, false
	}
	// First try a shelf in use that wastes little height.
	at, ok = p.addToShelf(size, size.Y*3/2+4)
	if ok {
		return at, true
	}
	// Then cut a new shelf from an empty one, at a multiple of 4 so that others can share it.
	for i, s := range p.shelves {
		if len(s.used) > 0 || s.height < size.Y {
			continue
		}
		height := min((size.Y+3)&^3, s.height)
		p.shelves[i] = shelf{s.top, height, []span{{0, size.X}}}
		if height < s.height {
			p.shelves = slices.Insert(p.shelves, i+1, shelf{top: s.top + height, height: s.height - height})
		}
		return image.Pt(0, s.top), true
	}
	// At last, take any gap.
	return p.addToShelf(size, p.side)
}

// addToShelf takes the first gap in a shelf that is in use, and no taller than limit.
func (p *Packer) addToShelf(size image.Point, limit int) (at image.Point, ok bool) {
	for i := range p.shelves {
		s := &p.shelves[i]
		if len(s.used) == 0 || s.height < size.Y || s.height > limit {
			continue
		}
		x, next := 0, 0
		for ; next < len(s.used) && s.used[next].from-x < size.X; next++ {
			x = s.used[next].to
		}
		if x+size.X <= p.side {
			s.used = slices.Insert(s.used, next, span{x, x + size.X})
			return image.Pt(x, s.top), true
		}
	}
	return at, false
}

// Remove frees the room that Add gave at a place.
func (p *Packer) Remove(at image.Point) {
	i := slices.IndexFunc(p.shelves, func(s shelf) bool { return s.top == at.Y })
	p.shelves[i].used = slices.DeleteFunc(p.shelves[i].used, func(s span) bool { return s.from == at.X })
	// If the shelf is now empty, merge it with empty ones below and above.
	for _, upper := range [...]int{i, i - 1} {
		if upper >= 0 && upper+1 < len(p.shelves) && len(p.shelves[upper].used)+len(p.shelves[upper+1].used) == 0 {
			p.shelves[upper].height += p.shelves[upper+1].height
			p.shelves = slices.Delete(p.shelves, upper+1, upper+2)
		}
	}
}
