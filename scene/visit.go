package scene

import (
	"slices"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/online"
)

// In a game for a network, each machine runs a scene's Enter for itself, at its own time.
// So that all make the same level, Enter's random numbers depend only on the level seed,
// the scene and its [Open.Visit].

// visitCount is the number that a scene's next visit gets.
type visitCount struct {
	Scene string
	Next  int
}

func (s *State) nextVisit(tag string) *int {
	i := slices.IndexFunc(s.visits, func(v visitCount) bool { return v.Scene == tag })
	if i < 0 {
		i = len(s.visits)
		s.visits = append(s.visits, visitCount{Scene: tag})
	}
	return &s.visits[i].Next
}

// Expect makes each scene of goal, when it is next opened, the same visit as it is there.
// Call it before a request from [State.RequestTowards].
func (d Director) Expect(goal []Open) {
	for _, o := range goal {
		*d.state.nextVisit(o.Scene) = o.Visit
	}
}

// enter opens one scene, and calls its Enter.
func (c *changer) enter(tag string, depth int) error {
	opened := Open{Scene: tag, Depth: depth}
	if online.MatchOf(c.world) != nil {
		next := c.state.nextVisit(tag)
		opened.Visit = *next
		*next++

		random := ecs.RandOf(c.world)
		before := *random
		defer func() { *random = before }()
		*random = opened.random(online.SeedsOf(c.world).Level())
	}
	c.state.Open = append(c.state.Open, opened)
	if enter := c.catalog.scenes[tag].Enter; enter != nil {
		return enter(c.world)
	}
	return nil
}

func (o Open) random(seed uint64) geom.Rand {
	var key schema.Digest
	key.AddString(o.Scene)
	ofWorld := geom.NewRand(seed)
	ofScene := ofWorld.Fork(uint64(key))
	return ofScene.Fork(uint64(o.Visit))
}
