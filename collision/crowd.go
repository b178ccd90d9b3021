package collision

import (
	"math"
	"slices"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/spatial"
)

// crowds works out a nudge for each member of a crowd, from where all of them are
// at the start of the move. Two things go into it. Members that overlap push each
// other apart. And a member that overlaps one in its way holds back its own step:
// that keeps pressure from building up, which no soft push could withstand.
type crowds struct {
	query  *ecs.Query[crowded]
	packs  []*pack // those past the length are spare
	nudges []geom.Vec2
	parts  parts[*pack]
	tick   uint64
	wide   bool // the AVX2 kernel may run
}

type crowded struct {
	Entities []ecs.Entity
	Crowd    []Crowd           `ecs:"read"`
	Position []motion.Position `ecs:"read"`
	Velocity []motion.Velocity `ecs:"read"`
	Collider []Collider        `ecs:"read"`
	Scale    []motion.Scale    `ecs:"read,optional"`
}

// pack is the members of one group that are of about one size.
type pack struct {
	group, size uint8
	centers     []geom.Vec2
	members     []member
	sorted      []member // in the order of the grid
	bounds      geom.Rect
	radius      float32 // the largest
	grid        spatial.Grid
	rows        []spatial.Run // of the grid
}

type member struct {
	radius, mass float32
	step         geom.Vec2
	index        uint32 // of its entity
}

const (
	// squadSize members share a search. If that finds no more than mostOfSquad of a
	// pack, each feels them all. Otherwise each searches for itself and looks at an
	// even sample of mostNeighbors, and at another in the next tick.
	squadSize, mostOfSquad, mostNeighbors = 8, 128, 32
	// heap is so many neighbours that all push much alike, and half a sample will do.
	heap = 1024
	// stiffness is the share of an overlap that a tick undoes. More would overshoot
	// where a member is pushed from all sides.
	stiffness = 0.5
	// patience is the overlap, as a share of the two radii, at which a member stops
	// walking into one of its own mass.
	patience = 0.15
)

func (cs *crowds) gather(step float32) {
	cs.packs = cs.packs[:0]
	for c := range cs.query.Chunks() {
		cs.read(&c, step)
	}
	for _, p := range cs.packs {
		buildGrid(&p.grid, p.centers, p.bounds, 2*p.radius)
		p.sorted = slices.Grow(p.sorted[:0], len(p.members))[:len(p.members)]
		for place, i := range p.grid.Order() {
			p.sorted[place] = p.members[i]
		}
		p.rows = p.grid.AppendRuns(p.rows[:0], p.bounds)
		cs.parts.add(p, len(p.members))
	}
}

func (cs *crowds) read(c *crowded, step float32) {
	var p *pack
	for i, e := range c.Entities {
		for len(cs.nudges) <= int(e.Index()) {
			cs.nudges = append(cs.nudges, geom.Vec2{})
		}
		offset, half, radius := c.Collider[i].measure(scaleAt(c.Scale, i))
		at := geom.Vec2(c.Position[i]).Add(offset)
		m := member{radius + float32((half.X+half.Y)*0.5), c.Crowd[i].Mass, geom.Vec2(c.Velocity[i]).Scale(step), e.Index()}
		if !(m.radius > 1e-15 && m.radius < 1e15) || !wide(at).finite() {
			cs.nudges[m.index] = geom.Vec2{}
			continue
		}
		if !wide(m.step).finite() {
			m.step = geom.Vec2{}
		}
		if !(m.mass > 0) {
			m.mass = 1
		} else if m.mass > 1e15 {
			m.mass = 1e15
		}
		if group, size := c.Crowd[i].Group, uint8(math.Float32bits(m.radius)>>23); p == nil || p.group != group || p.size != size {
			p = cs.packOf(group, size)
		}
		p.centers, p.members = append(p.centers, at), append(p.members, m)
		if m.radius > p.radius {
			p.radius = m.radius
		}
		if spot := (geom.Rect{Min: at, Max: at}); !holds(p.bounds, spot) {
			p.bounds = p.bounds.Union(spot)
		}
	}
}

func (cs *crowds) packOf(group, size uint8) *pack {
	for _, p := range cs.packs {
		if p.group == group && p.size == size {
			return p
		}
	}
	p := extend(&cs.packs)
	p.group, p.size, p.centers, p.members, p.bounds, p.radius = group, size, p.centers[:0], p.members[:0], nowhere, 0
	return p
}

// pressure is what a member feels from its neighbours.
type pressure struct {
	push    geom.Vec2
	weight  float32 // the sum of its shares of the overlaps
	blocked float32 // times the length of its step
}

// squad is a few members that are side by side in a pack's grid, and so have much
// the same neighbours.
type squad struct {
	centers []geom.Vec2
	members []member
	felt    [squadSize]pressure
}

func (cs *crowds) separate(w *scratch, p *pack, from, to int) {
	for _, row := range p.rows {
		for i, end := max(row.Start, from), min(row.End, to); i < end; i += squadSize {
			last := min(i+squadSize, end)
			s := squad{centers: p.grid.Points()[i:last], members: p.sorted[i:last]}
			cs.feel(w, &s, p)
			for j := range s.members {
				cs.nudges[s.members[j].index] = s.felt[j].nudge(s.members[j].step)
			}
		}
	}
}

// feel adds up what presses on each member of a squad of p.
func (cs *crowds) feel(w *scratch, s *squad, p *pack) {
	box := geom.Rect{Min: s.centers[0], Max: s.centers[0]}
	for _, at := range s.centers[1:] {
		box = box.Union(geom.Rect{Min: at, Max: at})
	}
	for _, other := range cs.packs {
		near := box.Grow(p.radius + other.radius)
		if other.group != p.group || !near.Overlaps(other.bounds.Grow(other.radius)) {
			continue
		}
		w.runs = other.grid.AppendRuns(w.runs[:0], near)
		most := mostNeighbors
		if total := countRuns(w.runs); total <= mostOfSquad {
			if total == 0 || cs.wide && s.pressAVX2(other, w.runs) {
				continue
			}
			most = mostOfSquad
		}
		var room [mostOfSquad + 1]int32
		for j, at := range s.centers {
			m := &s.members[j]
			reach := m.radius + other.radius
			w.runs = other.grid.AppendRuns(w.runs[:0], geom.Rect{Min: at, Max: at}.Grow(reach))
			other.press(&s.felt[j], other.sample(room[:], w.runs, most, at, reach, uint32(cs.tick)+m.index), at, m)
		}
	}
}

// nudge returns what the pressure adds to a member's step.
func (sum *pressure) nudge(step geom.Vec2) geom.Vec2 {
	nudge := sum.push.Scale(stiffness * 3 / max(sum.weight, 3))
	if sum.blocked > 0 {
		nudge = nudge.Sub(step.Scale(min(sum.blocked*(2/patience)/step.Len(), 1)))
	}
	return nudge
}

func countRuns(runs []spatial.Run) (total int) {
	for _, run := range runs {
		total += run.End - run.Start
	}
	return total
}

// sample looks at no more than so many members in the runs, and returns the places
// of those that are within reach of a spot.
func (p *pack) sample(room []int32, runs []spatial.Run, most int, at geom.Vec2, reach float32, turn uint32) []int32 {
	stride, next := 1, 0
	if total := countRuns(runs); total > most {
		if total > heap {
			most /= 2
		}
		stride = (total + most - 1) / most
		next = int(turn % uint32(stride))
	}
	centers, n, limit := p.grid.Points(), 0, math.Float32bits(reach*reach)
	for _, run := range runs {
		for next += run.Start; next < run.End; next += stride {
			d := at.Sub(centers[next])
			room[n] = int32(next)
			n += int((math.Float32bits(d.Dot(d)) - limit) >> 31) // 1 if it is less, without a branch
		}
		next -= run.End
	}
	return room[:n]
}

// press adds what m feels from some members of p.
func (p *pack) press(sum *pressure, places []int32, at geom.Vec2, m *member) {
	centers, total := p.grid.Points(), *sum
	for _, i := range places {
		other, d := &p.sorted[i], at.Sub(centers[i])
		touch, dist := m.radius+other.radius, d.Len()
		if dist >= touch {
			continue
		}
		length := dist
		if dist < 1e-9 {
			if other == m {
				continue
			}
			d, length = apart(m.index, other.index), 1
		}
		share := other.mass / (m.mass + other.mass)
		push := d.Scale((touch - dist) * share / length)
		total.push, total.weight = total.push.Add(push), total.weight+share
		against := math.Float32bits(push.Dot(m.step) / touch)
		total.blocked -= math.Float32frombits(against & -(against >> 31)) // if it is below zero
	}
	*sum = total
}

// apart returns a way, about 1 long, for a to leave b if they are on one spot. b goes
// the opposite way.
func apart(a, b uint32) geom.Vec2 {
	mixed, sign := (a+b)*0x9e3779b1^(a^b)*0x85ebca6b, int32(a-b)>>31|1
	return geom.Vec2{X: float32((int32(mixed)>>16 | 1) * sign), Y: float32((int32(int16(mixed>>5)) | 1) * sign)}.Scale(0x1p-15)
}

// nudge returns that of an entity that was in the query.
func (cs *crowds) nudge(e ecs.Entity) geom.Vec2 { return cs.nudges[e.Index()] }
