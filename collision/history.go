package collision

import (
	"cmp"
	"slices"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
)

// Viewer says whose view of the world a query or a bullet goes by. On the server of a replicated
// match, a remote player sees what moves a little in the past. Anywhere else all views are the same.
// Zero leaves the choice to the entity that asks or shoots: an avatar has its player's view.
type Viewer int32

// Present is the server's own view, whoever asks.
const Present Viewer = -1

// SeenBy returns the view of a player, counted from 0.
func SeenBy(player int) Viewer { return Viewer(player + 1) }

// trailLength is the number of poses in a trail. For half a second at 60 ticks, they are three
// ticks apart, as a client's updates are.
const trailLength = 12

// history is the resource that holds where colliders have lately been, for lag compensation. Ticks
// depend on it, so it is state. It is empty unless some player lags.
type history struct {
	Lags    []float32 // in ticks, by player; the last is not zero
	Avatars []Steered // by entity index
	Trails  []trail   // in the order of proxies
	Age     int       // the moves since the trails' newest poses
	Spacing int       // the moves from one pose to the next
}

func (history) StableName() string { return "collision.history" }

// Steered is an entity that a player's machine predicts, and so shows in the present.
type Steered struct {
	Entity ecs.Entity
	By     Viewer
}

// trail is the recent poses of one shape, newest first. A new one has always been where it is.
type trail struct {
	Entity ecs.Entity
	Piece  int32
	Static bool
	Poses  [trailLength]pose
}

// pose is where a shape is. Only a hull has a Facing, which is the normal of its first edge.
type pose struct{ Center, Facing geom.Vec2 }

func (s *shape) pose() pose {
	if s.hull == nil {
		return pose{Center: s.core.Center()}
	}
	var sum vec
	for i := range s.hull.edges {
		sum = sum.add(s.hull.edges[i].from)
	}
	return pose{sum.scale(1 / float64(len(s.hull.edges))).toVec2(), s.hull.edges[0].normal.toVec2()}
}

// trailOf returns the trail of a proxy, or nil.
func (h *history) trailOf(p *proxy) *trail {
	low, high := 0, len(h.Trails) // by hand, since the library's search would copy each trail that it tries
	for low < high {
		middle := (low + high) / 2
		t := &h.Trails[middle]
		if cmp.Or(cmp.Compare(t.Entity.Index(), p.entity.Index()), cmp.Compare(t.Piece, p.piece)) < 0 {
			low = middle + 1
		} else {
			high = middle
		}
	}
	if low == len(h.Trails) || h.Trails[low].Entity != p.entity || h.Trails[low].Piece != p.piece {
		return nil
	}
	return &h.Trails[low]
}

// steererOf returns the view of the player who steers an entity, or zero.
func (h *history) steererOf(e ecs.Entity) Viewer {
	i, found := slices.BinarySearchFunc(h.Avatars, Steered{Entity: e}, bySteered)
	if !found || h.Avatars[i].Entity != e {
		return 0
	}
	return h.Avatars[i].By
}

func bySteered(a, b Steered) int { return cmp.Compare(a.Entity.Index(), b.Entity.Index()) }

func (h *history) lagOf(v Viewer) float32 {
	if v <= 0 || int(v) > len(h.Lags) {
		return 0
	}
	return h.Lags[v-1]
}

// ViewerOf returns the view that a query or a bullet goes by, if it is given one and an entity asks.
// That is zero if it is the present.
func (s *Space) ViewerOf(asker ecs.Entity, given Viewer) Viewer {
	h := s.history
	if h == nil || len(h.Trails) == 0 {
		return 0
	}
	if given == 0 {
		given = h.steererOf(asker)
	}
	if h.lagOf(given) > 0 {
		return given
	}
	return 0
}

// HistoryLink is what a multiplayer plugin asks of a [Space]. Games need nothing of it. Its methods
// need the whole world.
type HistoryLink struct {
	space   *Space
	proxies []proxy
	spare   []trail
}

// KeepHistory readies s for lag compensation. Static colliders that pass the filter are remembered
// too, since a game may move them by hand.
func (s *Space) KeepHistory(shown ecs.Filter) *HistoryLink {
	s.history = ecs.ResourceOf[history](s.world)
	s.placed.include(s.world, []ecs.Filter{
		shown, ecs.Without[Swept](), ecs.Without[Solid](), ecs.Without[Body](), ecs.Without[Crowd](),
		ecs.Without[motion.Local](), ecs.Without[motion.Velocity](),
	})
	return &HistoryLink{space: s}
}

// Lag returns how many ticks in the past a player sees the world.
func (l *HistoryLink) Lag(player int) float32 { return l.space.history.lagOf(SeenBy(player)) }

// Lagging returns a number of players, beyond whom none lags.
func (l *HistoryLink) Lagging() int { return len(l.space.history.Lags) }

// SetLag changes a player's [HistoryLink.Lag]. When nobody lags, all is forgotten.
func (l *HistoryLink) SetLag(player int, ticks float32) {
	h := l.space.history
	for len(h.Lags) <= player {
		h.Lags = append(h.Lags, 0)
	}
	h.Lags[player] = ticks
	for len(h.Lags) > 0 && h.Lags[len(h.Lags)-1] == 0 {
		h.Lags = h.Lags[:len(h.Lags)-1]
	}
	if len(h.Lags) == 0 {
		*h = history{}
	}
}

// Forget makes entities that have jumped seem always to have been where they now are. It sorts them.
func (l *HistoryLink) Forget(jumped []ecs.Entity) {
	if len(jumped) == 0 {
		return
	}
	byIndex := func(a, b ecs.Entity) int { return cmp.Compare(a.Index(), b.Index()) }
	slices.SortFunc(jumped, byIndex)
	h := l.space.history
	h.Trails = slices.DeleteFunc(h.Trails, func(t trail) bool {
		_, found := slices.BinarySearchFunc(jumped, t.Entity, byIndex)
		return found
	})
}

// Record is called in each tick after [Index], while anyone lags. The trails then cover so many ticks.
func (l *HistoryLink) Record(ticks int, avatars []Steered) {
	s := l.space
	h := s.history
	h.Avatars = append(h.Avatars[:0], avatars...)
	slices.SortFunc(h.Avatars, bySteered)
	if h.Age < h.Spacing {
		return
	}

	// List the shapes. Bullets are left out: a client carries those on, and does not show them in the past.
	s.placed.refresh()
	l.proxies = l.proxies[:0]
	for _, index := range [...]*dynamicIndex{&s.solids, &s.children, &s.others, s.rigid.get(), &s.placed} {
		first := len(l.proxies)
		for _, b := range index.bins {
			l.proxies = append(l.proxies, b.proxies...)
		}
		for i := first; index == &s.placed && i < len(l.proxies); i++ {
			l.proxies[i].flags |= isStatic
		}
	}
	sortProxies(l.proxies)

	// Give each a trail that starts with its pose.
	trails := slices.Grow(l.spare[:0], len(l.proxies))[:len(l.proxies)]
	for i := range l.proxies {
		trails[i].extend(h.trailOf(&l.proxies[i]), &l.proxies[i])
	}
	l.spare = h.Trails
	h.Trails = trails
	h.Age = 0
	h.Spacing = (ticks + trailLength - 2) / (trailLength - 1)
	s.forgetReaches()
}

// extend makes t the trail of a proxy, from what it was. That is nil for a new one.
func (t *trail) extend(old *trail, p *proxy) {
	t.Entity = p.entity
	t.Piece = p.piece
	t.Static = p.is(isStatic)
	t.Poses[0] = p.pose()
	if old != nil {
		copy(t.Poses[1:], old.Poses[:])
		return
	}
	for i := range t.Poses {
		t.Poses[i] = t.Poses[0]
	}
}
