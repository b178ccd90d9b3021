package backstage

import "github.com/shoal/shoal/geom"

// Lens is the resource by which package render tells package input what is under
// the pointer.
type Lens struct {
	// ToWorld takes a point of the logical screen to the world. While it is nil, the
	// two are the same.
	ToWorld func(screen geom.Vec2) geom.Vec2
}
