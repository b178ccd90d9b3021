package vm

import (
	"maps"
	"slices"

	"github.com/shoal/shoal/script/internal/lua/compile"
)

// nativeGone stands in for a function that the code no longer has. It does nothing.
const nativeGone = "vm.gone"

// noPartner is the index of what has no counterpart.
const noPartner = -1

// library finds today's code for the files that images name.
type library struct {
	vm *VM
	// named and digested have the files that the top level ran.
	named    map[string][]*file
	digested map[uint64]*file
	// later has those that only ticks loaded, or nil for one that cannot be had.
	later map[[2]string]*file
	// loadsText says that some of those files may compile a string.
	loadsText bool
}

func (vm *VM) newLibrary() *library {
	lib := &library{vm: vm, named: map[string][]*file{}, digested: map[uint64]*file{}, later: map[[2]string]*file{}}
	for _, chunk := range vm.program.chunks {
		f := describeFile(chunk)
		if lib.digested[f.digest] == nil {
			lib.digested[f.digest] = f
			lib.loadsText = lib.loadsText || mayLoadText(chunk)
			lib.named[f.name] = append(lib.named[f.name], f)
		}
	}
	return lib
}

// find returns today's version of a file, or nil.
func (lib *library) find(old *file) *file {
	if f := lib.digested[old.digest]; f != nil {
		return f
	}
	if namesakes := lib.named[old.name]; len(namesakes) == 1 && old.text == "" {
		return namesakes[0]
	}
	key := [2]string{old.name, old.text}
	f, ok := lib.later[key]
	if !ok {
		f = lib.compile(old)
		lib.later[key] = f
	}
	return f
}

func (lib *library) compile(old *file) *file {
	if old.text != "" {
		if !lib.loadsText {
			return nil // else a save could bring code into a game that takes none
		}
		chunk, err := compile.Source(old.name, old.text)
		if err != nil {
			return nil
		}
		chunk.Text = old.text
		return describeFile(chunk)
	}
	if lib.vm.config.Source == nil {
		return nil
	}
	chunk, err := lib.vm.config.Source(old.name)
	if err != nil {
		return nil // its functions are named as lost
	}
	lib.loadsText = lib.loadsText || mayLoadText(chunk)
	return describeFile(chunk)
}

// mayLoadText reports whether a script names a function that compiles a string.
func mayLoadText(chunk *compile.Chunk) bool {
	last := ""
	for _, in := range chunk.Code {
		name := chunk.Constants[in.K].Text
		if name == "loadstring" || name == "load" && last != "shoal" {
			return chunk.File != Builtin
		}
		last = name
	}
	return false
}

// binding ties a file of an image to today's code.
type binding struct {
	now *file
	// functions has the index in now of each of the file's functions, or noPartner.
	functions []int
}

// bind returns a binding for each of an image's files, and says whether all are unchanged.
func (lib *library) bind(m *image) (bindings []binding, unchanged bool) {
	for _, old := range m.files {
		if old.text == "" {
			lib.find(old) // first, since one of these may have compiled the strings
		}
	}
	unchanged = true
	for _, old := range m.files {
		now := lib.find(old)
		b := binding{now, slices.Repeat([]int{noPartner}, len(old.functions))}
		if now != nil {
			pairFunctions(old, now, b.functions)
		}
		unchanged = unchanged && now != nil && now.digest == old.digest
		bindings = append(bindings, b)
	}
	return bindings, unchanged
}

// pairFunctions finds each function's successor. Namesakes are told apart by their code and
// then by their order, since a new one changes the numbers of those after it.
func pairFunctions(old, now *file, successors []int) {
	type group struct {
		indexes []int
		hashes  []uint64
	}
	byStem := func(f *file) map[string]group {
		groups := map[string]group{}
		for i, s := range f.functions {
			stem := s.stem()
			groups[stem] = group{append(groups[stem].indexes, i), append(groups[stem].hashes, s.hash)}
		}
		return groups
	}
	after := byStem(now)
	taken := make([]bool, len(now.functions))
	for stem, before := range byStem(old) {
		for i, j := range align(before.hashes, after[stem].hashes) {
			if j != noPartner {
				successors[before.indexes[i]] = after[stem].indexes[j]
				taken[after[stem].indexes[j]] = true
			}
		}
	}

	// What is left may have been renamed.
	unclaimed := map[uint64]int{}
	for j, s := range now.functions {
		if !taken[j] {
			unclaimed[s.hash] = j
		}
	}
	for i, s := range old.functions {
		if j, ok := unclaimed[s.hash]; ok && successors[i] == noPartner {
			successors[i] = j
			delete(unclaimed, s.hash)
		}
	}
}

// align pairs the items of a list with those of its next version: equal ones first, and
// then each of the rest with what follows the partner of the one before it.
func align(before, after []uint64) []int {
	places := map[uint64][]int{}
	for j, x := range after {
		places[x] = append(places[x], j)
	}
	partners := slices.Repeat([]int{noPartner}, len(before))
	taken := make([]bool, len(after))
	for i, x := range before {
		if list := places[x]; len(list) > 0 {
			partners[i] = list[0]
			taken[list[0]] = true
			places[x] = list[1:]
		}
	}
	next := 0
	for i := range before {
		if partners[i] == noPartner && next < len(after) && !taken[next] {
			partners[i] = next
			taken[next] = true
		}
		if partners[i] != noPartner {
			next = partners[i] + 1
		}
	}
	return partners
}

// markStaleThreads marks as lost the threads that wait in a function whose code has changed.
func markStaleThreads(m *image, bindings []binding) {
	for i := range m.nodes {
		thread := &m.nodes[i]
		if len(thread.calls) == 0 {
			continue
		}
		for _, values := range thread.frames() {
			f := m.node(values[0])
			if !f.isScript() {
				continue
			}
			old := m.files[f.file]
			b := bindings[f.file]
			successor := b.functions[f.function]
			if successor == noPartner || b.now.functions[successor].hash != old.functions[f.function].hash {
				thread.lost = "a coroutine that waited in " + old.title(f.function)
			}
		}
	}
}

// linker gives an image's closures today's code, and ends the threads that cannot go on.
type linker struct {
	*image
	vm       *VM
	changed  bool
	bindings []binding
	// outermost has the variables that files declare, for functions that have come to use one.
	outermost map[cellName]Value
}

// link readies an image for building, and returns what is lost.
func (l *linker) link(bindings []binding) []string {
	l.bindings = bindings
	for i := range len(l.nodes) { // the cells that it adds need nothing
		if l.nodes[i].kind == kindClosure {
			l.linkClosure(ref(i))
		}
	}
	for i, b := range bindings {
		l.files[i] = b.now
	}
	if l.changed {
		l.prune()
	}
	v := verifier{image: l.image, demands: map[site][]demand{}}
	for i := range l.nodes {
		if n := &l.nodes[i]; len(n.calls) > 0 && !n.restarted {
			endUnlessSound(n, &v)
		}
	}

	// A coroutine that only frames had resumed begins again as the world has it.
	var forks []Value
	for f := range slices.Chunk(l.forks, 3) {
		if l.node(f[1]).lost == "" {
			forks = append(forks, f...)
		}
	}
	l.forks = forks

	if !slices.ContainsFunc(l.nodes, func(n node) bool { return n.lost != "" }) {
		return nil
	}
	l.prune() // only what is still in use matters
	var lost []string
	for i := range l.nodes {
		if l.nodes[i].lost != "" {
			lost = append(lost, l.nodes[i].lost)
		}
	}
	slices.Sort(lost)
	return slices.Compact(lost)
}

func endUnlessSound(thread *node, v *verifier) {
	if thread.lost == "" && !v.isSound(thread) {
		thread.lost = "a coroutine that does not fit its code"
	}
	if thread.lost != "" {
		thread.status = Dead
		thread.values = nil
		thread.calls = nil
	}
}

func (l *linker) linkClosure(r ref) {
	n := l.nodes[r]
	if !n.isScript() {
		if _, ok := l.vm.nativeIDs[l.strings[n.text.ref()]]; !ok {
			l.drop(r, l.strings[n.text.ref()])
		}
		return
	}
	old := l.files[n.file]
	b := l.bindings[n.file]
	successor := b.functions[n.function]
	if successor == noPartner {
		l.drop(r, old.title(n.function))
		return
	}
	before := old.functions[n.function]
	after := b.now.functions[successor]
	l.nodes[r].function = uint32(successor)
	if slices.Equal(before.upvalues, after.upvalues) {
		return
	}

	// Each upvalue is the one that had its name, or else a variable of the new top level.
	cells := make([]Value, len(after.upvalues))
	for i, up := range after.upvalues {
		j := slices.IndexFunc(before.upvalues, func(v variable) bool { return v.name == up.name })
		shared := l.outermost[cellName{b.now.name, up.name}]
		switch {
		case j >= 0 && (before.upvalues[j].outermost || !up.outermost || !shared.isObject()):
			cells[i] = n.values[j]
		case up.outermost && shared.isObject():
			cells[i] = shared
		default:
			l.serial++
			cells[i] = l.add(node{kind: kindCell, serial: l.serial, link: Nil, text: Nil, values: []Value{Nil}})
			l.node(cells[i]).lost = "the variable " + up.name + " of " + old.title(n.function)
		}
	}
	l.nodes[r].values = cells
}

// drop makes a closure one that does nothing, so that what holds it keeps its form.
func (l *linker) drop(r ref, title string) {
	l.nodes[r].text = l.addString(nativeGone)
	l.nodes[r].values = nil
	l.nodes[r].lost = "the function " + title
}

// renumberViews gives an image's views this machine's kinds. Those that have none become nil.
func (vm *VM) renumberViews(m *image) {
	kinds := map[int]int{}
	for _, old := range slices.Sorted(maps.Keys(m.views)) {
		if kind, ok := vm.views.ViewKind(m.views[old]); ok {
			kinds[old] = kind
		}
	}
	m.rewrite(func(v Value) Value {
		if !v.isView() {
			return v
		}
		old, bits := v.View()
		if kind, ok := kinds[old]; ok {
			return View(kind, bits)
		}
		return Nil
	})
}
