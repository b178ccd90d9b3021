package backstage

import "github.com/shoal/shoal/geom"

// Lens is the resource by which package render tells package input what is under
// the pointer.
type Lens struct {
	// ToWorld takes a point of the logical screen to the world. While it is nil, the
	// two are the same.
	ToWorld func(screen geom.Vec2) geom.Vec2
}

// Stacking is the resource by which package scene tells package render how many
// scenes are stacked up.
type Stacking struct {
	// SetDepth holds still the particles that were born at a lower depth, as under a
	// pause menu, and removes those of a higher one. The caller declares a write of
	// render.Particles.
	SetDepth func(depth int)
}
