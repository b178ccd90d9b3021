package vm

import (
	"fmt"
	"math"

	"github.com/zeebo/xxh3"

	"github.com/shoal/shoal/script/internal/lua/jit"
)

// Native is a function written in Go. Its arguments are on the stack. It pushes its results
// and returns their count, or returns what [VM.Yield] or [VM.Resume] does. It keeps no
// state but in its upvalues.
type Native func(vm *VM) int

const (
	// Transferred is what a native returns once it has passed control elsewhere.
	Transferred = -1
	// nativeCost is what a call of a native takes from the budget.
	nativeCost = 4
)

// NativeID is a native's number in one machine.
type NativeID uint32

type native struct {
	name      string
	hash      uint64
	run       Native
	intrinsic jit.Intrinsic
	next      Iterator // if it is one
}

// Register gives a native a stable name, such as "string.find", by which hashes and saves
// know it. A second one of that name replaces the first. Machines that exchange snapshots
// must register the same names in the same order.
func (vm *VM) Register(name string, run Native) NativeID {
	id, ok := vm.nativeIDs[name]
	if !ok {
		id = NativeID(len(vm.natives))
		vm.nativeIDs[name] = id
		vm.natives = append(vm.natives, native{})
	}
	vm.natives[id] = native{name: name, hash: xxh3.HashString(name), run: run, intrinsic: jit.IntrinsicNamed(name)}
	return id
}

// NewFunction returns a native as a value, with up to 255 upvalues.
func (vm *VM) NewFunction(id NativeID, upvalues ...Value) Value {
	r := vm.newClosure(0, uint32(id), vm.globals, len(upvalues))
	vm.closure(r).intrinsic = vm.natives[id].intrinsic
	for i, v := range upvalues {
		c := vm.newCell(v)
		*vm.upvalue(r, uint8(i)) = c
	}
	return tagged(tagFunction, r)
}

// Self returns the running native.
func (vm *VM) Self() Value { return tagged(tagFunction, vm.callee(vm.frame)) }

// Upvalue returns one of a function's upvalues, counted from 0.
func (vm *VM) Upvalue(f Value, i int) Value { return vm.cell(vm.cellOf(f, i)).value }

// SetUpvalue sets one of a function's upvalues.
func (vm *VM) SetUpvalue(f Value, i int, v Value) { vm.setCell(vm.cellOf(f, i), v) }

func (vm *VM) cellOf(f Value, i int) ref {
	if uint(i) >= uint(vm.closure(vm.must(f, tagFunction)).upvalues) {
		vm.damaged()
	}
	return *vm.upvalue(f.ref(), uint8(i))
}

// Env returns the table of a function's globals.
func (vm *VM) Env(f Value) Value { return tagged(tagTable, vm.closure(f.ref()).env) }

// SetEnv gives a function a table for its globals.
func (vm *VM) SetEnv(f, env Value) {
	vm.touch(f.ref())
	vm.closure(f.ref()).env = env.ref()
}

// Top returns how many values the running native has: its arguments, and what it has pushed.
func (vm *VM) Top() int { return int(vm.top-vm.base) / word }

// SetTop drops values, or adds nils, until there are n.
func (vm *VM) SetTop(n int) {
	for vm.Top() < n {
		vm.Push(Nil)
	}
	vm.top = vm.base + ref(n)*word
}

// Arg returns a value of the running native, counted from 1, or Nil if there are fewer.
func (vm *VM) Arg(i int) Value {
	if uint(i-1) >= uint(vm.Top()) {
		return Nil
	}
	return *vm.nth(vm.base, uint32(i-1))
}

// Args returns the values of the running native, for reading until Lua next runs.
func (vm *VM) Args() []Value { return vm.between(vm.base, vm.top) }

// SetArg replaces a value that the running native has.
func (vm *VM) SetArg(i int, v Value) { vm.between(vm.base, vm.top)[i-1] = v }

// Push puts a value on the stack, which keeps it alive.
func (vm *VM) Push(v Value) {
	vm.reserve(word)
	*vm.value(vm.top) = v
	vm.top += word
}

// Pop takes the top value off the stack.
func (vm *VM) Pop() Value { return vm.pop(1)[0] }

// Return pushes values, and returns their count.
func (vm *VM) Return(values ...Value) int {
	vm.reserve(ref(len(values)) * word)
	for _, v := range values {
		*vm.value(vm.top) = v
		vm.top += word
	}
	return len(values)
}

// ArgError raises an error about an argument of the running native.
func (vm *VM) ArgError(i int, format string, args ...any) {
	problem := fmt.Sprintf(format, args...)
	f, _ := vm.Level(Nil, 0)
	if f.Name == "" {
		f.Name = "?"
	}
	if f.Kind == "method" {
		i--
	}
	if i == 0 {
		vm.Refuse("calling '%s' on bad self", f.Name)
	}
	vm.Refuse("bad argument #%d to '%s' (%s)", i, f.Name, problem)
}

// Refuse is [VM.Raise] as Lua's libraries do it: with a place only if Lua called the native.
func (vm *VM) Refuse(format string, args ...any) {
	caller, _ := vm.Level(Nil, 1)
	vm.Throw(vm.String(caller.Prefix() + fmt.Sprintf(format, args...)))
}

// expected raises an error for an argument of the wrong type.
func (vm *VM) expected(i int, want string) {
	if i > vm.Top() {
		vm.ArgError(i, "%s expected, got no value", want)
	}
	vm.ArgError(i, "%s expected, got %s", want, vm.Arg(i).Type())
}

// AnyArg returns an argument that must be given.
func (vm *VM) AnyArg(i int) Value {
	if i > vm.Top() {
		vm.ArgError(i, "value expected")
	}
	return vm.Arg(i)
}

// TypedArg returns an argument that must be of one type.
func (vm *VM) TypedArg(i int, want Type) Value {
	v := vm.Arg(i)
	if v.Type() != want {
		vm.expected(i, want.String())
	}
	return v
}

// NumberArg returns an argument that must be a number, or spell one.
func (vm *VM) NumberArg(i int) float64 {
	v := vm.Arg(i)
	if v.IsNumber() {
		return v.Float()
	}
	x, ok := vm.ToNumber(v)
	if !ok {
		vm.expected(i, "number")
	}
	return x
}

// IntArg is [VM.NumberArg] without its fraction, and clamped to 32 bits. NaN gives 0.
func (vm *VM) IntArg(i int) int {
	switch x := vm.NumberArg(i); {
	case x >= math.MaxInt32:
		return math.MaxInt32
	case x <= -math.MaxInt32:
		return -math.MaxInt32
	case x != x:
		return 0
	default:
		return int(x)
	}
}

// OptionalInt is [VM.IntArg] for an argument that may be nil.
func (vm *VM) OptionalInt(i, otherwise int) int {
	if vm.Arg(i) == Nil {
		return otherwise
	}
	return vm.IntArg(i)
}

// StringArg returns an argument that must be a string or a number. It lasts while the
// argument is on the stack.
func (vm *VM) StringArg(i int) string {
	v := vm.Arg(i)
	if v.IsString() {
		return vm.Text(v)
	}
	if v.IsNumber() {
		vm.scratch = AppendNumber(vm.scratch[:0], v.Float())
		vm.SetArg(i, vm.Bytes(vm.scratch))
	}
	return vm.Text(vm.TypedArg(i, TypeString))
}

// OptionalString is [VM.StringArg] for an argument that may be nil.
func (vm *VM) OptionalString(i int, otherwise string) string {
	if vm.Arg(i) == Nil {
		return otherwise
	}
	return vm.StringArg(i)
}
