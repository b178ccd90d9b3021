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
	all      *ecs.Query[struct{ Entities []ecs.Entity }]
	search   string
	searched string // the search whose results are in found
	found    []ecs.Entity
	chunks   [][]ecs.Entity
}

func (l *entityList) at(row int) ecs.Entity {
	for _, run := range l.chunks {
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
	for _, run := range l.chunks {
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
	u := p.ui
	l := &p.entities
	u.Row(48, 0)
	u.Note("Search")
	u.TextField("##search", &l.search)
	p.listEntities()
	rows, row := l.locate(p.Selected)
	visible := min(max(p.world.Len(), 4), p.roomForRows(260))
	describe := func(i int) (string, string) { return p.describe(l.at(i)) }
	if u.List("##entities", visible, rows, &row, describe) {
		p.Selected = l.at(row)
	}
	if l.searched != "" {
		u.Note(withCommas(rows) + " found by component, name, tag, group or id.")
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
	l.chunks = l.chunks[:0]
	for c := range l.all.Chunks() {
		l.chunks = append(l.chunks, c.Entities)
	}

	// To search, append each chunk to the results and filter it there, word by word.
	search := strings.TrimSpace(strings.ToLower(l.search))
	if search != "" && (search != l.searched || p.refresh) {
		l.found = l.found[:0]
		for _, run := range l.chunks {
			l.found = append(l.found, run...)
			kept := l.found[len(l.found)-len(run):]
			for word := range strings.FieldsSeq(search) {
				kept = p.keepMatches(kept, word)
			}
			l.found = l.found[:len(l.found)-len(run)+len(kept)]
		}
	}
	l.searched = search
	if search != "" {
		l.chunks = append(l.chunks[:0], l.found)
	}
}

// keepMatches narrows entities of one chunk to those that a word describes.
func (p *panels) keepMatches(chunk []ecs.Entity, word string) []ecs.Entity {
	if len(chunk) == 0 {
		return chunk
	}
	matches := func(text string) bool { return strings.Contains(strings.ToLower(text), word) }

	// A component of the chunk's table matches all its entities at once. One in a pool
	// must be looked up for each.
	var pooled []*ecs.Field
	for _, c := range p.world.ComponentTypes() {
		switch {
		case !matches(c.Name):
		case c.Storage == ecs.Sparse:
			pooled = append(pooled, p.componentReader(c.Name))
		case p.componentReader(c.Name).Get(chunk[0]).IsValid():
			return chunk
		}
	}

	// Otherwise keep those whose id, labels or pooled components match.
	number, _, _ := strings.Cut(word, "v") // an id is written 12 or 12v3
	index, err := strconv.ParseUint(number, 10, 32)
	var texts []string
	return slices.DeleteFunc(chunk, func(e ecs.Entity) bool {
		texts = p.appendLabels(texts[:0], e)
		isID := err == nil && e.Index() == uint32(index)
		has := func(f *ecs.Field) bool { return f.Get(e).IsValid() }
		return !isID && !slices.ContainsFunc(texts, matches) && !slices.ContainsFunc(pooled, has)
	})
}

func (p *panels) appendLabels(dst []string, e ecs.Entity) []string {
	if name := p.labels.Name(e); name != "" {
		dst = append(dst, name)
	}
	return p.labels.AppendGroups(p.labels.AppendTags(dst, e), e)
}

// componentReader returns a reader of all of a component that the world knows.
func (p *panels) componentReader(component string) *ecs.Field {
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
	u := p.ui
	names := ecs.PrefabsOf(p.world).Names()
	if len(names) == 0 {
		u.Note("This game has no prefabs. Define one with ecs.DefinePrefab, or pick an entity and clone it.")
		return
	}
	p.placing = true
	p.prefab = min(p.prefab, len(names)-1)
	visible := min(max(len(names), 3), p.roomForRows(280))
	u.List("##prefabs", visible, len(names), &p.prefab, func(i int) (string, string) { return names[i], "" })
	u.Row(48, 0, 0)
	u.Note("At")
	for _, axis := range [...]struct {
		label string
		value *float32
	}{{"##spawn.X", &p.spawnAt.X}, {"##spawn.Y", &p.spawnAt.Y}} {
		if v := float64(*axis.value); u.Number(axis.label, &v, 1) {
			*axis.value = float32(geom.Clamp(v, -1e30, 1e30))
		}
	}
	if u.Button("Spawn " + names[p.prefab] + "##spawn") {
		p.outbox.add(edit{Do: spawn, Name: names[p.prefab], At: p.spawnAt})
	}
	u.Checkbox("Click the game to set the place", &p.picking)
}
