package vm

// This file has the usual step of shoal.each, as jit/each.go has for generated code. Its whole
// meaning is the host's. The iterator's first upvalue is a userdata of words: the offset of the
// next entity, and then the entities. The second is a list with a blank view of each component.

// stepEach runs an Iterate whose function is that of shoal.each.
func (vm *VM) stepEach(in *instruction, f ref) {
	vm.top = vm.base + ref(in.top)*word
	if vm.nextEntity(in, f) {
		vm.fuel -= nativeCost
		vm.pc += stride
		return
	}
	vm.takeRow(in, vm.natives[vm.closure(f).code].next(tagged(tagFunction, f)))
	for _, a := range vm.columns.Loop(tagged(tagFunction, f)) {
		vm.keepStorage(a.To)
	}
}

// nextEntity gives the loop's variables the next entity and its views, and says whether it
// could. It leaves to the host the end of the loop, an entity that has lost a component, and
// upvalues that a damaged save has made.
func (vm *VM) nextEntity(in *instruction, f ref) bool {
	m := vm.memory
	if m.closure(f).upvalues != 2 {
		return false
	}
	rows := m.cell(*m.upvalue(f, 0)).value
	blanks := m.cell(*m.upvalue(f, 1)).value
	if rows>>48 != tagUserdata || !blanks.IsTable() {
		return false
	}
	list := m.userdata(rows.ref())
	components := m.table(blanks.ref())
	if list.serial < vm.barrier || list.size < word || components.length == 0 || uint32(in.c) > components.length+1 {
		return false
	}

	// Take the entity at the cursor.
	cursor := m.value(rows.ref() + sizeofUserdata)
	if *cursor > Value(list.size-word) {
		return false
	}
	entity := uint64(*m.value(rows.ref() + sizeofUserdata + ref(*cursor)))
	if uint32(entity) >= 1<<IndexBits-1 || entity>>32 >= 1<<(ViewBits-IndexBits) {
		return false
	}
	bits := Value(entity>>32<<IndexBits) | Value(uint32(entity))

	// The variables are dead until the instruction ends, so they can be written before its last check.
	variables := registers{m.at(vm.top)}
	for i := range components.length {
		blank := *m.nth(components.items, i)
		kind, _ := blank.View()
		if kind >= len(vm.storages) || blank != View(kind, 0) {
			return false
		}
		s := vm.storages[kind]
		if s == nil || s.Index == nil || s.Offset != 0 {
			return false
		}
		data := s.Index.Find(entity, s.Size)
		if data == nil {
			return false
		}
		vm.Bind(blank|bits, data, *s.Mode&s.Writable != 0)
		if i+1 < uint32(in.c) {
			*variables.at(uint8(i + 1)) = blank | bits
		}
	}
	*variables.at(0) = tagEntity<<48 | bits
	*cursor += word
	return true
}
