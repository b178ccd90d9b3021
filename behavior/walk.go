package behavior

import (
	"sync/atomic"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/nav"
	"github.com/shoal/shoal/online"
)

// The work of a tick is counted in cells examined, never by a clock, so that it replays.
const (
	// tickBudget is for waves and searches together.
	tickBudget = 48_000
	// waveWeight is what a cell of a wave counts for, against one of a search.
	waveWeight = 3
)

// walkSystem is the system [Walk]. A tick has four steps:
//
//  1. A census groups the walkers by grid, size and goal (census.go).
//  2. Each large group's flow field moves on (flows.go).
//  3. The walkers steer, in parallel (steer.go, and neighbors.go in a crowd).
//  4. Those that need a search take turns at what is left of the budget (plan.go).
//
// All that it holds is a cache, or scratch for one tick. The state is in the walkers, and
// in the resource [flows].
type walkSystem struct {
	census
	flows  *flows
	clock  *app.Clock
	finder nav.Finder
	route  []geom.Vec2
	asked  atomic.Bool // some walker needs a search
	asking []walk      // those that do
}

type walkerChunk struct {
	Entities []ecs.Entity
	At       []motion.Position `ecs:"read"`
	Vel      []motion.Velocity
	Walkers  []Walker
	Collider []collision.Collider `ecs:"read,optional"`
	Scale    []motion.Scale       `ecs:"read,optional"`
	Body     []collision.Body     `ecs:"read,optional"`
	Crowd    []collision.Crowd    `ecs:"optional"`
}

func walkAll(s *app.Setup) func() {
	p := &walkSystem{flows: ecs.ResourceOf[flows](s), clock: ecs.ReadResource[app.Clock](s)}
	p.init(s)
	walkers := ecs.QueryOf[walkerChunk](s, ecs.Without[online.Replica]())
	steer := p.steerChunk
	return func() {
		p.take(walkers)
		spent := p.flows.advance(&p.census, p.clock.Step)
		walkers.Parallel(steer)
		if p.asked.Swap(false) {
			p.search(walkers, tickBudget-waveWeight*spent)
		}
	}
}

// walkOf sets k to the walker in a row of a chunk.
func (p *walkSystem) walkOf(k *walk, c *walkerChunk, i int) {
	k.Walker = &c.Walkers[i]
	k.at = geom.Vec2(c.At[i])
	k.velocity = &c.Vel[i]
	k.step = p.clock.Step
	k.looks = (p.clock.Tick+uint64(c.Entities[i].Index()))%lookEvery == 0
	k.note = &p.notes[c.Entities[i].Index()]
}

func (p *walkSystem) steerChunk(c walkerChunk, _ *ecs.Task) {
	var k walk
	asked := false
	for i := range c.Walkers {
		p.walkOf(&k, &c, i)
		k.begin()
		if k.looks && k.size > 0 {
			p.crowd.look(&k, &c.Crowd[i])
		}
		if k.needsSearch() {
			k.asks = true
			asked = true
		} else {
			k.steer()
		}
	}
	if asked {
		p.asked.Store(true)
	}
}

// search plans for the walkers that asked, while the budget lasts, and steers them all.
func (p *walkSystem) search(walkers *ecs.Query[walkerChunk], budget int) {
	// Turns go round in the order of the query, from the first that was last refused.
	first := 0
	place := int32(0)
	for c := range walkers.Chunks() {
		for i, e := range c.Entities {
			if p.notes[e.Index()].asks {
				p.asking = append(p.asking, walk{place: place})
				p.walkOf(&p.asking[len(p.asking)-1], &c, i)
				if place < p.flows.turn {
					first = len(p.asking)
				}
			}
			place++
		}
	}

	p.flows.turn = 0
	refused := false
	for i := range p.asking {
		k := &p.asking[(first+i)%len(p.asking)]
		if budget > 0 {
			budget -= p.replan(k)
		} else if !refused {
			refused = true
			p.flows.turn = k.place
		}
		k.steer()
	}
	clear(p.asking) // keep no pointers into the world
	p.asking = p.asking[:0]
}
