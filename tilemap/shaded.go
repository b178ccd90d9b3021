package tilemap

import (
	"fmt"
	"slices"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/suggest"
)

// ShadedLayer has the entity's Material or SpriteEffects draw one layer of the map that is its
// parent. Those of the map's own entity draw all the other layers.
type ShadedLayer struct {
	// Name is that of a layer or a group, in any letter case.
	Name string
}

// StableName keeps the name clear of a game's own.
func (ShadedLayer) StableName() string { return "tilemap.ShadedLayer" }

type shadedLayerNode struct {
	Entity ecs.Entity
	Layer  *ShadedLayer `ecs:"read"`
}

// shaderOf returns the entity whose material draws a layer of a map's entity. Of several that
// name it, that is the one with the highest index.
func (r *mapRenderer) shaderOf(holder ecs.Entity, l *layer) ecs.Entity {
	chosen := holder
	for n := range r.shaded.All() {
		outranks := chosen == holder || n.Entity.Index() > chosen.Index()
		if outranks && r.tree.Parent(n.Entity) == holder && isNamed(l.Layer, []string{n.Layer.Name}) {
			chosen = n.Entity
		}
	}
	return chosen
}

// checkShadedLayers returns an error if a child of a map's entity names a layer that it lacks.
func (r *mapRenderer) checkShadedLayers(holder ecs.Entity, m *Map) error {
	for n := range r.shaded.All() {
		name := n.Layer.Name
		if r.tree.Parent(n.Entity) != holder || slices.ContainsFunc(m.layers, func(l layer) bool { return isNamed(l.Layer, []string{name}) }) {
			continue
		}
		var names []string
		for i := range m.layers {
			names = append(names, m.layers[i].Name)
		}
		return fmt.Errorf("ShadedLayer of entity %v: the map has no layer %q%s", n.Entity, name, suggest.Hint(name, names))
	}
	return nil
}
