package netplay

import (
	"math"
	"slices"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/wire"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/netplay/internal/delta"
	"github.com/shoal/shoal/spatial"
	"github.com/shoal/shoal/tilemap"
)

// replicationCache is the server's world as all clients' updates need it: where the
// replicated entities are, and the values of those that someone sees.
//
// Each batch of updates is a round, which starts with a scan of the entities. An
// entity's values are read into its record at most once a round, when the first client
// needs them. Comparing round numbers then tells whether a client is up to date.
type replicationCache struct {
	*server
	observer   *ecs.Access
	replicated *ecs.Query[replicatedChunk]
	owners     *ecs.Reader[Owner]
	teleports  *ecs.Receiver[motion.Teleported]
	scenes     func()    // reads their events
	listeners  []func()  // each reads one type of message
	usage      ecs.Usage // of those

	mapFeed *tilemap.Feed // nil in a game without maps

	// usedKinds has, for each storage, the kinds that are worth looking for. It is worked out again
	// when [ecs.World.UsageVersion] is no longer usageSeen.
	usedKinds [onEntity + 1]kindSet
	usageSeen uint64

	round      int
	everywhere []ecs.Entity // what all clients see
	positioned []ecs.Entity // the others, in the order of points
	points     []geom.Vec2
	grid       spatial.Grid // over points

	resources record
	records   []record // by entity index

	// Scratch space, for one client at a time.
	found      [maxKinds]delta.Value
	near       []uint32
	assetIDs   []uint64
	cells      []delta.Cell
	prefetched uint64 // so that the reads are not optimized away
	out, entry wire.Writer
}

type replicatedChunk struct {
	Entities   []ecs.Entity
	Replicated []Replicated      `ecs:"read"`
	Position   []motion.Position `ecs:"read,optional"`
	Owner      []Owner           `ecs:"read,optional"`
	Avatar     []Avatar          `ecs:"read,optional"`
}

// record is the unquantized values of an entity, or of resources.
type record struct {
	entity  ecs.Entity
	round   int // the round in which it was last read
	changed int // the round in which it was last found changed
	jumped  int // the first round after it teleported
	owner   int // a player, or -1
	values
}

// markJump makes clients jump to the next values, in place of interpolating.
func (r *record) markJump(round int) {
	r.jumped = round
	r.changed = round
}

// queuedMessage is an encoded [Message] that waits for a client's next update.
type queuedMessage struct {
	kind     *messageKind
	data     wire.Writer
	entities []ecs.Entity // those that it refers to
	assets   []uint64     // the same
	sentIn   int          // the first update that held it, or 0
}

func newReplicationCache(s *server) *replicationCache {
	observer := s.world.NewObserver("netplay.server")
	sc := &replicationCache{
		server: s, observer: observer, replicated: ecs.QueryOf[replicatedChunk](s.world), owners: ecs.ReaderOf[Owner](s.world),
		teleports: ecs.ReceiverOf[motion.Teleported](observer),
	}
	sc.scenes = watchScenes(s.match, observer)
	for index, k := range s.messages {
		sc.usage.Add(k.typ)
		sc.listeners = append(sc.listeners, k.listen(observer, func(v delta.Value, to int) { sc.queueMessage(index, v, to) }))
	}
	return sc
}

// readEvents takes in the events of a tick.
func (s *replicationCache) readEvents() {
	for _, t := range s.teleports.Read() {
		if i := int(t.Entity.Index()); i < len(s.records) && s.records[i].entity == t.Entity {
			s.records[i].markJump(s.round + 1)
		}
	}
	s.scenes()
	for i := range s.listeners {
		if s.usage.EverUsed(s.world, i) {
			s.listeners[i]()
		}
	}
	if s.session.Clients == 0 && s.now%s.options.Interval == 0 {
		s.feedMaps() // there is no round, but a late client must hear which maps have gone
	}
}

// jumpAll keeps clients from interpolating to a world that has been loaded or rewound.
func (s *replicationCache) jumpAll() {
	for i := range s.records {
		s.records[i].markJump(s.round + 1)
	}
}

// queueMessage encodes an event once, and queues it for one player, or for all if to < 0.
func (s *replicationCache) queueMessage(index int, v delta.Value, to int) {
	k := s.messages[index]
	message := queuedMessage{kind: k}
	k.layout.Load(k.cells, v, func(e ecs.Entity) ecs.Entity {
		message.entities = append(message.entities, e)
		return e
	})
	if k.shared && !s.isSeen(message.entities) {
		return
	}
	message.assets = k.layout.AppendAssets(nil, k.cells)
	message.data.Len(index)
	k.layout.WriteDelta(&message.data, k.zero, k.cells)
	for player := range s.seats {
		if p := s.seats[player].peer; p != nil && (to < 0 || to == player) {
			p.pending = append(p.pending, message)
			p.pendingBytes += len(message.data)
		}
	}
}

// isSeen reports whether a client may see any of some entities, which may have just gone.
func (s *replicationCache) isSeen(entities []ecs.Entity) bool {
	return s.session.Clients > 0 && slices.ContainsFunc(entities, func(e ecs.Entity) bool {
		i := int(e.Index())
		return s.kit.replicated.Has(e) || i < len(s.records) && s.records[i].entity == e
	})
}

// scan starts a round. It indexes the replicated entities, and tells each client's view
// which it owns.
func (s *replicationCache) scan() {
	s.round++
	s.findUsedKinds()
	s.relations.forgetSiblings()
	s.feedMaps()
	s.everywhere = s.everywhere[:0]
	s.positioned = s.positioned[:0]
	s.points = s.points[:0]
	for _, seat := range s.seats {
		if p := seat.peer; p != nil {
			p.owned = p.owned[:0]
			p.avatars = p.avatars[:0]
			p.centresStale = true
		}
	}
	for c := range s.replicated.Chunks() {
		for i, e := range c.Entities {
			if c.Position == nil || c.Replicated[i].Everywhere || s.options.Radius == 0 {
				s.everywhere = append(s.everywhere, e)
			} else {
				s.positioned = append(s.positioned, e)
				s.points = append(s.points, geom.Vec2(c.Position[i]))
			}
		}
		s.assignOwned(c)
	}
	if len(s.points) > 0 {
		cellSize := max(s.options.Radius/2, math.SmallestNonzeroFloat32)
		s.grid.Build(s.points, boundsOf(s.points), cellSize)
	}
}

func (s *replicationCache) findUsedKinds() {
	if s.world.UsageVersion() == s.usageSeen && s.round > 1 {
		return
	}
	s.usageSeen = s.world.UsageVersion()
	for i, k := range s.kinds {
		if k.store == nil || k.store.EverUsed() {
			s.usedKinds[k.storage].add(setOf(i))
		}
	}
}

// assignOwned adds a chunk's entities to the views of their owners.
func (s *replicationCache) assignOwned(c replicatedChunk) {
	for i, owner := range c.Owner {
		if owner.Player < 0 || owner.Player >= len(s.seats) || s.seats[owner.Player].peer == nil {
			continue
		}
		p := s.seats[owner.Player].peer
		p.owned = append(p.owned, c.Entities[i])
		if c.Avatar == nil {
			continue
		}
		p.avatars = append(p.avatars, c.Entities[i])
		if c.Position == nil {
			continue
		}
		// The old centres go only now, so a client with no avatar sees from its last.
		if p.centresStale {
			p.centres = p.centres[:0]
			p.centresStale = false
		}
		p.centres = append(p.centres, geom.Vec2(c.Position[i]))
	}
}

// boundsOf returns a box that holds the points, leaving out those that are not finite
// or so far away that they would stretch the grid's cells.
func boundsOf(points []geom.Vec2) (box geom.Rect) {
	const far = 1e9
	for _, p := range points {
		if p.X > -far && p.X < far && p.Y > -far && p.Y < far {
			box = box.Union(geom.Rect{Min: p, Max: p})
		}
	}
	return box
}

// record returns this round's values of a replicated entity, or of the resources.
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
		return r // another client has needed it already
	}
	r.round = s.round

	// Find which kinds it has.
	found := &s.found
	var has kindSet
	for i := range s.usedKinds[storage].all() {
		if storage == withPlayer {
			found[i] = s.kinds[i].readFor(p.player)
		} else {
			found[i] = s.kinds[i].read(e)
		}
		if found[i].Exists() {
			has.add(setOf(i))
		}
	}
	if r.entity != e || r.has != has {
		r.entity = e
		r.changed = s.round
		r.reshape(s.kinds, has, kindSet{})
	}

	// Copy their values, noting any change.
	cells := r.cells
	for i := range has.all() {
		layout := s.kinds[i].layout
		if layout.Load(cells, found[i], nil) {
			r.changed = s.round
		}
		cells = cells[layout.Len():]
	}

	r.owner = -1
	if storage == withPlayer {
		r.owner = p.player
	} else if owner := s.owners.Get(e); owner != nil {
		r.owner = owner.Player
	}
	return r
}
