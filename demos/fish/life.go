package fish

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

// Health is the component that every small fish has, and nothing else.
type Health struct {
	// Points rise to 1 as a hatchling grows, and fall to 0 when it is eaten.
	Points float32
}

const (
	// fishSize is the scale of a usual fish's picture.
	fishSize        = 0.73
	hatchlingHealth = 0.15
	growthSeconds   = 5
)

type smallFish struct {
	Position motion.Position
	Velocity motion.Velocity
	Scale    motion.Scale
	Sprite   render.Sprite
	Health   Health
	Berth    berth
}

// hatchery makes fish.
type hatchery struct {
	*game
	bundle *ecs.Bundle[smallFish]
	rand   *geom.Rand
}

func (g *game) newHatchery(s *app.Setup) hatchery {
	return hatchery{g, ecs.BundleOf[smallFish](s), ecs.RandOf(s)}
}

// fish returns a fish of a school, which starts at the berth from.
func (h hatchery) fish(s *school, b, from berth, health float32) smallFish {
	at, velocity := s.place(from)
	return smallFish{
		Position: motion.Position(h.shore.nearestWater(at, 0)),
		Velocity: motion.Velocity(velocity),
		Scale:    motion.Scale{X: b.Size * health, Y: b.Size * health},
		Sprite: render.Sprite{
			Image: h.art.sheetID, Src: frameOf(int(s.Kind), h.rand.IntN(frames)),
			// Those that swim deeper look bluer.
			Tint:  draw.White.Lerp(0xaad2ecff, h.rand.Float32()*h.rand.Float32()),
			Layer: fishLayer, Filter: draw.Smooth, FaceVelocity: true,
		},
		Health: Health{health},
		Berth:  b,
	}
}

// stock fills the sea.
func (g *game) stock(s *app.Setup) func() {
	h := g.newHatchery(s)
	all := ecs.ResourceOf[schools](s)
	census := ecs.ResourceOf[Census](s)
	world := s.World()
	return func() {
		var sizes []int
		all.All, sizes = newSchools(g.waters, g.count, h.rand)
		born := make([]smallFish, 0, g.count)
		for i, members := range sizes {
			size := h.rand.Range(0.9, 1.1) * fishSize * g.scale
			for range members {
				b := newBerth(i, h.rand)
				b.Size = size * h.rand.Range(0.85, 1.12)
				born = append(born, h.fish(&all.All[i], b, b, 1))
			}
		}
		h.bundle.SpawnEach(born, nil)
		b := berth{Back: 0.5, Size: g.scale}
		ecs.DefinePrefab(world, "fish", h.fish(&all.All[0], b, b, 1))
		census.Fish = g.count
	}
}

// newSchools shares count fish among schools, most of them small, and lets the
// pilots swim until their trails are laid.
func newSchools(w *waters, count int, r *geom.Rand) (all []school, sizes []int) {
	// Steps of these two irrational sizes spread the homes evenly from the middle.
	stride := geom.Vec2{X: 0.7548777, Y: 0.5698403}
	spot := geom.Vec2{X: 0.5, Y: 0.5}
	mix := [...]int32{1, 0, 2, 4, 0, 5, 1, 3, 0, 2, 4} // of kinds; silver is the commonest
	inner := w.bounds.Grow(float32(-300 * w.scale))
	for count > 0 || len(all) == 0 {
		members := min(240+int(1600*r.Float32()*r.Float32()*r.Range(0.4, 1)), count)
		home := w.shore.nearestWater(inner.Min.Add(spot.Mul(inner.Size())), 220*w.scale)
		s := newSchool(members, home, w.scale, r)
		s.Kind = mix[len(all)%len(mix)]
		all = append(all, s)
		sizes = append(sizes, members)
		count = count - members
		spot = spot.Add(stride)
		spot = spot.Sub(geom.Vec2{X: geom.Floor(spot.X), Y: geom.Floor(spot.Y)})
	}
	var p pilotSteering
	for range 240 {
		p.advance(all, w, 0.15, r)
	}
	return all, sizes
}

type livingFish struct {
	Entities []ecs.Entity
	Health   []Health
	Scale    []motion.Scale
	Position []motion.Position `ecs:"read"`
	Berth    []berth           `ecs:"read"`
}

// liveAndDie grows the hatchlings, takes away the fish that were eaten, and hatches
// others until the number is made up.
func (g *game) liveAndDie(s *app.Setup) func() {
	h := g.newHatchery(s)
	fish := ecs.QueryOf[livingFish](s)
	all := ecs.ReadResource[schools](s)
	clock := ecs.ReadResource[app.Clock](s)
	census := ecs.ResourceOf[Census](s)
	bubbleRing := ecs.ResourceOf[bubbles](s)
	return func() {
		census.Fish = fish.Count()
		for c := range fish.Chunks() {
			for i, health := range c.Health {
				switch {
				case health.Points >= 1:
				case health.Points > 0:
					grown := min(health.Points+float32(clock.Step/growthSeconds), 1)
					c.Health[i].Points = grown
					c.Scale[i] = motion.Scale{X: c.Berth[i].Size * grown, Y: c.Berth[i].Size * grown}
				default:
					s.Despawn(c.Entities[i])
					bubbleRing.add(geom.Vec2(c.Position[i]), clock.Tick)
					census.Eaten++
					if census.Fish > g.count {
						census.Fish--
					} else {
						h.replace(all.of(c.Berth[i]), c.Berth[i])
					}
				}
			}
		}
		for ; census.Fish < g.count; census.Fish++ { // some were removed by other means
			b := newBerth(h.rand.IntN(len(all.All)), h.rand)
			b.Size = fishSize * g.scale
			h.replace(all.of(b), b)
		}
	}
}

// replace hatches a fish for an empty berth. It starts at the far end of the
// school, away from the shark.
func (h hatchery) replace(s *school, b berth) {
	from := berth{Back: h.rand.Range(0, 0.1), Side: h.rand.Range(-0.5, 0.5)}
	if b.Back < 0.5 {
		from.Back = 1 - from.Back
	}
	h.bundle.Spawn(h.fish(s, b, from, hatchlingHealth))
}

// bubbles is the resource that remembers where the last few fish were eaten.
type bubbles struct {
	Next int
	Ring [64]struct {
		At   geom.Vec2
		Tick uint64 // in which it appeared; 0 if it never did
	}
}

func (b *bubbles) add(at geom.Vec2, tick uint64) {
	b.Ring[b.Next].At = at
	b.Ring[b.Next].Tick = tick + 1
	b.Next = (b.Next + 1) % len(b.Ring)
}
