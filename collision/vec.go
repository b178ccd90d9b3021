package collision

import (
	"math"

	"github.com/shoal/shoal/geom"
)

// vec is a geom.Vec2 in double precision. Shapes are tested and moved in it, so that
// the only rounding that matters is the one of the position that is stored. Each
// product is converted, which keeps the compiler from fusing it with a sum.
type vec struct{ x, y float64 }

func toVec(v geom.Vec2) vec { return vec{float64(v.X), float64(v.Y)} }

func (v vec) toVec2() geom.Vec2   { return geom.Vec2{X: float32(v.x), Y: float32(v.y)} }
func (v vec) add(u vec) vec       { return vec{v.x + u.x, v.y + u.y} }
func (v vec) sub(u vec) vec       { return vec{v.x - u.x, v.y - u.y} }
func (v vec) neg() vec            { return vec{}.sub(v) }
func (v vec) scale(s float64) vec { return vec{float64(v.x * s), float64(v.y * s)} }
func (v vec) dot(u vec) float64   { return float64(v.x*u.x) + float64(v.y*u.y) }
func (v vec) cross(u vec) float64 { return float64(v.x*u.y) - float64(v.y*u.x) }
func (v vec) len() float64        { return math.Sqrt(v.dot(v)) }
func (v vec) abs() vec            { return vec{math.Abs(v.x), math.Abs(v.y)} }
func (v vec) finite() bool        { return math.Abs(v.x)+math.Abs(v.y) <= math.MaxFloat32 }

// reject returns v without its part along the unit vector n.
func (v vec) reject(n vec) vec { return v.sub(n.scale(v.dot(n))) }
