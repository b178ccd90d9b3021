package netplay

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/netplay/internal/delta"
	"github.com/shoal/shoal/online"
)

// Private is the component that keeps an actor, such as an entity with health, from being
// replicated without being asked. Each machine that spawns one simulates its own.
type Private = online.Private

const enlistSystem = "netplay.enlist"

// kit is what other plugins have shared through package online, so that they work in a
// match with no declaration by the game.
type kit struct {
	actors  []actor
	usage   ecs.Usage      // of the actors
	looks   []online.Offer // the components that are sent with actors
	flying  []reflect.Type
	private *ecs.Reader[Private]
	tree    *ecs.Tree

	replicated     *ecs.Store[Replicated]
	found, members []ecs.Entity // scratch for enlist
}

// actor is a component whose holders the server alone simulates.
type actor struct {
	typ      reflect.Type
	whole    *ecs.Field
	unlisted *ecs.Nodes[entityNode] // the holders that have yet to be replicated
}

func takeOffers(m *match) error {
	w := m.world
	m.kit = kit{private: ecs.ReaderOf[Private](w), tree: ecs.TreeOf(w), replicated: ecs.StoreOf[Replicated](w)}
	online.TakeOffers(w, func(o online.Offer) { m.failure = cmp.Or(m.failure, m.takeOffer(o)) })
	return m.failure
}

func (m *match) takeOffer(o online.Offer) error {
	if o.Listen != nil {
		return m.declareSharedEvent(o)
	}
	o.Register()
	if o.Sharing&online.Flies != 0 {
		m.kit.flying = append(m.kit.flying, o.Type)
	}
	if o.Sharing&online.Acts != 0 {
		if err := m.addActor(o.Type); err != nil {
			return err
		}
	}
	if o.Sharing&online.SentWithActors != 0 {
		m.kit.looks = append(m.kit.looks, o)
	}

	// Looks wait for the first actor, so that a game with none spends no kinds on them.
	if len(m.kit.actors) > 0 {
		for _, look := range m.kit.looks {
			if err := m.declareShared(look); err != nil {
				return err
			}
		}
	}
	if o.Sharing&(online.Sent|online.SentToOwner) != 0 {
		return m.declareShared(o)
	}
	return nil
}

func (m *match) addActor(typ reflect.Type) error {
	store, err := storeOf(m.world, typ)
	if err != nil {
		return err
	}
	whole, err := store.Field("")
	if err != nil {
		return err
	}
	unlisted := ecs.NodesOf[entityNode](m.world, store.Info().With(), ecs.Without[Replicated](), ecs.Without[Private]())
	m.kit.actors = append(m.kit.actors, actor{typ, whole, unlisted})
	m.kit.usage.Add(typ)
	if !m.app.Has(enlistSystem) {
		m.app.Add(app.PostTick, enlistSystem, func(s *app.Setup) func() {
			s.World() // it looks at components of any type, so it runs alone
			return m.enlist
		})
	}
	return nil
}

// declareShared declares a plugin's component, unless the game has.
func (m *match) declareShared(o online.Offer) error {
	if m.kindOf(o.Type) != nil {
		return nil
	}
	store, err := storeOf(m.world, o.Type)
	if err != nil {
		return err
	}
	k, err := dynamicKind(store)
	if err != nil {
		return err
	}
	k.ownerOnly = o.Sharing&online.SentToOwner != 0
	k.actorsOnly = o.Sharing&online.SentWithActors != 0
	if k.actorsOnly {
		read := k.read
		k.read = func(e ecs.Entity) delta.Value {
			if v := read(e); v.Exists() && m.sendsLook(e, k) {
				return v
			}
			return delta.Value{}
		}
	}
	return m.declare(k, k.typ)
}

// sendsLook reports whether an entity's component of a kind is one that the server sends.
// Any other is left alone, such as a sprite that a client has given to a replica.
func (m *match) sendsLook(e ecs.Entity, k *kind) bool {
	if !m.session.Decides() {
		r := m.client.byLocal[e]
		return r != nil && r.has.overlaps(k.bit)
	}
	for ; e != (ecs.Entity{}); e = m.kit.tree.Parent(e) {
		if slices.ContainsFunc(m.kit.actors, func(a actor) bool { return a.whole.Get(e).IsValid() }) {
			return true
		}
	}
	return false
}

// enlist makes each new actor Replicated, with those of its descendants that show.
func (m *match) enlist() {
	if m.session.Rollback {
		return
	}
	k := &m.kit
	k.found = k.found[:0]
	for i := range k.actors {
		if !k.usage.EverUsed(m.world, i) {
			continue
		}
		for n := range k.actors[i].unlisted.All() {
			k.found = append(k.found, n.Entity)
		}
	}
	for _, e := range k.found {
		k.members = k.tree.AppendFamily(k.members[:0], e)
		for _, member := range k.members {
			if member == e || m.hasLook(member) && !k.private.Has(member) {
				k.replicate(member, e)
			}
		}
	}
}

// replicate makes an entity Replicated, and its ancestors up to top.
func (k *kit) replicate(e, top ecs.Entity) {
	for end := k.tree.Parent(top); e != end; e = k.tree.Parent(e) {
		if !k.replicated.Has(e) {
			k.replicated.Set(e, Replicated{})
		}
	}
}

func (m *match) hasLook(e ecs.Entity) bool {
	return slices.ContainsFunc(m.world.Components(e), func(c ecs.ComponentInfo) bool {
		return slices.ContainsFunc(m.kit.looks, func(o online.Offer) bool { return o.Type == c.Type })
	})
}

// Control is [online.Match.Control].
func (m onlineMatch) Control(e ecs.Entity, component reflect.Type) online.Control {
	if m.session.Decides() {
		return online.Decided
	}
	r := m.client.byLocal[e]
	again := m.app.Pass() == app.PartialPass
	if r != nil && r.has.overlaps(m.avatarBit) && m.isSent(r, component) {
		return online.Foreseen
	}
	acts := slices.ContainsFunc(m.kit.actors, func(a actor) bool { return a.typ == component })
	if again || acts && !m.kit.private.Has(e) || r != nil && m.isSent(r, component) {
		return online.Shown
	}
	return online.Decided
}

// isSent reports whether a replica's component comes from the server.
func (m *match) isSent(r *replica, component reflect.Type) bool {
	for i := range r.has.all() {
		if m.kinds[i].typ == component {
			return true
		}
	}
	return false
}
