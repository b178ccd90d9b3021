package behavior

import (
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
}

type neighbor struct {
	grid    ecs.Entity // that it walks on
	goal    geom.Vec2
	stride  geom.Vec2 // zero if it stands
	size    float32
	jam     float32 // for nav.Index.AddJam
	group   uint8
	settled bool
	blocked bool
}

const (
	// A walker makes ground dearer by the square that it fills: times jamMoving while it
	// moves freely, and jamHeld more when it is held up or stands.
	jamMoving = 1
	jamHeld   = 3
	// maxLook is the most neighbours that one look takes in.
	maxLook = 48
	// maxVeer is the tangent of the widest turn.
	maxVeer = 1.5
	// farOut keeps sums of places finite. Those beyond it have no neighbours.
	farOut = 1e9
)

func (n *neighbors) clear() {
	n.centers = n.centers[:0]
	n.members = n.members[:0]
	n.sizes = 0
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
	n.sizes += size
	n.centers = append(n.centers, at)
	n.members = append(n.members, neighbor{
		grid: grid, goal: w.Goal, stride: w.pace.stride, size: size, group: group,
		jam:     4 * size * size * (jamMoving + float32(jamHeld*held)),
		settled: w.pace.settled && !w.Going, blocked: w.Blocked,
	})
}

func (n *neighbors) meanSize() float32 { return n.sizes / float32(len(n.centers)) }

func (n *neighbors) build() {
	if len(n.centers) > 0 {
		n.grid.Build(n.centers, n.bounds, max(4*n.meanSize(), 1/farOut))
	}
}

// look has a walker look at those ahead of it. It stops if it is held up by one that has
// reached its goal. Else it chooses how to veer, to pass those that stand or come towards it.
func (n *neighbors) look(k *walk, group uint8) {
	ahead := k.pace.stride.Unit()
	if len(n.centers) == 0 || ahead == (geom.Vec2{}) {
		return
	}
	// Look along the way that it would go without its veer.
	right := geom.XY(-ahead.Y, ahead.X)
	ahead = ahead.Sub(right.Scale(k.pace.veer)).Unit()
	right = geom.XY(-ahead.Y, ahead.X)

	reach := k.size + n.meanSize()
	middle := k.at.Add(ahead.Scale(reach))
	var buffer [8]spatial.Run
	order, points := n.grid.Order(), n.grid.Points()
	var veer float32
	seen := 0
	for _, run := range n.grid.AppendRuns(buffer[:0], geom.Rect{Min: middle, Max: middle}.Grow(float32(1.25*reach))) {
		for i := run.Start; i < run.End && seen < maxLook; i++ {
			offset := points[i].Sub(k.at)
			if offset.Dot(ahead) <= 0 {
				continue
			}
			seen++
			other := &n.members[order[i]]
			if other.group != group {
				continue
			}
			touch := k.size + other.size
			sameGoal := other.goal.Sub(k.Goal).Dot(other.goal.Sub(k.Goal)) < touch*touch/4
			if sameGoal && other.settled && k.pace.held > heldUp && offset.Len() < 1.1*touch {
				k.stop(other.blocked)
				return
			}

			// It passes on the side that is nearer to being clear, and if in doubt on the right.
			side := offset.Dot(right) / touch
			stands := other.stride == geom.Vec2{}
			if geom.Abs(side) < 1 && (stands || !sameGoal && other.stride.Dot(ahead) < 0) {
				if side > 0.3 {
					veer -= 1 - side
				} else {
					veer += 1 - max(-side, 0)
				}
			}
		}
	}
	k.pace.veer = geom.Clamp(veer, -maxVeer, maxVeer)
}
