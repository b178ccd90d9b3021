package vm

import (
	"container/heap"
	"slices"
)

// matcher pairs the objects that two versions of the top level made. The two images have
// the same strings, so that values other than objects compare as they are.
//
// A pair is proposed by each name that leads to both: a variable, a key, a function's name,
// or a place in a list. Names can disagree, as when "local current = menu" has become
// "local current = game", so the proposals are taken in order of how alike their objects are.
type matcher struct {
	old, now *image
	// bindings ties the files of old to today's code, which the files of now are.
	bindings []binding
	// partners has the object of now for each node of old, or Nil.
	partners []Value
	taken    []bool
	queue    proposals
	proposed map[[2]Value]bool
	// waiting has the values that two tables hold under a key of old that has no partner yet.
	waiting map[Value][]keyed
	indexes map[Value]map[Value]Value
}

type keyed struct{ value, table Value }

type proposal struct {
	old, now Value
	rank     int
	order    int
}

// proposals is a heap with the highest rank on top, and of those the earliest.
type proposals []proposal

func (p proposals) Len() int      { return len(p) }
func (p proposals) Swap(i, j int) { p[i], p[j] = p[j], p[i] }
func (p proposals) Less(i, j int) bool {
	return p[i].rank > p[j].rank || p[i].rank == p[j].rank && p[i].order < p[j].order
}
func (p *proposals) Push(x any) { *p = append(*p, x.(proposal)) }
func (p *proposals) Pop() any {
	last := (*p)[len(*p)-1]
	*p = (*p)[:len(*p)-1]
	return last
}

// A proposal's rank is the likeness of its objects, up to alike, plus one of the others.
const (
	alike   = 100
	byPlace = 0
	byName  = alike / 2
	certain = 2 * alike
	// sampled is how many of a table's keys stand for it.
	sampled = 32
)

// cellName is a variable that a file's top level declares.
type cellName struct{ file, name string }

// outermostCells returns the cells of such variables. A name that has several has Nil.
func (m *image) outermostCells() (cells map[cellName]Value, names []cellName) {
	cells = map[cellName]Value{}
	for i := range m.nodes {
		n := &m.nodes[i]
		if !n.isScript() {
			continue
		}
		for j, up := range m.files[n.file].functions[n.function].upvalues {
			name := cellName{m.files[n.file].name, up.name}
			switch known, ok := cells[name]; {
			case !up.outermost:
			case !ok:
				cells[name] = n.values[j]
				names = append(names, name)
			case known != n.values[j]:
				cells[name] = Nil
			}
		}
	}
	return cells, names
}

// match returns the object of now for each node of old, or Nil.
func match(old, now *image, bindings []binding) []Value {
	m := &matcher{
		old: old, now: now, bindings: bindings,
		partners: slices.Repeat([]Value{Nil}, len(old.nodes)),
		taken:    make([]bool, len(now.nodes)),
		proposed: map[[2]Value]bool{},
		waiting:  map[Value][]keyed{},
		indexes:  map[Value]map[Value]Value{},
	}
	for i, root := range old.roots {
		m.propose(root, now.roots[i], certain)
	}
	before, names := old.outermostCells()
	after, _ := now.outermostCells()
	for _, name := range names {
		m.propose(before[name], after[name], certain)
	}
	m.proposeFunctions()

	for len(m.queue) > 0 {
		p := heap.Pop(&m.queue).(proposal)
		if m.partners[p.old.ref()] == Nil && !m.taken[p.now.ref()] {
			m.accept(p.old, p.now)
		}
	}
	return m.partners
}

// code stands for a closure's function in today's code. It is 0 if there is none.
func (m *matcher) code(in *image, n *node) uint64 {
	if !n.isScript() {
		return uint64(n.text)
	}
	f := in.files[n.file]
	function := int(n.function)
	if in == m.old {
		f = m.bindings[n.file].now
		function = m.bindings[n.file].functions[n.function]
	}
	if function == noPartner {
		return 0
	}
	return mix(f.digest, uint64(function))
}

// proposeFunctions pairs the functions of which each top level made just one closure.
func (m *matcher) proposeFunctions() {
	single := func(in *image) map[uint64]Value {
		closures := map[uint64]Value{}
		for i := range in.nodes {
			if in.nodes[i].kind != kindClosure {
				continue
			}
			code := m.code(in, &in.nodes[i])
			_, several := closures[code]
			closures[code] = tagged(tagFunction, ref(i))
			if several {
				closures[code] = Nil
			}
		}
		return closures
	}
	before := single(m.old)
	after := single(m.now)
	for i := range m.old.nodes {
		if n := &m.old.nodes[i]; n.kind == kindClosure {
			code := m.code(m.old, n)
			m.propose(before[code], after[code], certain)
		}
	}
}

func (m *matcher) propose(old, now Value, rank int) {
	if !old.isObject() || old>>48 != now>>48 || m.partners[old.ref()] != Nil || m.proposed[[2]Value{old, now}] {
		return
	}
	likeness := m.likeness(old, now)
	if old.IsFunction() && likeness == 0 && (rank == byPlace || m.code(m.old, m.old.node(old)) != 0) {
		return // only a function that is gone can be succeeded by another that has its key
	}
	m.proposed[[2]Value{old, now}] = true
	heap.Push(&m.queue, proposal{old, now, rank + likeness, len(m.proposed)})
}

// gist stands for a value in a way that needs no partners.
func (m *matcher) gist(in *image, v Value) uint64 {
	switch {
	case v.IsFunction():
		return m.code(in, in.node(v))
	case v.isObject():
		return uint64(v >> 48)
	}
	return uint64(v)
}

// likeness is from 0 to alike. For tables, half is for keys and half for what they hold.
func (m *matcher) likeness(old, now Value) int {
	if m.gist(m.old, old) != m.gist(m.now, now) {
		return 0
	}
	fields := m.old.node(old).fields
	if len(fields) == 0 {
		return alike
	}
	fields = fields[:min(len(fields), sampled)]
	score := 0
	for _, f := range fields {
		if v := m.get(now, f.key); v != Nil && !f.key.isObject() {
			score++
			if m.gist(m.old, f.value) == m.gist(m.now, v) {
				score++
			}
		}
	}
	return alike * score / (2 * len(fields))
}

// get returns a field of a table of now.
func (m *matcher) get(table, key Value) Value {
	fields := m.now.node(table).fields
	if len(fields) <= sampled {
		for _, f := range fields {
			if f.key == key {
				return f.value
			}
		}
		return Nil
	}
	if m.indexes[table] == nil {
		m.indexes[table] = byKey(fields)
	}
	return valueAt(m.indexes[table], key)
}

func byKey(fields []field) map[Value]Value {
	index := make(map[Value]Value, len(fields))
	for _, f := range fields {
		index[f.key] = f.value
	}
	return index
}

func valueAt(index map[Value]Value, key Value) Value {
	if v, ok := index[key]; ok {
		return v
	}
	return Nil
}

// accept pairs two objects, and proposes what they lead to.
func (m *matcher) accept(old, now Value) {
	m.partners[old.ref()] = now
	m.taken[now.ref()] = true
	for _, w := range m.waiting[old] {
		m.propose(w.value, m.get(w.table, now), byName)
	}
	before := m.old.node(old)
	after := m.now.node(now)
	m.propose(before.link, after.link, byName)
	switch {
	case before.kind == kindTable:
		m.proposeFields(before, now)
		m.proposeItems(before.values, after.values)
	case before.isScript() && after.isScript():
		names := m.now.files[after.file].functions[after.function].upvalues
		for i, up := range m.old.files[before.file].functions[before.function].upvalues {
			if j := slices.Index(names, up); j >= 0 {
				m.propose(before.values[i], after.values[j], byName)
			}
		}
	default:
		for i := range min(len(before.values), len(after.values)) {
			m.propose(before.values[i], after.values[i], byName)
		}
	}
}

func (m *matcher) proposeFields(before *node, table Value) {
	var oldKeys, newKeys []Value
	for _, f := range before.fields {
		switch {
		case !f.key.isObject():
			m.propose(f.value, m.get(table, f.key), byName)
			continue
		case m.partners[f.key.ref()] != Nil:
			m.propose(f.value, m.get(table, m.partners[f.key.ref()]), byName)
		default:
			m.waiting[f.key] = append(m.waiting[f.key], keyed{f.value, table})
		}
		oldKeys = append(oldKeys, f.key)
	}
	// The members of a set may have no other name.
	for _, f := range m.now.node(table).fields {
		if f.key.isObject() {
			newKeys = append(newKeys, f.key)
		}
	}
	m.proposeItems(oldKeys, newKeys)
}

// proposeItems pairs the objects of two lists, though others were put between them.
func (m *matcher) proposeItems(before, after []Value) {
	if !slices.ContainsFunc(before, Value.isObject) {
		return
	}
	for i, j := range align(m.labels(m.old, before), m.labels(m.now, after)) {
		if j != noPartner {
			m.propose(before[i], after[j], byPlace)
		}
	}
}

// labels returns what tells the items of a list apart: for a table, its field id or name if
// it has one, or else what it holds.
func (m *matcher) labels(in *image, list []Value) []uint64 {
	labels := make([]uint64, len(list))
	for i, v := range list {
		labels[i] = m.gist(in, v)
		if !v.IsTable() {
			continue
		}
		n := in.node(v)
		for _, item := range n.values[:min(len(n.values), sampled)] {
			labels[i] = mix(labels[i], m.gist(in, item))
		}
		for _, f := range n.fields[:min(len(n.fields), sampled)] {
			if f.key.IsString() && !f.value.isObject() && (in.strings[f.key.ref()] == "id" || in.strings[f.key.ref()] == "name") {
				labels[i] = uint64(f.value)
				break
			}
			labels[i] += mix(mix(0, m.gist(in, f.key)), m.gist(in, f.value))
		}
	}
	return labels
}
