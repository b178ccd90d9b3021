package gameplay

import (
	"math"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/spatial"
)

// seeker finds the nearest living member of a team, for Weapon.Seeks. From tick to tick it
// keeps only its memory.
type seeker struct {
	members *ecs.Query[teamChunk]
	teams   map[string]*targets
}

type teamChunk struct {
	Entities  []ecs.Entity
	Teams     []Team            `ecs:"read"`
	Positions []motion.Position `ecs:"read"`
	Health    []Health          `ecs:"read,optional"`
}

// targets is the living members of one team.
type targets struct {
	entities []ecs.Entity
	points   []geom.Vec2
	searches int                // in this tick
	tree     spatial.BVH[int32] // of places in the lists, once there have been maxScans searches
}

// maxScans is how many searches test every member. Building a tree costs about as much as those.
const maxScans = 64

func seekerOf(s ecs.Scope) seeker {
	return seeker{ecs.QueryOf[teamChunk](s), map[string]*targets{}}
}

// beginTick forgets where the members were.
func (s *seeker) beginTick() {
	const maxIdle = 64 // bounds what a game that makes up names can leave behind
	for name, t := range s.teams {
		if t.searches == 0 && len(s.teams) > maxIdle {
			delete(s.teams, name)
		}
		t.searches = 0
	}
}

// seek returns the way from a point to a team's nearest member within reach, other than self.
func (s *seeker) seek(team string, self ecs.Entity, from geom.Vec2, reach float32) (way geom.Vec2, ok bool) {
	t := s.teams[team]
	if t == nil {
		t = new(targets)
		s.teams[team] = t
	}
	if t.searches == 0 {
		t.gather(s.members, team)
	}
	nearest := t.nearest(self, from)
	if nearest < 0 {
		return way, false
	}
	way = t.points[nearest].Sub(from)
	return way, way.Dot(way) <= reach*reach
}

func (t *targets) gather(members *ecs.Query[teamChunk], team string) {
	t.entities = t.entities[:0]
	t.points = t.points[:0]
	for c := range members.Chunks() {
		for i, e := range c.Entities {
			at := geom.Vec2(c.Positions[i])
			living := c.Health == nil || !c.Health[i].Dead
			if c.Teams[i].Name == team && living && at.Dot(at) <= math.MaxFloat32 {
				t.entities = append(t.entities, e)
				t.points = append(t.points, at)
			}
		}
	}
}

// nearest returns a place in the lists, or -1. Of those that are as near, it is the last.
func (t *targets) nearest(self ecs.Entity, from geom.Vec2) int {
	t.searches++
	if t.searches <= maxScans || len(t.points) <= maxScans {
		return t.scan(self, from)
	}
	if t.searches == maxScans+1 {
		t.buildTree()
	}
	var buffer [1]spatial.Hit[int32]
	other := func(i int32) bool { return t.entities[i] != self }
	if hits := t.tree.AppendNearest(buffer[:0], from, 1, math.MaxFloat32, other); len(hits) > 0 {
		return int(hits[0].Item)
	}
	return -1
}

func (t *targets) scan(self ecs.Entity, from geom.Vec2) int {
	nearest := -1
	least := float32(math.MaxFloat32)
	for i, at := range t.points {
		way := at.Sub(from)
		if distSq := way.Dot(way); distSq <= least && t.entities[i] != self {
			nearest = i
			least = distSq
		}
	}
	return nearest
}

// buildTree adds the last member first, since a tree gives a tie to the lowest id.
func (t *targets) buildTree() {
	t.tree.Reset()
	for i := len(t.points) - 1; i >= 0; i-- {
		t.tree.Add(geom.Rect{Min: t.points[i], Max: t.points[i]}, int32(i))
	}
	t.tree.Update()
}
