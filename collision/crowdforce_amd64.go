package collision

import (
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/spatial"
)

// batchLanes is a batch with one member in each lane.
type batchLanes struct {
	x, y, radius, mass, stepX, stepY [batchSize]float32
	index                            [batchSize]uint32
	pushX, pushY, weight, blocked    [batchSize]float32
}

// addPressureAVX2 does what sizeBucket.addPressure would for each member, with all the
// others in the runs. In the rare case that two centres coincide, it changes nothing
// and reports false.
func (bt *batch) addPressureAVX2(other *sizeBucket, runs []spatial.Run) (done bool) {
	var l batchLanes
	for i := range batchSize {
		j := min(i, len(bt.members)-1) // spare lanes repeat the last
		at := bt.centers[j]
		m := &bt.members[j]
		sum := &bt.pressure[j]
		l.x[i], l.y[i] = at.X, at.Y
		l.radius[i] = m.radius
		l.mass[i] = m.mass
		l.stepX[i], l.stepY[i] = m.step.X, m.step.Y
		l.index[i] = m.index
		l.pushX[i], l.pushY[i] = sum.push.X, sum.push.Y
		l.weight[i] = sum.weight
		l.blocked[i] = sum.blocked
	}
	ties := crowdAVX2(&l, &other.grid.Points()[0], &other.sorted[0], runs)
	if ties != 0 {
		return false
	}
	for i := range bt.members {
		bt.pressure[i] = pressure{geom.Vec2{X: l.pushX[i], Y: l.pushY[i]}, l.weight[i], l.blocked[i]}
	}
	return true
}

// crowdAVX2 adds the pressure on each lane from the members in the runs, and returns a
// bit for each lane whose centre coincides with another's. It checks no bounds: there
// must be a run, none may be empty, and each must lie within both arrays, as those of
// the bucket's grid do.
//
//go:noescape
func crowdAVX2(l *batchLanes, centers *geom.Vec2, members *member, runs []spatial.Run) (ties uint32)
