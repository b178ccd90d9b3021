package behavior

import (
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/spatial"
)

// neighbors is the walkers that are in crowds, as they were at the start of the tick.
// collision.Crowd keeps them apart; this lets them get past each other, and settle.
type neighbors struct {
	centers []geom.Vec2
	members []neighbor
	grid    spatial.Grid
	bounds  geom.Rect
	sizes   float32 // their sum
	mixed   bool    // some stand, or have different goals; if not, none is in the way of another
}

type neighbor struct {
	grid    ecs.Entity // that it walks on
	goal    geom.Vec2
	stride  geom.Vec2 // zero if it stands
	size    float32
	jam     float32 // for nav.Index.AddJam
	group   uint8
	going   bool
	settled bool
	blocked bool
}

const (
	// A walker makes ground dearer by the square that it fills: times jamMoving while it
	// moves freely, and jamHeld more when it is held up or stands.
	jamMoving = 1
	jamHeld   = 3
	// maxLook is the most neighbours that one look takes in.
	maxLook = 96
	// maxVeer is the tangent of the widest turn.
	maxVeer = 2
	// A look adds up to squeezeStep to a walker's collision.Crowd.Squeeze, until maxSqueeze.
	squeezeStep = 0.125
	maxSqueeze  = 0.875
	// givesUp is the value of pace.held at which a walker settles behind another. Until then
	// it presses on, which moves the first to arrive beyond the goal.
	givesUp = 0.8
	// farOut keeps sums of places finite. Those beyond it have no neighbours.
	farOut = 1e9
)

func (n *neighbors) clear() {
	n.centers = n.centers[:0]
	n.members = n.members[:0]
	n.sizes = 0
	n.mixed = false
}

func (n *neighbors) add(w *Walker, at geom.Vec2, size float32, group uint8, grid ecs.Entity) {
	if !(at.Dot(at) < farOut*farOut && size < farOut) {
		return
	}
	held := w.pace.held
	if !w.Going {
		held = 1
	}
	if point := (geom.Rect{Min: at, Max: at}); len(n.centers) == 0 {
		n.bounds = point
	} else if !n.bounds.Contains(at) {
		n.bounds = n.bounds.Union(point)
	}
	n.mixed = n.mixed || !w.Going || len(n.members) > 0 && w.Goal != n.members[0].goal
	n.sizes += size
	n.centers = append(n.centers, at)
	n.members = append(n.members, neighbor{
		grid: grid, goal: w.Goal, stride: w.pace.stride, size: size, group: group,
		jam:   4 * size * size * (jamMoving + float32(jamHeld*held)),
		going: w.Going, settled: w.pace.settled && !w.Going, blocked: w.Blocked,
	})
}

func (n *neighbors) meanSize() float32 { return n.sizes / float32(len(n.centers)) }

func (n *neighbors) build() {
	if n.mixed {
		n.grid.Build(n.centers, n.bounds, max(4*n.meanSize(), 1/farOut))
	}
}

// outlook is what a walker sees ahead of it.
type outlook struct {
	veer     float32   // that would take it past those who stand or come towards it
	oncoming bool      // one of them comes towards it
	settled  *neighbor // one that it touches, who has reached its goal
}

// look has a walker react to those ahead of it.
func (n *neighbors) look(k *walk, crowd *collision.Crowd) {
	var seen outlook
	if n.mixed && k.Going && k.pace.stride != (geom.Vec2{}) {
		seen = n.outlookOf(k, crowd.Group)
	}
	k.pace.veer = geom.Clamp(seen.veer, -maxVeer, maxVeer)

	// Where there is no room to pass, it makes itself ever thinner. So nothing locks for good.
	switch {
	case seen.oncoming && k.pace.held > heldUp:
		crowd.Squeeze = min(crowd.Squeeze+squeezeStep, maxSqueeze)
	case crowd.Squeeze > 0 && (!seen.oncoming || k.pace.held < heldUp/2):
		crowd.Squeeze = max(crowd.Squeeze-squeezeStep/2, 0)
	}
	if seen.settled != nil && k.pace.held > givesUp {
		k.stop(seen.settled.blocked)
	}
}

func (n *neighbors) outlookOf(k *walk, group uint8) (seen outlook) {
	// Look along the way that it would go without its veer.
	ahead := k.pace.stride.Sub(rightOf(k.pace.stride).Scale(k.pace.veer)).Unit()
	right := rightOf(ahead)
	reach := k.size + n.meanSize()
	middle := k.at.Add(ahead.Scale(reach))
	beforeGoal := k.at.Dist(k.Goal) - k.size // it does not dodge what it is after

	var buffer [8]spatial.Run
	order, points := n.grid.Order(), n.grid.Points()
	left := maxLook
	for _, run := range n.grid.AppendRuns(buffer[:0], geom.Rect{Min: middle, Max: middle}.Grow(reach)) {
		for i := run.Start; i < run.End && left > 0; i++ {
			left--
			offset := points[i].Sub(k.at)
			along := offset.Dot(ahead)
			if along <= 0 || geom.Abs(offset.Dot(right)) > 1.25*reach {
				continue
			}
			other := &n.members[order[i]]
			if other.group != group {
				continue
			}
			touch := k.size + other.size
			apart := other.goal.Sub(k.Goal)
			sameGoal := apart.Dot(apart) < touch*touch/4
			if sameGoal && other.settled && offset.Len() < 1.1*touch {
				seen.settled = other
			}
			side := offset.Dot(right) / touch
			oncoming := !sameGoal && other.stride.Dot(ahead) < 0
			if geom.Abs(side) >= 1 || along > beforeGoal || !oncoming && other.going {
				continue
			}

			// It passes on the side that is nearer to being clear, and if in doubt on the right.
			seen.oncoming = seen.oncoming || oncoming
			if side > 0.6 || side > 0 && !oncoming {
				seen.veer -= 1 - side
			} else {
				seen.veer += 1 - max(-side, 0)
			}
		}
	}
	return seen
}

// rightOf turns a vector by a right angle, clockwise on the screen.
func rightOf(v geom.Vec2) geom.Vec2 { return geom.XY(-v.Y, v.X) }
