package physics

import (
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/physics/internal/solver"
)

// proxies shows the solver each Solid and each walking Body, as a kinematic proxy, for as long
// as there are rigid bodies to meet them. A Solid moves as it has in this tick, and so carries
// and shoves. A Body stands still: it pushes only by its mass, in world.Push.
type proxies struct {
	queries [2]*ecs.Query[proxyChunk]
	step    uint32
}

type proxyChunk struct {
	Entities []ecs.Entity
	Position []motion.Position    `ecs:"read"`
	Collider []collision.Collider `ecs:"read"`
	Velocity []motion.Velocity    `ecs:"read,optional"`
	Scale    []motion.Scale       `ecs:"read,optional"`
	Solid    []collision.Solid    `ecs:"read,optional"`
	Body     []collision.Body     `ecs:"read,optional"`
}

func (g *proxies) init(w *ecs.World) {
	query := func(filters ...ecs.Filter) *ecs.Query[proxyChunk] {
		return ecs.QueryOf[proxyChunk](w, append(filters,
			ecs.Without[ecs.Frozen](), ecs.Without[RigidBody](), ecs.Without[collision.Polygon](), ecs.Without[collision.Swept]())...)
	}
	g.queries[0] = query(ecs.With[collision.Body]())
	g.queries[1] = query(ecs.With[collision.Solid](), ecs.Without[collision.Body]())
}

func (w *world) refreshProxies() {
	g := &w.proxies
	g.step++
	found := 0
	if w.mirror.bodies > 0 {
		for _, q := range g.queries {
			for c := range q.Chunks() {
				found += len(c.Entities)
				for i := range c.Entities {
					w.readProxy(&c, i)
				}
			}
		}
	}

	// If the solver has more bodies than were found, some proxies have gone.
	if w.solver.BodyCount() == w.mirror.bodies+found {
		return
	}
	for row := range w.solver.Bodies() {
		if entry := &w.mirror.entries[row]; entry.blueprint.isProxy && entry.seen != g.step {
			w.mirror.remove(row)
		}
	}
}

func (w *world) readProxy(c *proxyChunk, i int) {
	e := c.Entities[i]
	surface := w.surfaceOf(e)
	body := RigidBody{Kinematic: true, Friction: surface.Friction, Restitution: surface.Restitution, Belt: surface.Belt, filled: true}
	b := blueprintOf(&body, &c.Collider[i], scaleOf(at(c.Scale, i)))
	b.isProxy = true
	p := solver.Placement{Position: geom.Vec2(c.Position[i]), Asleep: true}
	config := w.solver.Config()
	if c.Body == nil {
		way, known := w.link.SolidWay(&c.Solid[i], p.Position)
		if !known && c.Velocity != nil {
			way = geom.Vec2(c.Velocity[i]).Scale(config.Step)
		}
		// Two metres in a tick is a jump, which takes nothing along.
		if (known || c.Velocity != nil) && way.Len() < 2*config.Meter {
			p.Position = p.Position.Sub(way)
			p.Velocity = way.Scale(1 / config.Step)
		}
	} else if c.Body[i].Gravity > 0 {
		b.traits = solver.Walker
	}
	row := w.mirror.define(e, &b, outline{})
	w.mirror.entries[row].seen = w.proxies.step
	w.mirror.place(row, &p)
}
