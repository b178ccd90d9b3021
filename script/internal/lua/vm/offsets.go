package vm

import (
	"unsafe"

	"github.com/shoal/shoal/script/internal/lua/jit"
)

// layout describes the machine's types to generated code.
func layout() *jit.Layout {
	var vm VM
	at := func(offset uintptr) int32 { return int32(offset) }
	names := at(unsafe.Offsetof(vm.names))
	l := &jit.Layout{
		Arena: at(unsafe.Offsetof(vm.start)), Base: at(unsafe.Offsetof(vm.base)), PC: at(unsafe.Offsetof(vm.pc)),
		Top: at(unsafe.Offsetof(vm.top)), StackEnd: at(unsafe.Offsetof(vm.stackEnd)), Fuel: at(unsafe.Offsetof(vm.fuel)),
		Epoch: at(unsafe.Offsetof(vm.epoch)), Barrier: at(unsafe.Offsetof(vm.barrier)), Code: at(unsafe.Offsetof(vm.code)),
		Bump: at(unsafe.Offsetof(vm.bump)), Limit: at(unsafe.Offsetof(vm.limit)),
		Serial: at(unsafe.Offsetof(vm.serial)), WeakDue: at(unsafe.Offsetof(vm.weakDue)),
		Gets: at(unsafe.Offsetof(vm.gets)), Sets: at(unsafe.Offsetof(vm.sets)), Exchange: at(unsafe.Offsetof(vm.exchange)),

		StringMetatable: at(unsafe.Offsetof(vm.metatables)) + 4*int32(TypeString),
		IndexName:       names + word*int32(nameIndex),
		EqualName:       names + word*int32(nameEqual),
		OperatorNames:   names + word*int32(nameAdd),
		TypeNames:       names + word*int32(nameTypes),
	}
	l.Object.Serial = at(unsafe.Offsetof(object{}.serial))
	l.String.Length = at(unsafe.Offsetof(str{}.length))
	l.Cell.Value = at(unsafe.Offsetof(cell{}.value))
	l.Cell.Size = int32(sizeofCell)
	l.Userdata.Length = at(unsafe.Offsetof(userdata{}.size))
	l.Userdata.Size = int32(sizeofUserdata)

	l.Table.Flags = at(unsafe.Offsetof(table{}.flags))
	l.Table.SlotClass = at(unsafe.Offsetof(table{}.slotClass))
	l.Table.Shape = at(unsafe.Offsetof(table{}.shape))
	l.Table.Meta = at(unsafe.Offsetof(table{}.meta))
	l.Table.Slots = at(unsafe.Offsetof(table{}.slots))
	l.Table.Items = at(unsafe.Offsetof(table{}.items))
	l.Table.Length = at(unsafe.Offsetof(table{}.length))
	l.Table.Capacity = at(unsafe.Offsetof(table{}.capacity))
	l.Table.Size = int32(sizeofTable)

	l.Shape.Count = at(unsafe.Offsetof(shape{}.count))
	l.Shape.Index = at(unsafe.Offsetof(shape{}.index))
	l.Shape.Mask = at(unsafe.Offsetof(shape{}.mask))
	l.Shape.Size = int32(sizeofShape)

	l.Closure.Upvalues = at(unsafe.Offsetof(closure{}.upvalues))
	l.Closure.Intrinsic = at(unsafe.Offsetof(closure{}.intrinsic))
	l.Closure.Entry = at(unsafe.Offsetof(closure{}.entry))
	l.Closure.Code = at(unsafe.Offsetof(closure{}.code))
	l.Closure.Env = at(unsafe.Offsetof(closure{}.env))
	l.Closure.Size = int32(sizeofClosure)

	l.Instruction.A = at(unsafe.Offsetof(instruction{}.a))
	l.Instruction.B = at(unsafe.Offsetof(instruction{}.b))
	l.Instruction.C = at(unsafe.Offsetof(instruction{}.c))
	l.Instruction.Mode = at(unsafe.Offsetof(instruction{}.mode))
	l.Instruction.K = at(unsafe.Offsetof(instruction{}.k))
	l.Instruction.Guard = at(unsafe.Offsetof(instruction{}.guard))
	l.Instruction.J = at(unsafe.Offsetof(instruction{}.j))
	l.Instruction.Epoch = at(unsafe.Offsetof(instruction{}.epoch))

	l.Lookup.Key = at(unsafe.Offsetof(lookup{}.key))
	l.Lookup.Guard = at(unsafe.Offsetof(lookup{}.guard))
	l.Lookup.J = at(unsafe.Offsetof(lookup{}.j))
	l.Lookup.Epoch = at(unsafe.Offsetof(lookup{}.epoch))
	l.Lookup.Mode = at(unsafe.Offsetof(lookup{}.mode))
	return l
}
