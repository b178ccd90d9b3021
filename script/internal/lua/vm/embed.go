package vm

import (
	"strings"

	"github.com/shoal/shoal/script/internal/lua/compile"
)

// Fields is a [Host] whose views can be traversed by next and pairs.
type Fields interface {
	// NextField returns the field of a view after a key, or the first after Nil, or two Nils.
	NextField(view, key Value) (Value, Value)
}

// NextField is Lua's next for a view.
func (vm *VM) NextField(view, key Value) (Value, Value) {
	if host, ok := vm.config.Host.(Fields); ok {
		return host.NextField(view, key)
	}
	return Nil, Nil
}

// Assignment is for [Host.SetIndex]. It names the statement that is storing a field, and says
// how many it has stored just before, and whether it will store another next.
func (vm *VM) Assignment() (statement uint32, stored int, precedes bool) {
	if vm.pc < firstCode {
		return 0, 0, false
	}
	first := vm.pc
	for vm.storesInTurn(first - stride) {
		first -= stride
	}
	return uint32(first), int((vm.pc - first) / stride), vm.storesInTurn(vm.pc)
}

// storesInTurn says whether an instruction and the next take their values from one list.
func (vm *VM) storesInTurn(pc address) bool {
	stores := func(in *instruction) bool { return in.op == compile.SetField || in.op == compile.SetIndex }
	first := vm.instruction(pc)
	second := vm.instruction(pc + stride)
	if !stores(first) || !stores(second) || first.a != second.a+1 || first.a+1 != first.top {
		return false
	}
	source, at := chunkAt(vm.chunks, pc)
	return source.Code[at].Line == source.Code[at+1].Line
}

// Raised says whether what recover has returned is an error of Lua's on its way to be caught.
func (vm *VM) Raised(recovered any) bool { return recovered == any(&vm.thrown) }

// isPlumbing says whether a call is of a native whose name begins with "vm.", or is one that
// Go made of a library's Lua. Tracebacks leave those out.
func (vm *VM) isPlumbing(f Frame) bool {
	c := vm.closure(f.Function.ref())
	if c.entry == 0 {
		return strings.HasPrefix(vm.natives[c.code].name, "vm.")
	}
	_, from := vm.origin(f.at.base)
	return f.Code == nil && from&^linkFlags == toHost
}

// Iterator is a native that takes no arguments, uses no stack and calls no Lua. It is given
// its own function, and returns its results, which the machine copies at once.
type Iterator func(self Value) []Value

// RegisterIterator is [VM.Register] for an iterator, which a for loop runs without a call.
func (vm *VM) RegisterIterator(name string, next Iterator) NativeID {
	id := vm.Register(name, func(vm *VM) int { return vm.Return(next(vm.Self())...) })
	vm.natives[id].next = next
	return id
}

func (vm *VM) iteratorOf(f Value) Iterator {
	if !f.IsFunction() || vm.closure(f.ref()).entry != 0 {
		return nil
	}
	return vm.natives[vm.closure(f.ref()).code].next
}

// takeRow ends an Iterate with the values of its variables.
func (vm *VM) takeRow(in *instruction, row []Value) {
	vm.fuel -= nativeCost
	variables := vm.values(vm.base+ref(in.top)*word, uint32(in.c))
	for i := range variables {
		v := Nil
		if i < len(row) {
			v = row[i]
		}
		variables[i] = v
	}
	vm.pc += stride
}
