package vm

import (
	"math"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/script/internal/lua/compile"
	"github.com/shoal/shoal/script/internal/lua/jit"
)

// step runs the instruction at pc in full, or begins the call that it needs. It is the slow
// path of every tier, which may leave to it any instruction that has a case here.
func (vm *VM) step() {
	in := vm.fetch(vm.pc)
	switch in.op {
	case compile.Call:
		n := vm.count(in.a+1, in.b)
		if f := *vm.register(in.a); f.IsFunction() && vm.closure(f.ref()).entry == 0 {
			vm.callNative(vm.top-ref(n)*word, f.ref(), vm.pc) // as generated code most often asks
		} else {
			vm.call(n, vm.pc)
		}
		return
	case compile.TailCall:
		vm.tailCall(vm.count(in.a+1, in.b))
		return
	case compile.Return:
		vm.leave(vm.base+ref(in.a)*word, vm.count(in.a, in.b))
		return
	case compile.Return1:
		vm.leave(vm.base+ref(in.a)*word, 1)
		return
	case compile.SetList:
		n := vm.count(in.a+1, in.b)
		vm.setList(vm.register(in.a).ref(), uint32(in.j), vm.values(vm.top-ref(n)*word, n))
		if in.k != Nil {
			vm.Set(*vm.register(in.a), in.k, Int(int(n)))
		}
		vm.pc += stride
		return
	}

	vm.top = vm.base + ref(in.top)*word
	if vm.config.Stress && vm.allocated > 0 {
		vm.collect(false)
	}
	switch in.op {
	case compile.GetGlobal:
		vm.stepGet(in, tagged(tagTable, vm.closure(vm.callee(vm.frame)).env), in.k)
	case compile.GetField, compile.Method, compile.GetItem:
		vm.stepGet(in, *vm.register(in.b), in.k)
	case compile.GetIndex:
		vm.stepGet(in, *vm.register(in.b), *vm.register(in.c))
	case compile.SetGlobal:
		vm.stepSet(in, tagged(tagTable, vm.closure(vm.callee(vm.frame)).env), in.k)
	case compile.SetField:
		vm.stepSet(in, *vm.register(in.b), in.k)
	case compile.SetIndex:
		vm.stepSet(in, *vm.register(in.b), *vm.register(in.c))
	case compile.InitField:
		t := vm.register(in.b).ref()
		vm.set(t, vm.keys(vm.table(t).shape)[in.c], *vm.register(in.a), true)
		vm.pc += stride
	case compile.SetCell:
		vm.setCell(vm.register(in.b).ref(), *vm.register(in.a))
		vm.pc += stride
	case compile.SetUp:
		vm.setCell(*vm.upvalue(vm.callee(vm.frame), in.b), *vm.register(in.a))
		vm.pc += stride
	case compile.NewCell:
		vm.finish(in, tagged(tagCell, vm.newCell(*vm.register(in.a))))
	case compile.NewTable:
		s := ref(in.guard)
		if s == 0 {
			s = vm.template(in)
		}
		vm.finish(in, vm.newTable(s, uint32(in.b), uint32(in.j)))
	case compile.Closure:
		vm.finish(in, vm.capture(address(in.j)))
	case compile.Vararg:
		vm.varargs(in.c)
		vm.pc += stride
	case compile.Length:
		vm.stepLength(in, *vm.register(in.b))
	case compile.Concat:
		vm.stepConcat(in)
	case compile.Equal:
		vm.stepEqual(in, *vm.register(in.a), *vm.register(in.b))
	case compile.Less, compile.LessEq:
		vm.stepOrder(in, *vm.register(in.a), *vm.register(in.b), in.op == compile.LessEq)
	case compile.LessK, compile.LessEqK:
		vm.stepOrder(in, *vm.register(in.a), in.k, in.op == compile.LessEqK)
	case compile.GreaterK, compile.GreaterEqK:
		vm.stepOrder(in, in.k, *vm.register(in.a), in.op == compile.GreaterEqK)
	case compile.ForPrep:
		vm.stepForPrep(in)
	case compile.Iterate:
		vm.stepIterate(in)
	default:
		vm.stepArithmetic(in)
	}
}

// count returns how many values an instruction takes from a register on, and puts top
// after them.
func (vm *VM) count(first, count uint8) uint32 {
	if count == compile.Many {
		return uint32(vm.top-vm.base)/word - uint32(first)
	}
	vm.top = vm.base + (ref(first)+ref(count))*word
	return uint32(count)
}

// finish ends an instruction with its result, which may have come from a metamethod.
func (vm *VM) finish(in *instruction, result Value) {
	switch in.op {
	case compile.SetGlobal, compile.SetField, compile.SetIndex:
	case compile.Equal, compile.Less, compile.LessEq, compile.LessK, compile.LessEqK, compile.GreaterK, compile.GreaterEqK:
		if result.Truth() == (in.c != 0) {
			vm.pc += address(in.j)
			return
		}
	case compile.Concat:
		// The last two operands have been joined. Run the instruction again for the rest.
		last := vm.lastOperand(in)
		*vm.register(last) = absent
		*vm.register(last - 1) = result
		return
	case compile.Method:
		*vm.register(in.a + 1) = *vm.register(in.b)
		*vm.register(in.a) = result
	default:
		*vm.register(in.a) = result
	}
	vm.pc += stride
}

// invoke begins a metamethod, whose result goes to finish.
func (vm *VM) invoke(flags address, handler Value, args ...Value) {
	*vm.value(vm.top) = handler // within the frame's slack
	for _, v := range args {
		vm.top += word
		*vm.value(vm.top) = v
	}
	vm.top += word
	vm.call(uint32(len(args)), vm.pc|linkSpecial|flags)
}

func (vm *VM) setCell(r ref, v Value) {
	vm.touch(r)
	vm.cell(r).value = v
}

func (vm *VM) stepGet(in *instruction, object, key Value) {
	if object>>48 == tagEntity && vm.config.Host != nil { // an entity's fields are always the host's
		vm.finish(in, vm.indexEntity(in, object, key))
		return
	}
	if viewGuard(object) == in.guard && vm.rebind(object) {
		return // the interpreter's own case will do now
	}
	if object.IsString() && key.IsString() {
		if methods := vm.metamethod(object, nameIndex); methods.IsTable() {
			if v := vm.slotValue(methods.ref(), key); v != Nil {
				if in.op == compile.Method {
					vm.cacheGet(in, methods.ref())
				}
				vm.finish(in, v)
				return
			}
		}
	}
	if in.op != compile.GetIndex && in.op != compile.GetItem {
		if object.IsTable() {
			vm.cacheGet(in, object.ref())
		} else if object.isView() {
			vm.cacheView(in, object)
		}
	}
	v, handler := vm.resolveGet(object, key, int(in.b))
	if handler != Nil {
		vm.invoke(0, handler, v, key)
	} else {
		vm.finish(in, v)
	}
}

func (vm *VM) stepSet(in *instruction, object, key Value) {
	if viewGuard(object) == in.guard && vm.rebind(object) {
		return
	}
	v := *vm.register(in.a)
	if object.isView() && in.op == compile.SetField {
		vm.cacheView(in, object)
	}
	target, handler := vm.resolveSet(object, key, int(in.b))
	switch {
	case handler != Nil:
		vm.invoke(0, handler, target, key, v)
		return
	case target == object && object.IsTable() && in.op != compile.SetIndex:
		vm.setAndCache(in, object.ref(), v)
	default:
		vm.store(target, key, v)
	}
	vm.pc += stride
}

func (vm *VM) stepArithmetic(in *instruction) {
	x := *vm.register(in.b)
	y := x
	op := operation(in.op)
	switch {
	case in.op <= compile.Pow:
		y = *vm.register(in.c)
	case in.op <= compile.PowK:
		y = in.k
	case in.op <= compile.KDiv:
		x = in.k
	}
	if x.IsTable() { // the usual reason to be here
		if handler := vm.metamethod(x, op); handler != Nil {
			vm.invoke(0, handler, x, y)
			return
		}
	}
	a, leftOK := vm.ToNumber(x)
	b, rightOK := vm.ToNumber(y)
	if leftOK && rightOK {
		vm.finish(in, Number(arithmetic(op, a, b)))
		return
	}
	switch handler := vm.either(x, y, op); {
	case handler != Nil:
		vm.invoke(0, handler, x, y)
	case !leftOK:
		vm.typeError("perform arithmetic on", x, int(in.b))
	case in.op <= compile.Pow:
		vm.typeError("perform arithmetic on", y, int(in.c))
	default:
		vm.typeError("perform arithmetic on", y, int(in.b))
	}
}

// operation returns the metamethod of an arithmetic instruction.
func operation(op compile.Op) name {
	switch {
	case op <= compile.Pow:
		return name(op - compile.Add)
	case op <= compile.PowK:
		return name(op - compile.AddK)
	case op <= compile.KDiv:
		return name(op - compile.KAdd)
	}
	return nameNegate
}

func arithmetic(op name, a, b float64) float64 {
	switch op {
	case nameAdd:
		return a + b
	case nameSub:
		return a - b
	case nameMul:
		return a * b
	case nameDiv:
		return a / b
	case nameMod:
		return a - float64(math.Floor(a/b)*b)
	case namePow:
		return Pow(a, b)
	}
	return -a
}

// Pow is Lua's ^, which has the same bits on every CPU.
func Pow(a, b float64) float64 {
	if b == 2 {
		return a * a
	}
	return geom.Pow(a, b)
}

func (vm *VM) stepLength(in *instruction, v Value) {
	switch {
	case v.IsTable():
		vm.finish(in, Int(vm.Len(v)))
	case v.IsString():
		vm.finish(in, Int(len(vm.Text(v))))
	case vm.metamethod(v, nameLength) != Nil:
		vm.invoke(0, vm.metamethod(v, nameLength), v, Nil)
	default:
		vm.typeError("get length of", v, int(in.b))
	}
}

func (vm *VM) lastOperand(in *instruction) uint8 {
	last := in.c
	for *vm.register(last) == absent {
		last--
	}
	return last
}

// maxScratch is the largest buffer that is kept for the next concatenation.
const maxScratch = 1 << 20

// stepConcat works from the right, joining each run of strings and numbers at once.
func (vm *VM) stepConcat(in *instruction) {
	isText := func(i uint8) bool { return vm.register(i).IsString() || vm.register(i).IsNumber() }
	last := vm.lastOperand(in)
	first := last
	for first > in.b && isText(first) && isText(first-1) {
		first--
	}
	if first < last {
		text := vm.scratch[:0]
		for i := first; i <= last; i++ {
			text, _ = vm.AppendText(text, *vm.register(i))
			*vm.register(i) = absent
		}
		if cap(text) <= maxScratch {
			vm.scratch = text
		}
		vm.born() // so that weak tables are cleared in a loop that only makes strings
		joined := vm.Bytes(text)
		*vm.register(first) = joined
	}
	if first == in.b {
		*vm.register(in.a) = *vm.register(first)
		vm.pc += stride
		return
	}
	x, y := *vm.register(first - 1), *vm.register(first)
	switch handler := vm.either(x, y, nameConcat); {
	case handler != Nil:
		vm.invoke(0, handler, x, y)
	case isText(first - 1):
		vm.typeError("concatenate", y, int(first))
	default:
		vm.typeError("concatenate", x, int(first)-1)
	}
}

func (vm *VM) stepEqual(in *instruction, x, y Value) {
	if x != y && x.Type() == y.Type() && (x.IsTable() || x.isView() || x.Type() == TypeUserdata) {
		if handler := vm.both(x, y, nameEqual); handler != Nil {
			vm.invoke(0, handler, x, y)
			return
		}
	}
	vm.finish(in, Bool(RawEqual(x, y)))
}

func (vm *VM) stepOrder(in *instruction, x, y Value, orEqual bool) {
	switch {
	case x.IsNumber() && y.IsNumber():
		vm.finish(in, Bool(x.Float() < y.Float() || orEqual && x.Float() == y.Float()))
	case x.IsString() && y.IsString():
		vm.fuel -= int64(min(len(vm.Text(x)), len(vm.Text(y))) / (4 * bytesPerUnit))
		vm.finish(in, Bool(vm.Text(x) < vm.Text(y) || orEqual && x == y))
	case x.Type() != y.Type():
		vm.Raise("attempt to compare %s with %s", x.Type(), y.Type())
	case orEqual && vm.both(x, y, nameLessEq) != Nil:
		vm.invoke(0, vm.both(x, y, nameLessEq), x, y)
	case vm.both(x, y, nameLess) == Nil:
		vm.Raise("attempt to compare two %s values", x.Type())
	case orEqual:
		vm.invoke(linkNegated, vm.both(x, y, nameLess), y, x)
	default:
		vm.invoke(0, vm.both(x, y, nameLess), x, y)
	}
}

func (vm *VM) stepForPrep(in *instruction) {
	var control [3]float64
	for i, what := range [...]string{"initial value", "limit", "step"} {
		x, ok := vm.ToNumber(*vm.register(in.a + uint8(i)))
		if !ok {
			vm.Raise("'for' %s must be a number", what)
		}
		control[i] = x
		*vm.register(in.a + uint8(i)) = Number(x)
	}
	if !within(control[0], control[1], control[2]) {
		vm.pc += address(in.j)
		return
	}
	*vm.register(in.a + 3) = *vm.register(in.a)
	vm.pc += stride
}

// within says whether a numeric loop goes on.
func within(i, limit, step float64) bool {
	if step > 0 {
		return i <= limit
	}
	return i >= limit
}

func (vm *VM) stepIterate(in *instruction) {
	f := *vm.register(in.a)
	state := *vm.register(in.a + 1)
	control := *vm.register(in.a + 2)
	if next := vm.iteratorOf(f); next != nil {
		vm.takeRow(in, next(f))
		return
	}
	if !f.IsFunction() || vm.closure(f.ref()).intrinsic != jit.Next || !state.IsTable() {
		vm.Return(f, state, control)
		vm.call(2, vm.pc)
		return
	}
	// The loop keeps a cursor, so that next need not look for its key.
	at := Cursor(*vm.register(in.a + 3))
	if at == 0 {
		at = vm.After(state, control)
	}
	key, v, next := vm.Next(state, at)
	vm.fuel -= int64(vm.Skipped(state, at, next, key))
	*vm.register(in.a + 3) = Value(next)
	for i := range in.c {
		*vm.register(in.top + i) = Nil
	}
	*vm.register(in.top) = key
	*vm.register(in.top + 1) = v
	vm.pc += stride
}
