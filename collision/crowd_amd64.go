package collision

import (
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/spatial"
)

// squadLanes is a squad with one member in each lane.
type squadLanes struct {
	x, y, radius, mass, stepX, stepY [squadSize]float32
	index                            [squadSize]uint32
	pushX, pushY, weight, blocked    [squadSize]float32
}

// pressAVX2 does what pack.press would for each member, with all the others in the
// runs. It leaves to that the rare case of two on one spot, and then reports false.
func (s *squad) pressAVX2(other *pack, runs []spatial.Run) (done bool) {
	var l squadLanes
	for i := range squadSize {
		j := min(i, len(s.members)-1) // spare lanes repeat the last
		at, m, felt := s.centers[j], &s.members[j], &s.felt[j]
		l.x[i], l.y[i], l.radius[i], l.mass[i], l.stepX[i], l.stepY[i], l.index[i] = at.X, at.Y, m.radius, m.mass, m.step.X, m.step.Y, m.index
		l.pushX[i], l.pushY[i], l.weight[i], l.blocked[i] = felt.push.X, felt.push.Y, felt.weight, felt.blocked
	}
	if ties := crowdAVX2(&l, &other.grid.Points()[0], &other.sorted[0], runs); ties != 0 {
		return false
	}
	for i := range s.members {
		s.felt[i] = pressure{geom.Vec2{X: l.pushX[i], Y: l.pushY[i]}, l.weight[i], l.blocked[i]}
	}
	return true
}

// crowdAVX2 adds what each lane feels from the members in the runs, and returns a
// bit for each lane that shares its spot with one. There must be a run, none may be
// empty, and each must lie within both arrays, as those of the pack's grid do.
//
//go:noescape
func crowdAVX2(l *squadLanes, centers *geom.Vec2, members *member, runs []spatial.Run) (ties uint32)
