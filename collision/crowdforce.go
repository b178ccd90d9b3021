package collision

import (
	"math"

	"github.com/shoal/shoal/geom"
)

const (
	// stiffness is the share of an overlap that a tick undoes. More would overshoot
	// where a member is pushed from all sides.
	stiffness = 0.5
	// fullWeight is the weight of six neighbours of equal mass, a close-packed ring.
	// Beyond it, pushes are averaged rather than added.
	fullWeight = 3
	// blockingOverlap is the overlap, as a share of the two radii, at which a member
	// stops walking into one of its own mass.
	blockingOverlap = 0.15
	// coincident is the distance below which two centres give no direction.
	coincident = 1e-9
)

// pressure is the sum of what a member's neighbours do to it.
type pressure struct {
	push    geom.Vec2 // what would undo its shares of the overlaps
	weight  float32   // the sum of those shares
	blocked float32   // the pushes against its step, as shares of the radii, times the step's length
}

// separation returns what the pressure adds to a member's step.
func (sum *pressure) separation(step geom.Vec2) geom.Vec2 {
	separation := sum.push.Scale(stiffness * fullWeight / max(sum.weight, fullWeight))
	if sum.blocked > 0 {
		// The 2 is because a member's share is a half against its own mass.
		heldBack := min(sum.blocked*(2/blockingOverlap)/step.Len(), 1)
		separation = separation.Sub(step.Scale(heldBack))
	}
	return separation
}

// addPressure adds the pressure on m, whose centre is at, from some places in b.sorted.
// crowdAVX2 is its twin, and must give the same bits: change both together.
func (b *sizeBucket) addPressure(sum *pressure, neighbors []int32, at geom.Vec2, m *member) {
	centers := b.grid.Points()
	total := *sum // a copy stays in registers
	for _, i := range neighbors {
		other := &b.sorted[i]
		d := at.Sub(centers[i])
		radii := m.radius + other.radius
		dist := d.Len()
		if dist >= radii {
			continue
		}
		length := dist
		if dist < coincident {
			if other == m {
				continue
			}
			d = tieDirection(m.index, other.index)
			length = 1
		}

		// The lighter of the two takes the larger share of the overlap.
		share := other.mass / (m.mass + other.mass)
		push := d.Scale((radii - dist) * share / length)
		total.push = total.push.Add(push)
		total.weight += share

		// Only a push against the step blocks. The sign bit masks the others to zero.
		against := math.Float32bits(push.Dot(m.step) / radii)
		total.blocked -= math.Float32frombits(against & -(against >> 31))
	}
	*sum = total
}

// tieDirection returns a direction, about 1 long, for the entity of index a to leave b
// if their centres coincide. For b it gives the opposite.
func tieDirection(a, b uint32) geom.Vec2 {
	hash := (a+b)*0x9e3779b1 ^ (a^b)*0x85ebca6b // the same either way round
	sign := int32(a-b)>>31 | 1
	// Two signed 16-bit fields of the hash, made odd so that neither is zero.
	x := int32(hash)>>16 | 1
	y := int32(int16(hash>>5)) | 1
	return geom.Vec2{X: float32(x * sign), Y: float32(y * sign)}.Scale(0x1p-15)
}
