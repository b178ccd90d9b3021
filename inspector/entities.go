package inspector

import (
	"slices"
	"strconv"
	"strings"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
)

// entityList is the rows of the Entities tab. With no search they are the world's
// own chunks, so listing a million entities copies none.
type entityList struct {
	all    *ecs.Query[struct{ Entities []ecs.Entity }]
	search string
	sought string // what found answers
	found  []ecs.Entity
	runs   [][]ecs.Entity
}

func (l *entityList) at(row int) ecs.Entity {
	for _, run := range l.runs {
		if row < len(run) {
			return run[row]
		}
		row -= len(run)
	}
	return ecs.Entity{}
}

// locate returns the number of rows, and that of e or -1.
func (l *entityList) locate(e ecs.Entity) (rows, row int) {
	row = -1
	for _, run := range l.runs {
		if row < 0 {
			if i := slices.Index(run, e); i >= 0 {
				row = rows + i
			}
		}
		rows += len(run)
	}
	return rows, row
}

func (p *panels) showEntities() {
	u, l := p.ui, &p.entities
	u.Row(48, 0)
	u.Note("Search")
	u.TextField("##search", &l.search)
	p.listEntities()
	rows, row := l.locate(p.Selected)
	if u.List("##entities", min(max(p.world.Len(), 4), p.roomForRows(260)), rows, &row, func(i int) (string, string) { return p.describe(l.at(i)) }) {
		p.Selected = l.at(row)
	}
	if l.sought != "" {
		u.Note(grouped(rows) + " found by component, name, tag, group or id.")
	}
	u.Checkbox("Click the game to pick", &p.picking)
}

// roomForRows returns how many rows of a list fit beside other widgets of a height.
func (p *panels) roomForRows(others float32) int {
	return int(geom.Clamp((p.ui.Screen().Y-others)/21, 3, 14))
}

func (p *panels) listEntities() {
	l := &p.entities
	if l.all == nil {
		l.all = ecs.QueryOf[struct{ Entities []ecs.Entity }](p.world)
	}
	l.runs = l.runs[:0]
	for c := range l.all.Chunks() {
		l.runs = append(l.runs, c.Entities)
	}
	search := strings.TrimSpace(strings.ToLower(l.search))
	if search != "" && (search != l.sought || p.fresh) {
		l.found = l.found[:0]
		for _, run := range l.runs {
			l.found = append(l.found, run...)
			kept := l.found[len(l.found)-len(run):]
			for word := range strings.FieldsSeq(search) {
				kept = p.keepMatches(kept, word)
			}
			l.found = l.found[:len(l.found)-len(run)+len(kept)]
		}
	}
	l.sought = search
	if search != "" {
		l.runs = append(l.runs[:0], l.found)
	}
}

// keepMatches narrows entities of one chunk to those that a word describes.
func (p *panels) keepMatches(chunk []ecs.Entity, word string) []ecs.Entity {
	if len(chunk) == 0 {
		return chunk
	}
	matches := func(text string) bool { return strings.Contains(strings.ToLower(text), word) }
	var pooled []*ecs.Field
	for _, c := range p.world.ComponentTypes() {
		switch {
		case !matches(c.Name):
		case c.Storage == ecs.Sparse:
			pooled = append(pooled, p.whole(c.Name))
		case p.whole(c.Name).Get(chunk[0]).IsValid():
			return chunk
		}
	}
	number, _, _ := strings.Cut(word, "v") // an id is written 12 or 12v3
	index, err := strconv.ParseUint(number, 10, 32)
	var texts []string
	return slices.DeleteFunc(chunk, func(e ecs.Entity) bool {
		texts = p.appendLabels(texts[:0], e)
		return (err != nil || e.Index() != uint32(index)) && !slices.ContainsFunc(texts, matches) &&
			!slices.ContainsFunc(pooled, func(f *ecs.Field) bool { return f.Get(e).IsValid() })
	})
}

func (p *panels) appendLabels(dst []string, e ecs.Entity) []string {
	if name := p.labels.Name(e); name != "" {
		dst = append(dst, name)
	}
	return p.labels.AppendGroups(p.labels.AppendTags(dst, e), e)
}

// whole returns a reader of all of a component that the world knows.
func (p *panels) whole(component string) *ecs.Field {
	if p.fields[component] == nil {
		store, err := ecs.DynamicOf(p.world, component)
		if err == nil {
			p.fields[component], err = store.Field("")
		}
		if err != nil {
			panic("inspector: " + err.Error())
		}
	}
	return p.fields[component]
}

// describe returns what an entity is called, or else made of, and its id.
func (p *panels) describe(e ecs.Entity) (what, id string) {
	if !p.world.Alive(e) {
		return "gone", e.String()
	}
	words := p.appendLabels(nil, e)
	if len(words) == 0 {
		for _, c := range p.components(e, gameFirst) {
			words = append(words, c.Name)
		}
	}
	return strings.Join(words, ", "), e.String()
}

func (p *panels) showSpawn() {
	u, names := p.ui, ecs.PrefabsOf(p.world).Names()
	if len(names) == 0 {
		u.Note("This game has no prefabs. Define one with ecs.DefinePrefab, or pick an entity and clone it.")
		return
	}
	p.placing, p.prefab = true, min(p.prefab, len(names)-1)
	u.List("##prefabs", min(max(len(names), 3), p.roomForRows(280)), len(names), &p.prefab, func(i int) (string, string) { return names[i], "" })
	u.Row(48, 0, 0)
	u.Note("At")
	for _, axis := range [...]struct {
		label string
		value *float32
	}{{"##spawn.X", &p.spot.X}, {"##spawn.Y", &p.spot.Y}} {
		if v := float64(*axis.value); u.Number(axis.label, &v, 1) {
			*axis.value = float32(geom.Clamp(v, -1e30, 1e30))
		}
	}
	if u.Button("Spawn " + names[p.prefab] + "##spawn") {
		p.outbox.add(edit{Do: spawn, Name: names[p.prefab], At: p.spot})
	}
	u.Checkbox("Click the game to set the place", &p.picking)
}
