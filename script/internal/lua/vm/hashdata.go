package vm

// HashData hashes the table under a key of the registry, and the tables that it leads to, by
// what they hold. Unlike [VM.Hash], it is the same for two versions of a game that keep the
// same data: it leaves out serial numbers, metatables, classes and the insides of functions
// and coroutines. It is several times slower. No call may be under way.
func (vm *VM) HashData(root string) uint64 {
	vm.mustBeIdle()
	vm.EnterTick()
	d := dataHasher{walker: vm.beginWalk(), numbers: map[ref]uint64{}, machine: vm}
	for i, key := range vm.keys(vm.table(vm.registry).shape) {
		if key.IsString() && vm.text(key.ref()) == root { // looking it up could make a string
			d.word(vm.slots(vm.registry)[i])
		}
	}
	var sum uint64
	for i := 0; i < len(d.tables); i++ {
		r := d.tables[i]
		for _, item := range vm.items(r) {
			sum = mix(sum, d.word(item))
		}
		var fields uint64 // a sum, since their order is no part of the data
		keys := vm.keys(vm.table(r).shape)
		for slot, v := range vm.slots(r) {
			if v != Nil {
				fields += mix(mix(0, d.word(keys[slot])), d.word(v))
			}
		}
		sum = mix(sum, fields)
	}
	return sum
}

// dataHasher numbers tables in the order that they are met.
type dataHasher struct {
	*walker
	machine *VM
	numbers map[ref]uint64
	tables  []ref
}

// word returns what stands for a value.
func (d *dataHasher) word(v Value) uint64 {
	if !v.isObject() {
		return d.list(0, v)
	}
	r := v.ref()
	if v.IsTable() && d.numbers[r] == 0 && !d.isClass(r) {
		d.tables = append(d.tables, r)
		d.numbers[r] = uint64(len(d.tables))
	}
	return uint64(v)>>48<<48 | d.numbers[r]
}

func (d *dataHasher) isClass(r ref) bool {
	return d.machine.slotValue(r, d.machine.names[nameIndex]) != Nil
}
