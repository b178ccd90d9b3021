package render

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/graph"
	"github.com/shoal/shoal/internal/suggest"
)

// The built-in passes, in their order.
const (
	TargetsPass = "targets" // the views of cameras that have a Target
	WorldPass   = "world"   // the views on the screen
	ScreenPass  = "screen"  // what is fixed to the screen
)

// Pass is one step in drawing a frame, and a node of the render graph. Passes run
// in an order that keeps every After and Before, and otherwise as they were added.
type Pass struct {
	Name          string
	After, Before []string
	// Draw gets the list in logical pixels of the screen. Its transform, clip and
	// target are restored afterwards.
	Draw func(l *draw.List)
}

// AddPass adds a pass to every frame from now on. A name that is taken or unknown,
// or a circle of passes, makes the next frame fail with an error that names them.
func (c *Canvas) AddPass(p Pass) {
	c.passes.all = append(c.passes.all, p)
	c.passes.sorted = nil
}

// RemovePass removes the pass of a name, if there is one.
func (c *Canvas) RemovePass(name string) {
	c.passes.all = slices.DeleteFunc(c.passes.all, func(p Pass) bool { return p.Name == name })
	c.passes.sorted = nil
}

// passes is the render graph.
type passes struct {
	all    []Pass // as they were added
	sorted []Pass // nil after a change
}

// worldIsLowest reports whether no pass of the game's comes before that of the world.
func (ps *passes) worldIsLowest() bool {
	first := slices.IndexFunc(ps.sorted, func(p Pass) bool { return p.Name != TargetsPass })
	return first >= 0 && ps.sorted[first].Name == WorldPass
}

// inOrder sorts the passes, if they have changed.
func (ps *passes) inOrder() ([]Pass, error) {
	if ps.sorted != nil {
		return ps.sorted, nil
	}
	var g graph.Graph[string]
	byName := map[string]Pass{}
	for _, p := range ps.all {
		isNew := g.Add(p.Name)
		if !isNew {
			return nil, fmt.Errorf("two render passes are named %q", p.Name)
		}
		if p.Draw == nil {
			return nil, fmt.Errorf("render pass %q has no Draw function", p.Name)
		}
		byName[p.Name] = p
		for _, first := range p.After {
			g.Order(first, p.Name)
		}
		for _, then := range p.Before {
			g.Order(p.Name, then)
		}
	}
	names, err := g.Sort()
	if unknown, ok := errors.AsType[*graph.UnknownError[string]](err); ok {
		return nil, fmt.Errorf("render pass %q is ordered against %q, which does not exist%s",
			unknown.Other, unknown.Node, suggest.Hint(unknown.Node, slices.Sorted(maps.Keys(byName))))
	} else if err != nil {
		return nil, fmt.Errorf("render passes: %w", err)
	}
	for _, name := range names {
		ps.sorted = append(ps.sorted, byName[name])
	}
	return ps.sorted, nil
}
