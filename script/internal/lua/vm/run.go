package vm

import (
	"math"
	"unsafe"

	"github.com/shoal/shoal/script/internal/lua/compile"
	"github.com/shoal/shoal/script/internal/lua/jit"
)

// registers points at the running frame. The compiler bounds each index, and a call makes
// room for them all, so nothing here is checked.
type registers struct{ base unsafe.Pointer }

func (r registers) at(i uint8) *Value     { return (*Value)(unsafe.Add(r.base, uintptr(i)*word)) }
func (r registers) float(i uint8) float64 { return *(*float64)(unsafe.Add(r.base, uintptr(i)*word)) }
func (r registers) link() *Value          { return (*Value)(unsafe.Add(r.base, -word)) }
func (r registers) from(i uint8) registers {
	return registers{unsafe.Add(r.base, uintptr(i)*word)}
}

// by returns the instruction some bytes on. Jumps stay within their function.
func (in *instruction) by(bytes int32) *instruction {
	return (*instruction)(unsafe.Add(unsafe.Pointer(in), bytes))
}

func (in *instruction) next() *instruction { return in.by(int32(stride)) }

func (vm *VM) fetch(pc address) *instruction {
	return (*instruction)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(vm.code)), pc))
}

func (vm *VM) addressOf(in *instruction) address {
	return address(uintptr(unsafe.Pointer(in)) - uintptr(unsafe.Pointer(unsafe.SliceData(vm.code))))
}

// floor is math.Floor with no call in it. It gives NaN for what is too large to convert.
func floor(x float64) float64 {
	whole := float64(int64(x))
	if whole == x {
		return x
	}
	if !(x > -1<<52 && x < 1<<52) {
		return canonicalNaN.Float()
	}
	if whole > x {
		return whole - 1
	}
	return whole
}

func modulo(a, b float64) float64 { return a - float64(floor(a/b)*b) }

// interpret runs the instruction at pc, and then others until one whose action is Leave, or
// until the thread has a hook.
//
// It is one function because that keeps m, r and in in the CPU's registers, and for the same
// reason none of them lives across a call: each way out stores them, and goes to reload. A
// case does only what is usual, and leaves the rest to step before it has changed anything.
// Any value but a number is a NaN, so one test of a result checks the operands too.
func (vm *VM) interpret() {
	var (
		m  memory
		r  registers
		in *instruction
		t  *table // for the shared tails below
		v  Value
	)
	action := vm.fetch(vm.pc).op
	goto begin
reload:
	if vm.hook != 0 {
		return
	}
	action = vm.fetch(vm.pc).action
begin:
	m = vm.memory
	r = registers{m.at(vm.base)}
	in = vm.fetch(vm.pc)
	for ; ; action = in.action {
		switch action {
		case compile.Leave:
			vm.frame = frame{m.offset(r.base), vm.addressOf(in)}
			return
		case compile.Move:
			*r.at(in.a) = *r.at(in.b)
		case compile.Load:
			*r.at(in.a) = in.k
		case compile.GetCell:
			*r.at(in.a) = m.cell(r.at(in.b).ref()).value
		case compile.GetUp:
			*r.at(in.a) = m.cell(*m.upvalue(r.link().ref(), in.b)).value
		case compile.SetCell:
			c := m.cell(r.at(in.b).ref())
			if c.serial < vm.barrier {
				goto slow
			}
			c.value = *r.at(in.a)
		case compile.SetUp:
			c := m.cell(*m.upvalue(r.link().ref(), in.b))
			if c.serial < vm.barrier {
				goto slow
			}
			c.value = *r.at(in.a)

		// Fields, through inline caches.
		case compile.GetGlobal:
			t = m.table(m.closure(r.link().ref()).env)
			goto getField
		case compile.Method:
			v = *r.at(in.b)
			*r.at(in.a + 1) = v // dead until this instruction ends
			if v.IsString() && vm.metatables[TypeString] != 0 {
				t = m.table(vm.metatables[TypeString])
				if slot := m.shape(t.shape).find(vm.names[nameIndex]); slot != noSlot {
					v = *m.nth(t.slots, slot)
				}
			}
			if !v.IsTable() {
				goto slow
			}
			t = m.table(v.ref())
			goto getField
		case compile.GetField:
			v = *r.at(in.b)
			if v.IsTable() {
				t = m.table(v.ref())
				if t.guard() != in.guard || in.mode != ownSlot {
					goto getField
				}
				v = *m.value(t.slots + ref(in.j))
				if v == Nil && t.meta != 0 {
					goto slow
				}
				*r.at(in.a) = v
				break
			}
			row := &vm.rows[v.viewKind()]
			if viewGuard(v) != in.guard || row.readable != v {
				if v>>48 != tagEntity {
					goto slow
				}
				vm.frame = frame{m.offset(r.base), vm.addressOf(in)}
				vm.getPart(in, v)
				goto reload
			}
			var x float64
			if field := unsafe.Add(row.data, in.j); in.mode == viewField+cacheMode(Float32) {
				x = float64(*(*float32)(field))
			} else {
				x = *(*float64)(field)
			}
			if x != x {
				goto slow
			}
			*r.at(in.a) = number(x)
		case compile.SetGlobal:
			t = m.table(m.closure(r.link().ref()).env)
			goto setField
		case compile.SetField:
			v = *r.at(in.b)
			if v.IsTable() {
				t = m.table(v.ref())
				goto setField
			}
			row := &vm.rows[v.viewKind()]
			x := r.float(in.a)
			if viewGuard(v) != in.guard || row.writable != v || x != x {
				goto slow
			}
			if field := unsafe.Add(row.data, in.j); in.mode == viewField+cacheMode(Float32) {
				*(*float32)(field) = float32(x)
			} else {
				*(*float64)(field) = x
			}
		case compile.InitField:
			t = m.table(r.at(in.b).ref())
			if t.serial < vm.barrier {
				goto slow
			}
			*m.nth(t.slots, uint32(in.c)) = *r.at(in.a)

		// Lists, and keys that vary.
		case compile.GetItem:
			v = *r.at(in.b)
			if !v.IsTable() {
				goto slow
			}
			t = m.table(v.ref())
			v = Nil
			if uint32(in.c) < t.length {
				v = *m.nth(t.items, uint32(in.c))
			}
			if v == Nil && (t.meta != 0 || t.flags&numbered != 0) {
				goto slow
			}
			*r.at(in.a) = v
		case compile.GetIndex:
			v = *r.at(in.b)
			if !v.IsTable() {
				goto slow
			}
			t = m.table(v.ref())
			key := *r.at(in.c)
			if i := position(key); i < uint64(t.length) {
				v = *m.nth(t.items, uint32(i))
			} else if slot := m.shape(t.shape).find(normal(key)); slot != noSlot {
				v = *m.nth(t.slots, slot)
			} else {
				v = Nil
			}
			if v == Nil && t.meta != 0 {
				goto slow
			}
			*r.at(in.a) = v
		case compile.SetIndex:
			v = *r.at(in.b)
			if !v.IsTable() {
				goto slow
			}
			t = m.table(v.ref())
			v = *r.at(in.a)
			if t.serial < vm.barrier {
				goto slow
			}
			switch i := position(*r.at(in.c)); {
			case i < uint64(t.length):
				item := m.nth(t.items, uint32(i))
				if t.meta != 0 && *item == Nil {
					goto slow
				}
				*item = v
				if v == Nil {
					m.trim(t)
				}
			case i == uint64(t.length):
				if v == Nil || t.meta != 0 || !m.tryAppend(t, v) {
					goto slow
				}
			default:
				slot := m.shape(t.shape).find(*r.at(in.c))
				if slot == noSlot || t.flags&watched != 0 || t.meta != 0 && *m.nth(t.slots, slot) == Nil {
					goto slow
				}
				*m.nth(t.slots, slot) = v
			}
		case compile.Length:
			v = *r.at(in.b)
			if v.IsString() {
				*r.at(in.a) = Int(int(m.str(v.ref()).length))
				break
			}
			if !v.IsTable() {
				goto slow
			}
			*r.at(in.a) = Int(int(m.table(v.ref()).length))
		case compile.NewTable:
			if in.guard == 0 || vm.config.Stress {
				goto slow
			}
			vm.frame = frame{m.offset(r.base), vm.addressOf(in)}
			vm.top = vm.base + ref(in.top)*word
			v = vm.newTable(ref(in.guard), uint32(in.b), uint32(in.j))
			*vm.register(vm.fetch(vm.pc).a) = v
			vm.pc += stride
			goto reload

		// Arithmetic.
		case compile.Add:
			x := r.float(in.b) + r.float(in.c)
			if x != x {
				goto slow
			}
			*r.at(in.a) = number(x)
		case compile.AddK:
			x := r.float(in.b) + in.k.Float()
			if x != x {
				goto slow
			}
			*r.at(in.a) = number(x)
		case compile.KAdd:
			x := in.k.Float() + r.float(in.b)
			if x != x {
				goto slow
			}
			*r.at(in.a) = number(x)
		case compile.Sub:
			x := r.float(in.b) - r.float(in.c)
			if x != x {
				goto slow
			}
			*r.at(in.a) = number(x)
		case compile.SubK:
			x := r.float(in.b) - in.k.Float()
			if x != x {
				goto slow
			}
			*r.at(in.a) = number(x)
		case compile.KSub:
			x := in.k.Float() - r.float(in.b)
			if x != x {
				goto slow
			}
			*r.at(in.a) = number(x)
		case compile.Mul:
			x := r.float(in.b) * r.float(in.c)
			if x != x {
				goto slow
			}
			*r.at(in.a) = number(x)
		case compile.MulK:
			x := r.float(in.b) * in.k.Float()
			if x != x {
				goto slow
			}
			*r.at(in.a) = number(x)
		case compile.KMul:
			x := in.k.Float() * r.float(in.b)
			if x != x {
				goto slow
			}
			*r.at(in.a) = number(x)
		case compile.Div:
			x := r.float(in.b) / r.float(in.c)
			if x != x {
				goto slow
			}
			*r.at(in.a) = number(x)
		case compile.DivK:
			x := r.float(in.b) / in.k.Float()
			if x != x {
				goto slow
			}
			*r.at(in.a) = number(x)
		case compile.KDiv:
			x := in.k.Float() / r.float(in.b)
			if x != x {
				goto slow
			}
			*r.at(in.a) = number(x)
		case compile.Mod:
			x := modulo(r.float(in.b), r.float(in.c))
			if x != x {
				goto slow
			}
			*r.at(in.a) = number(x)
		case compile.ModK:
			x := modulo(r.float(in.b), in.k.Float())
			if x != x {
				goto slow
			}
			*r.at(in.a) = number(x)
		case compile.PowK:
			x := r.float(in.b) * r.float(in.b)
			if x != x || in.k != number(2) {
				goto slow
			}
			*r.at(in.a) = number(x)
		case compile.Negate:
			x := -r.float(in.b)
			if x != x {
				goto slow
			}
			*r.at(in.a) = number(x)
		case compile.Not:
			*r.at(in.a) = Bool(!r.at(in.b).Truth())

		// Tests.
		case compile.Test:
			if r.at(in.a).Truth() {
				goto holds
			}
			goto fails
		case compile.EqualK:
			if *r.at(in.a) == in.k || r.float(in.a) == in.k.Float() {
				goto holds
			}
			goto fails
		case compile.Equal:
			x, y := *r.at(in.a), *r.at(in.b)
			if RawEqual(x, y) {
				goto holds
			}
			if x.IsNumber() || x.IsString() || y >= True || x.IsTable() && m.table(x.ref()).meta == 0 {
				goto fails
			}
			goto slow
		case compile.Less:
			x, y := r.float(in.a), r.float(in.b)
			if x < y {
				goto holds
			}
			if x >= y {
				goto fails
			}
			goto slow
		case compile.LessEq:
			x, y := r.float(in.a), r.float(in.b)
			if x <= y {
				goto holds
			}
			if x > y {
				goto fails
			}
			goto slow
		case compile.LessK:
			x, y := r.float(in.a), in.k.Float()
			if x < y {
				goto holds
			}
			if x >= y {
				goto fails
			}
			goto slow
		case compile.LessEqK:
			x, y := r.float(in.a), in.k.Float()
			if x <= y {
				goto holds
			}
			if x > y {
				goto fails
			}
			goto slow
		case compile.GreaterK:
			x, y := r.float(in.a), in.k.Float()
			if x > y {
				goto holds
			}
			if x <= y {
				goto fails
			}
			goto slow
		case compile.GreaterEqK:
			x, y := r.float(in.a), in.k.Float()
			if x >= y {
				goto holds
			}
			if x < y {
				goto fails
			}
			goto slow

		// Jumps and loops.
		case compile.Jump:
			in = in.by(in.j)
			continue
		case compile.Loop:
			goto loop
		case compile.ForPrep:
			control := r.from(in.a)
			if sum := control.float(0) + control.float(1) + control.float(2); sum != sum {
				goto slow
			}
			if !within(control.float(0), control.float(1), control.float(2)) {
				in = in.by(in.j)
				continue
			}
			*control.at(3) = *control.at(0)
		case compile.ForLoop:
			control := r.from(in.a)
			i := control.float(0) + control.float(2)
			if within(i, control.float(1), control.float(2)) {
				*control.at(0) = number(i)
				*control.at(3) = number(i)
				goto loop
			}
		case compile.IterLoop:
			control := r.from(in.a)
			if *control.at(4) != Nil {
				*control.at(2) = *control.at(4)
				goto loop
			}
		case compile.Iterate:
			control := r.from(in.a)
			if !control.at(0).IsFunction() {
				goto slow
			}
			if f := m.closure(control.at(0).ref()); f.entry != 0 {
				// An iterator in Lua is called as any function is.
				enter := vm.fetch(f.entry)
				callee := control.from(5)
				if enter.c != 0 || enter.a > 2 || m.offset(callee.base)+ref(enter.b)*word+slack > vm.stackEnd {
					goto slow
				}
				*callee.link() = makeLink(vm.addressOf(in), control.at(0).ref())
				*callee.at(0) = *control.at(1)
				*callee.at(1) = *control.at(2)
				r = callee
				in = enter.next()
				vm.fuel -= int64(enter.j)
				if vm.fuel < 0 {
					goto poll
				}
				continue
			}
			if f := m.closure(control.at(0).ref()); f.intrinsic == jit.NextEntity && !vm.config.Stress {
				vm.frame = frame{m.offset(r.base), vm.addressOf(in)}
				vm.stepEach(in, control.at(0).ref())
				goto reload
			}
			if !control.at(1).IsTable() || in.c > 2 {
				goto slow
			}
			t = m.table(control.at(1).ref())
			switch m.closure(control.at(0).ref()).intrinsic {
			case jit.IPairsStep:
				i := position(number(control.float(2) + 1))
				if i > uint64(t.length) {
					goto slow
				}
				if i == uint64(t.length) || *m.nth(t.items, uint32(i)) == Nil {
					in = in.next().next()
					continue
				}
				*control.at(4) = number(control.float(2) + 1)
				v = *m.nth(t.items, uint32(i))
			case jit.Next:
				at := uint32(*control.at(3))
				if slot := at - uint32(inSlots); at > 0 && at < t.length {
					*control.at(4) = Int(int(at) + 1)
					v = *m.nth(t.items, at)
				} else if slot < m.shape(t.shape).count {
					*control.at(4) = *m.nth(t.shape+sizeofShape, slot)
					v = *m.nth(t.slots, slot)
				} else if at >= uint32(inSlots) {
					in = in.next().next()
					continue
				} else if at >= t.length && (at > 0 || *control.at(2) == Nil) {
					*control.at(3) = Value(inSlots)
					continue
				} else {
					goto slow
				}
				*control.at(3)++
				if v == Nil {
					vm.fuel-- // or an endless loop over an emptied table would cost nothing
					continue
				}
			default:
				goto slow
			}
			*control.at(2) = *control.at(4)
			*control.at(5) = v
			in = in.next()
			goto loop

		// Calls.
		case compile.Call, compile.TailCall:
			v = *r.at(in.a)
			if !v.IsFunction() {
				goto slow
			}
			f := m.closure(v.ref())
			callee := r.from(in.a + 1)
			given := ref(in.b)
			if in.b == compile.Many {
				given = (vm.top - m.offset(callee.base)) / word
			}
			if f.entry == 0 {
				if f.intrinsic >= jit.Floor {
					goto intrinsic
				}
				vm.frame = frame{m.offset(r.base), vm.addressOf(in)}
				vm.top = m.offset(callee.base) + given*word
				vm.callNative(m.offset(callee.base), v.ref(), vm.pc)
				goto reload
			}
			enter := vm.fetch(f.entry)
			if enter.c != 0 || m.offset(callee.base)+ref(enter.b)*word+slack > vm.stackEnd {
				goto slow
			}
			for i := given; i < ref(enter.a); i++ {
				*callee.at(uint8(i)) = Nil
			}
			if in.op == compile.Call {
				*callee.link() = makeLink(vm.addressOf(in), v.ref())
				r = callee
			} else {
				from := address(*r.link() >> 32)
				if from&linkMoved != 0 || from >= lastTail {
					goto slow
				}
				*r.link() = makeLink(from+oneTail, v.ref())
				for i := range enter.a {
					*r.at(i) = *callee.at(i)
				}
			}
			in = enter.next()
			vm.fuel -= int64(enter.j)
			if vm.fuel < 0 {
				goto poll
			}
			continue
		case compile.Return1:
			v = *r.at(in.a)
			goto returnOne
		case compile.Return:
			if in.b == compile.Many && vm.top == m.offset(r.from(in.a+1).base) {
				v = *r.at(in.a)
				goto returnOne
			}
			from := address(*r.link() >> 32)
			call := vm.fetch(from &^ linkFlags)
			if from&(linkMoved|linkSpecial) != 0 || call.c == compile.Many || in.b == compile.Many {
				goto slow
			}
			results := registers{unsafe.Pointer(r.link())}
			for i := range call.c {
				*results.at(i) = Nil
				if i < in.b {
					*results.at(i) = *r.at(in.a + i)
				}
			}
			r = registers{unsafe.Add(results.base, -int(call.top)*word)}
			in = call
		default:
			goto slow
		}
		in = in.next()
		continue

	holds:
		if in.c != 0 {
			in = in.by(in.j)
		} else {
			in = in.next()
		}
		continue

	fails:
		if in.c == 0 {
			in = in.by(in.j)
		} else {
			in = in.next()
		}
		continue

	loop: // a jump back costs as many instructions as it passes
		vm.fuel += int64(in.j>>strideBits) - 1
		in = in.by(in.j)
		if vm.fuel < 0 {
			goto poll
		}
		continue

	getField: // of t
		if t.guard() != in.guard && !vm.gets.refill(in, t.guard(), vm.epoch) {
			goto slow
		}
		switch {
		case in.mode == ownSlot:
			v = *m.value(t.slots + ref(in.j))
			if v == Nil && t.meta != 0 {
				goto slow
			}
		case in.epoch != vm.epoch:
			goto slow
		case in.mode == missing:
			v = Nil
		case in.mode == cleared:
			v = *m.value(t.slots + ref(in.j))
		default:
			v = *m.value(ref(in.j))
			if v == Nil {
				goto slow
			}
		}
		*r.at(in.a) = v
		in = in.next()
		continue

	setField: // of t
		if t.serial < vm.barrier || t.guard() != in.guard && !vm.sets.refill(in, t.guard(), vm.epoch) {
			goto slow
		}
		v = *r.at(in.a)
		if in.mode == ownSlot {
			slot := m.value(t.slots + ref(in.j))
			if *slot == Nil && (in.epoch != vm.epoch || t.flags&watched != 0) {
				goto slow
			}
			*slot = v
		} else {
			slot := m.shape(t.shape).count
			if v == Nil || in.epoch != vm.epoch || t.flags&watched != 0 || slot == t.slotRoom() {
				goto slow
			}
			*m.nth(t.slots, slot) = v
			t.shape = ref(in.j)
		}
		in = in.next()
		continue

	returnOne: // v
		{
			from := address(*r.link() >> 32)
			call := vm.fetch(from &^ linkFlags)
			results := registers{unsafe.Pointer(r.link())}
			switch {
			case from&(linkMoved|linkSpecial) == 0:
				*results.at(0) = v
				if call.c == compile.Many {
					vm.top = m.offset(r.base)
				} else {
					for i := uint8(1); i < call.c; i++ {
						*results.at(i) = Nil
					}
				}
			case from&linkMoved == 0 && call.op >= compile.Add && call.op <= compile.Negate:
				*registers{unsafe.Add(results.base, -int(call.top)*word)}.at(call.a) = v
			default:
				goto slow
			}
			r = registers{unsafe.Add(results.base, -int(call.top)*word)}
			in = call.next()
			continue
		}

	intrinsic: // v
		{
			args := r.from(in.a + 1)
			given := ref(in.b)
			if in.b == compile.Many {
				given = (vm.top - m.offset(args.base)) / word
			}
			x := args.float(0)
			switch which := m.closure(v.ref()).intrinsic; {
			case in.c > 1 && in.c != compile.Many:
				goto slow
			case given == 1 && which == jit.Floor:
				x = floor(x)
			case given == 1 && which == jit.Sqrt:
				x = math.Sqrt(x)
			case given == 1 && which == jit.Abs:
				x = math.Abs(x)
			case given == 2 && (which == jit.Min || which == jit.Max):
				y := args.float(1)
				if y != y || which == jit.Min && y < x || which == jit.Max && y > x {
					x = y
				}
			case given == 1 && which == jit.Type:
				v = vm.names[nameTypes+name(args.at(0).Type())]
				goto answer
			case given == 2 && which == jit.SetMetatable && args.at(0).IsTable() && args.at(1).IsTable():
				v = *args.at(0)
				t = m.table(v.ref())
				if t.meta != 0 || t.flags&watched != 0 || t.serial < vm.barrier {
					goto slow
				}
				t.meta = args.at(1).ref()
				goto answer
			case given == 2 && which == jit.Insert && in.c == 0 && args.at(0).IsTable() && *args.at(1) != Nil:
				t = m.table(args.at(0).ref())
				if t.serial < vm.barrier || !m.tryAppend(t, *args.at(1)) {
					goto slow
				}
				goto answer
			default:
				goto slow
			}
			if x != x {
				goto slow
			}
			v = number(x)
		}
	answer: // v, from an intrinsic
		*r.at(in.a) = v
		vm.top = m.offset(r.from(in.a + 1).base)
		vm.fuel -= nativeCost
		in = in.next()
		continue

	poll:
		vm.frame = frame{m.offset(r.base), vm.addressOf(in)}
		vm.safepoint()
		goto reload

	slow:
		vm.frame = frame{m.offset(r.base), vm.addressOf(in)}
		vm.step()
		goto reload
	}
}
