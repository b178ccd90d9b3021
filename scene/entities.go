package scene

import "github.com/shoal/shoal/ecs"

// covered is on an entity that a stacked scene froze, as opposed to the game.
type covered struct{ Depth int32 }

// StableName keeps the name clear of a game's own.
func (covered) StableName() string { return "scene.covered" }

type entityNode struct{ Entity ecs.Entity }

// entities assigns the world's entities to scenes, and despawns and freezes them. Owners
// are settled only when scenes change, so spawning and ticking cost nothing more.
type entities struct {
	world      *ecs.World
	tree       *ecs.Tree
	owners     *ecs.Store[Member]
	persistent *ecs.Reader[Persistent]
	frozen     *ecs.Store[ecs.Frozen]
	covers     *ecs.Store[covered]

	unowned, owned, persisting, unfrozen, every *ecs.Nodes[entityNode]

	list []ecs.Entity // the result of collect
}

func newEntities(w *ecs.World) *entities {
	return &entities{
		world: w, tree: ecs.TreeOf(w), owners: ecs.StoreOf[Member](w), persistent: ecs.ReaderOf[Persistent](w),
		frozen: ecs.StoreOf[ecs.Frozen](w), covers: ecs.StoreOf[covered](w),
		unowned:    ecs.NodesOf[entityNode](w, ecs.Without[Member]()),
		owned:      ecs.NodesOf[entityNode](w, ecs.With[Member]()),
		persisting: ecs.NodesOf[entityNode](w, ecs.With[Persistent]()),
		unfrozen:   ecs.NodesOf[entityNode](w, ecs.Without[ecs.Frozen]()),
		every:      ecs.NodesOf[entityNode](w),
	}
}

// collect returns what matches now. The list is good until the next call.
func (es *entities) collect(q *ecs.Nodes[entityNode]) []ecs.Entity {
	es.list = es.list[:0]
	for n := range q.All() {
		es.list = append(es.list, n.Entity)
	}
	return es.list
}

// adopt gives each entity with no owner that of its nearest ancestor, or else a scene.
func (es *entities) adopt(tag string) {
	for _, e := range es.collect(es.unowned) {
		owner := Member{tag}
		for above := e; above != (ecs.Entity{}); above = es.tree.Parent(above) {
			if o := es.owners.Get(above); o != nil {
				owner = *o
				break
			}
		}
		es.owners.Set(e, owner)
	}
}

// persists reports whether an entity or one of its ancestors is Persistent.
func (es *entities) persists(e ecs.Entity) bool {
	for ; e != (ecs.Entity{}); e = es.tree.Parent(e) {
		if es.persistent.Has(e) {
			return true
		}
	}
	return false
}

// closesWith reports whether closing a scene despawns an entity.
func (es *entities) closesWith(e ecs.Entity, tag string) bool {
	for ; e != (ecs.Entity{}) && !es.persists(e); e = es.tree.Parent(e) {
		if o := es.owners.Get(e); o != nil && o.Scene == tag {
			return true
		}
	}
	return false
}

// despawnScene despawns a scene's entities. Those that persist are left with no owner, for
// the next scene to adopt.
func (es *entities) despawnScene(tag string) {
	for _, e := range es.collect(es.persisting) {
		if es.closesWith(es.tree.Parent(e), tag) {
			es.tree.Detach(e)
		}
	}
	for _, e := range es.collect(es.owned) {
		switch o := es.owners.Get(e); {
		case o == nil || o.Scene != tag:
		case es.persists(e):
			es.owners.Remove(e)
		default:
			es.world.Despawn(e)
		}
	}
}

// freeze covers every entity with a scene at a depth. Entities move to their frozen
// archetypes, and later back, in order, so a pause does not shuffle them.
func (es *entities) freeze(depth int) {
	for _, e := range es.collect(es.unfrozen) {
		es.frozen.Set(e, ecs.Frozen{})
		es.covers.Set(e, covered{int32(depth)})
	}
}

// thaw unfreezes the entities that were covered by scenes above a depth.
func (es *entities) thaw(depth int) {
	for _, e := range es.collect(es.every) {
		if c := es.covers.Get(e); c != nil && int(c.Depth) > depth {
			es.frozen.Remove(e)
			es.covers.Remove(e)
		}
	}
}
