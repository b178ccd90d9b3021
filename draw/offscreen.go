package draw

import (
	"image"
	"slices"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/texel"
)

// scratch is a target that a list lends out, and keeps from frame to frame.
type scratch struct {
	image   *Image
	lent    bool
	masking *Material // what reads it as a mask, once that has been needed
	idle    int       // Resets since it was last lent
}

// Scratch lends a target of at least the given size, whose pixels are stale. It is the
// caller's until [List.Recycle] or [List.Reset]. It panics as [NewTarget] does.
func (l *List) Scratch(width, height int) *Image {
	// Take the smallest that is free and large enough.
	var best *scratch
	for i := range l.scratch {
		s := &l.scratch[i]
		size := s.image.pixels.Rect.Max
		fits := !s.lent && size.X >= width && size.Y >= height
		if fits && (best == nil || s.image.pixels.Rect.In(best.image.pixels.Rect)) {
			best = s
		}
	}
	if best == nil {
		// Round up, so that a size that creeps needs few targets.
		const step = 256
		round := func(side int) int { return max(side, min((side+step-1)/step*step, MaxTargetSide)) }
		l.scratch = append(l.scratch, scratch{image: NewTarget(round(width), round(height))})
		best = &l.scratch[len(l.scratch)-1]
	}
	best.lent = true
	best.idle = 0
	return best.image
}

// ExactScratch is [List.Scratch] for a target of just that size.
func (l *List) ExactScratch(width, height int) *Image {
	i := slices.IndexFunc(l.scratch, func(s scratch) bool { return !s.lent && s.image.pixels.Rect.Max == image.Pt(width, height) })
	if i < 0 {
		i = len(l.scratch)
		l.scratch = append(l.scratch, scratch{image: NewTarget(width, height)})
	}
	l.scratch[i].lent = true
	l.scratch[i].idle = maxIdle - 3 // or resizing a window would pile them up
	return l.scratch[i].image
}

// maxIdle is for how many frames a scratch target is kept unused.
const maxIdle = 30

// Recycle hands back a target from [List.Scratch], once all that shows it has been drawn.
func (l *List) Recycle(img *Image) {
	if s := l.scratchOf(img); s != nil {
		s.lent = false
	}
}

func (l *List) scratchOf(img *Image) *scratch {
	for i := range l.scratch {
		if l.scratch[i].image == img {
			return &l.scratch[i]
		}
	}
	return nil
}

// resetScratch takes all targets back, and frees those that have not been wanted of late.
func (l *List) resetScratch() {
	for i := range l.scratch {
		s := &l.scratch[i]
		s.lent = false
		s.idle++
		if s.idle > maxIdle {
			s.image.Release()
		}
	}
	l.scratch = slices.DeleteFunc(l.scratch, func(s scratch) bool { return s.idle > maxIdle })
}

// Offscreen sends what follows to a clear scratch target, in the coordinates and under the
// clip in force, with detail texels for each pixel. Call [List.Push] first, and [List.Pop] to
// come back. The quad then shows the result in its place, as often and with whatever tint,
// blend and material you like. Hand its image to [List.Recycle] afterwards.
func (l *List) Offscreen(detail float32) Quad {
	s := l.change()
	area := s.clip.Intersect(image.Rect(0, 0, maxCoordinate, maxCoordinate))
	if area.Max.X == maxCoordinate { // the list has no clip
		area.Max = image.Pt(MaxTargetSide, MaxTargetSide)
	}
	shown := rectOf(area)

	// The target's corner is that of the one in force, so at full detail a pixel keeps its place.
	detail = min(detail, MaxTargetSide/max(shown.Max.X, shown.Max.Y))
	src := geom.Rect{Min: shown.Min.Scale(detail), Max: shown.Max.Scale(detail)}
	texels := texel.Within(src, image.Pt(MaxTargetSide, MaxTargetSide))
	target := l.Scratch(max(texels.Max.X, 1), max(texels.Max.Y, 1))
	q := QuadOf(target, src, shown).Transformed(s.transform.Inverse())
	if detail != 1 {
		q.Filter = Smooth
	}

	s.target = target
	s.transform = s.transform.Then(geom.Scaling(geom.XY(detail, detail)))
	s.clip = texels
	l.Clear(Transparent)
	return q
}
