package scene

import (
	"maps"
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
)

// While makes a system part of the scenes that match the tags: it runs only while
// one of them is at the top of the stack. It never reads an event from before its
// scene opened; those sent while it is frozen wait for it. A tag that matches no
// scene is an error when the app starts.
func While(tags ...string) app.Option { return app.If(condition{tags, (*State).Active}.setUp) }

// WhileOpen is [While], but also runs under a stacked scene. It suits drawing.
func WhileOpen(tags ...string) app.Option { return app.If(condition{tags, (*State).IsOpen}.setUp) }

type condition struct {
	tags  []string
	holds func(s *State, tag string) bool
}

// gate is a system that belongs to scenes.
type gate struct {
	tags   []string
	system *app.Setup
}

func (c condition) setUp(s *app.Setup) func() bool {
	state, catalog := ecs.ReadResource[State](s), catalogOf(s)
	g := gate{c.tags, s}
	known := slices.Collect(maps.Keys(catalog.scenes))
	for _, tag := range c.tags {
		if !slices.ContainsFunc(known, func(scene string) bool { return matches(scene, tag) }) {
			s.Fail(catalog.unknown(tag))
		}
	}
	catalog.gates = append(catalog.gates, g)
	return func() bool {
		for _, tag := range c.tags {
			if c.holds(state, tag) {
				return true
			}
		}
		g.skipEventsIfClosed(state)
		return false
	}
}

func (g gate) skipEventsIfClosed(state *State) {
	if !slices.ContainsFunc(g.tags, state.IsOpen) {
		g.system.SkipEvents()
	}
}
