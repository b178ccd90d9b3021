package inspector

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/ui"
)

// showSelected waits for any typing to end before it follows the selection, since
// the click that ends it may also pick another entity.
func (p *panels) showSelected() {
	if !p.ui.Typing() {
		p.shownEntity = p.Selected
	}
	e := p.shownEntity
	open := e != ecs.Entity{} && p.Open
	if !open {
		return
	}
	options := ui.WindowOptions{Anchor: geom.Vec2{X: 1}, Offset: geom.Vec2{X: -margin, Y: margin}, Width: 300, Open: &open}
	title := strings.TrimSpace(cmp.Or(p.labels.Name(e), "Entity") + " " + e.String())
	p.ui.Window(literal(title)+"##selected", options, func() {
		if p.world.Alive(e) {
			p.showEntity(e)
		} else {
			p.ui.Note("This entity has been despawned.")
		}
	})
	if !open {
		p.Selected = ecs.Entity{}
	}
}

func (p *panels) showEntity(e ecs.Entity) {
	u := p.ui
	u.Row(0, 0)
	if u.Button("Clone") {
		p.outbox.add(edit{Do: clone, Entity: e})
	}
	if u.Button("Despawn") {
		p.outbox.add(edit{Do: despawn, Entity: e})
	}
	if tags := p.labels.AppendTags(nil, e); len(tags) > 0 {
		u.Value("Tags", strings.Join(tags, ", "))
	}
	if groups := p.labels.AppendGroups(nil, e); len(groups) > 0 {
		u.Value("Groups", strings.Join(groups, ", "))
	}
	p.showFamily(e)
	var tags []string
	for _, c := range p.components(e, shortFirst) {
		if c.Type.Size() == 0 {
			tags = append(tags, c.Name)
			continue
		}
		p.showValue(field{edit: edit{Do: setField, Entity: e, Name: c.Name}, label: c.Name}, p.componentReader(c.Name).Get(e))
	}
	if len(tags) > 0 {
		u.Note("Also " + strings.Join(tags, ", "))
	}
}

func (p *panels) showFamily(e ecs.Entity) {
	tree := ecs.TreeOf(p.world)
	if parent := tree.Parent(e); parent != (ecs.Entity{}) {
		p.showLink("Parent", parent)
	}
	children := slices.Collect(tree.Children(e))
	if len(children) == 0 {
		return
	}
	p.ui.Tree("Children ("+withCommas(len(children))+")##children", false, func() {
		row := -1
		if p.ui.List("##child", min(len(children), 6), len(children), &row, func(i int) (string, string) { return p.describe(children[i]) }) {
			p.Selected = children[row]
		}
	})
}

// components returns those of e in the order of a rank, and then of their names.
func (p *panels) components(e ecs.Entity, rank func(reflect.Type) int) []ecs.ComponentInfo {
	all := p.world.Components(e)
	slices.SortStableFunc(all, func(a, b ecs.ComponentInfo) int { return rank(a.Type) - rank(b.Type) })
	return all
}

// gameFirst ranks a game's own components, which say most about an entity, before
// those that nearly everything has.
func gameFirst(t reflect.Type) int {
	switch t.PkgPath() {
	case reflect.TypeFor[render.Sprite]().PkgPath():
		return 2
	case reflect.TypeFor[motion.Position]().PkgPath():
		return 3
	}
	return 1
}

// shortFirst ranks the components that fit on one row before those with headings.
func shortFirst(t reflect.Type) int {
	if s := schema.Of(t); s.Kind != schema.Struct || isVector(s) || isWrapper(s) {
		return 0
	}
	return gameFirst(t)
}
