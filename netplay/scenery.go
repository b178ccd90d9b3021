package netplay

import (
	"math"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/backstage"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/netplay/internal/wire"
	"github.com/shoal/shoal/spatial"
)

// replicationCache is the server's world as all clients' updates need it: where the replicated
// entities are, and the values of those that someone sees, each read once.
type replicationCache struct {
	*server
	replicated *ecs.Query[replicatedChunk]
	owners     *ecs.Reader[Owner]
	teleports  *ecs.Receiver[motion.Teleported]
	listeners  []func() // each takes in one kind of event

	round      int          // counts surveys
	everywhere []ecs.Entity // what all clients see
	positioned []ecs.Entity // the others, in the order of points
	points     []geom.Vec2
	grid       spatial.Grid

	resources record
	records   []record // by entity index

	near       []uint32
	out, entry []byte
}

type replicatedChunk struct {
	Entities   []ecs.Entity
	Replicated []Replicated      `ecs:"read"`
	Position   []motion.Position `ecs:"read,optional"`
	Owner      []Owner           `ecs:"read,optional"`
	Avatar     []Avatar          `ecs:"read,optional"`
}

// record is an entity's exact values.
type record struct {
	entity  ecs.Entity
	round   int // in which it was last read
	changed int // and in which it was last found changed
	jumped  int // the first round after it teleported
	owner   int
	values
}

// values is the cells of a set of kinds, one kind after another.
type values struct {
	has   uint64
	cells []wire.Cell
}

// reshape changes the set of kinds. Those that it keeps keep their cells.
func (v *values) reshape(kinds []*kind, has, keep uint64) {
	size := 0
	for i := range bitsOf(has) {
		size += kinds[i].layout.Len()
	}
	from, cells := v.cells, make([]wire.Cell, size)
	to := cells
	for i := range bitsOf(v.has | has) {
		n, bit := kinds[i].layout.Len(), uint64(1)<<i
		if v.has&has&keep&bit != 0 {
			copy(to, from[:n])
		}
		if v.has&bit != 0 {
			from = from[n:]
		}
		if has&bit != 0 {
			to = to[n:]
		}
	}
	v.has, v.cells = has, cells
}

// queuedMessage is a message that waits for a client's next update.
type queuedMessage struct {
	data     []byte
	entities []ecs.Entity
}

func newReplicationCache(s *server) *replicationCache {
	observer := ecs.ReadResource[backstage.World](s.world).NewObserver("netplay.server").(ecs.Scope)
	sc := &replicationCache{
		server: s, replicated: ecs.QueryOf[replicatedChunk](s.world), owners: ecs.ReaderOf[Owner](s.world),
		teleports: ecs.ReceiverOf[motion.Teleported](observer),
	}
	sc.listeners = append(sc.listeners, watchScenes(s.match, observer))
	for index, k := range s.messages {
		sc.listeners = append(sc.listeners, k.listen(observer, func(v wire.Value, to int) { sc.queueMessage(index, v, to) }))
	}
	return sc
}

// readEvents takes in the events of a tick.
func (s *replicationCache) readEvents() {
	for _, t := range s.teleports.Read() {
		if i := int(t.Entity.Index()); i < len(s.records) && s.records[i].entity == t.Entity {
			s.records[i].jumped, s.records[i].changed = s.round+1, s.round+1
		}
	}
	for _, empty := range s.listeners {
		empty()
	}
}

// jumpAll keeps clients from gliding to a world that has been loaded or rewound.
func (s *replicationCache) jumpAll() {
	for i := range s.records {
		s.records[i].jumped, s.records[i].changed = s.round+1, s.round+1
	}
}

func (s *replicationCache) queueMessage(index int, v wire.Value, to int) {
	var l queuedMessage
	k := s.messages[index]
	k.layout.Load(k.cells, v, func(e ecs.Entity) ecs.Entity {
		l.entities = append(l.entities, e)
		return e
	})
	l.data = k.layout.AppendDelta(appendInt(nil, index), k.zero, k.cells)
	for player := range s.seats {
		if p := s.seats[player].peer; p != nil && (to < 0 || to == player) {
			p.pending, p.pendingBytes = append(p.pending, l), p.pendingBytes+len(l.data)
		}
	}
}

// scan finds the replicated entities, and hands each client its own.
func (s *replicationCache) scan() {
	s.round++
	s.everywhere, s.positioned, s.points = s.everywhere[:0], s.positioned[:0], s.points[:0]
	for _, seat := range s.seats {
		if p := seat.peer; p != nil {
			p.owned, p.avatars, p.centresStale = p.owned[:0], p.avatars[:0], true
		}
	}
	for c := range s.replicated.Chunks() {
		for i, e := range c.Entities {
			if c.Position == nil || c.Replicated[i].Everywhere || s.options.Radius == 0 {
				s.everywhere = append(s.everywhere, e)
			} else {
				s.positioned, s.points = append(s.positioned, e), append(s.points, geom.Vec2(c.Position[i]))
			}
		}
		s.assignOwned(c)
	}
	if len(s.points) > 0 {
		s.grid.Build(s.points, boundsOf(s.points), max(s.options.Radius/2, math.SmallestNonzeroFloat32))
	}
}

func (s *replicationCache) assignOwned(c replicatedChunk) {
	for i, owner := range c.Owner {
		if owner.Player < 0 || owner.Player >= len(s.seats) || s.seats[owner.Player].peer == nil {
			continue
		}
		p := s.seats[owner.Player].peer
		if p.owned = append(p.owned, c.Entities[i]); c.Avatar == nil {
			continue
		}
		if p.avatars = append(p.avatars, c.Entities[i]); c.Position != nil {
			if p.centresStale { // until then it goes on seeing from where its avatar last was
				p.centres, p.centresStale = p.centres[:0], false
			}
			p.centres = append(p.centres, geom.Vec2(c.Position[i]))
		}
	}
}

// boundsOf returns a finite box that holds the points, other than the farthest.
func boundsOf(points []geom.Vec2) (box geom.Rect) {
	const far = 1e9
	for _, p := range points {
		if p.X > -far && p.X < far && p.Y > -far && p.Y < far {
			box = box.Union(geom.Rect{Min: p, Max: p})
		}
	}
	return box
}

// record returns the values of a replicated entity, or of the resources.
func (p *peer) record(storage storage, e ecs.Entity) *record {
	s := p.cache
	r := &s.resources
	switch storage {
	case withPlayer:
		r = &p.perPlayer
	case onEntity:
		s.records = grown(s.records, int(e.Index())+1)
		r = &s.records[e.Index()]
	}
	if r.round == s.round && r.entity == e {
		return r
	}
	var found [maxKinds]wire.Value
	var has uint64
	for i, k := range s.kinds {
		switch {
		case k.storage != storage:
			continue
		case storage == withPlayer:
			found[i] = k.readFor(p.player)
		default:
			found[i] = k.read(e)
		}
		if found[i].Exists() {
			has |= 1 << i
		}
	}
	if r.round = s.round; r.entity != e || r.has != has {
		r.entity, r.changed = e, s.round
		r.reshape(s.kinds, has, 0)
	}
	cells := r.cells
	for i := range bitsOf(has) {
		layout := s.kinds[i].layout
		if layout.Load(cells, found[i], nil) {
			r.changed = s.round
		}
		cells = cells[layout.Len():]
	}
	if r.owner = -1; storage == withPlayer {
		r.owner = p.player
	} else if owner := s.owners.Get(e); owner != nil {
		r.owner = owner.Player
	}
	return r
}
