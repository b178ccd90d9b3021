package gameplay_test

import (
	"testing"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/gameplay"
	"github.com/shoal/shoal/geom"
)

func TestEachOfManyWeaponsSeeksItsNearestAsBruteForceDoes(t *testing.T) {
	const count, reach = 400, 30
	r := newRig(t)
	fired := heard[gameplay.Fired](r)
	random := geom.NewRand(1)
	var members []ecs.Entity
	var points []geom.Vec2
	for i := range count {
		// A lattice makes ties, and each has a row of its own.
		p := vec(float32(10*random.IntN(10)), float32(10*i))
		weapon := gameplay.Weapon{Trigger: true, Seeks: "red", Range: reach}
		members = append(members, r.spawn(at(p.X, p.Y), gameplay.Team{Name: "red"}, weapon))
		points = append(points, p)
	}
	r.run(1)
	aims := map[ecs.Entity]geom.Vec2{}
	for _, shot := range fired() {
		aims[shot.Entity] = shot.Direction
	}
	if len(aims) < count/4 || len(aims) == count {
		t.Fatalf("%d of %d have fired", len(aims), count)
	}
	for i, e := range members {
		var want geom.Vec2
		least := float32(reach * reach)
		for j, p := range points {
			if way := p.Sub(points[i]); j != i && way.Dot(way) <= least {
				want = way.Unit()
				least = way.Dot(way)
			}
		}
		r.near("aim", aims[e], want, 1e-5)
	}
}
