package tilemap

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
)

// shadowCaster makes the colliders of maps cast shadows, so these follow edits as those do.
type shadowCaster struct {
	maps     *ecs.Nodes[instanceNode]
	levels   *Levels
	terrains *ecs.Reader[collision.Terrain]
	box      [4]geom.Vec2

	// A load leaves colliders without their meshes until the next tick, and a paused game
	// has none. These stand in meanwhile, by Terrain.Key.
	standIns map[uint64]*collision.Mesh
	needed   bool // a stand-in was used since the last frame began
}

func castShadows(s *app.Setup) func() {
	if !ecs.HasResource[render.Canvas](s) {
		return func() {}
	}
	canvas := render.CanvasOf(s)
	c := &shadowCaster{
		maps:     ecs.NodesOf[instanceNode](s),
		levels:   ReadLevels(s),
		terrains: ecs.ReaderOf[collision.Terrain](s),
		standIns: map[uint64]*collision.Mesh{},
	}
	add := c.add
	return func() {
		if !c.needed {
			clear(c.standIns)
		}
		c.needed = false
		canvas.Occlude(add)
	}
}

func (c *shadowCaster) add(s *render.Shadows) {
	for n := range c.maps.All() {
		in := n.Instance
		if in.Hidden || in.NoShadows {
			continue
		}
		c.addTerrain(s, in, in.terrain.scenery, nil)
		for i, r := range in.terrain.regions {
			c.addTerrain(s, in, r.entity, &in.terrain.regions[i].at)
		}
	}
}

// addTerrain adds the shapes of one region of a map, or with nil those of its objects.
func (c *shadowCaster) addTerrain(s *render.Shadows, in *Instance, e ecs.Entity, region *cellPoint) {
	terrain := c.terrains.Get(e)
	if terrain == nil {
		return
	}
	mesh := terrain.Mesh
	if mesh == nil {
		if c.standIns[terrain.Key] == nil {
			c.standIns[terrain.Key] = c.bake(in, region)
		}
		c.needed = true
		mesh = c.standIns[terrain.Key]
	}
	for corners := range mesh.Outlines(s.Area, &c.box) {
		s.Add(corners, true)
	}
}

func (c *shadowCaster) bake(in *Instance, region *cellPoint) *collision.Mesh {
	var b baker
	m, err := c.levels.mapOf(in)
	switch {
	case err != nil: // drawing the map reports it
	case region == nil:
		b.scenery(m)
	default:
		b.reset(m)
		b.region(in.edits, region.point())
	}
	return collision.NewMesh(b.appendPieces(nil, in.origin))
}
