package vm

import (
	"github.com/shoal/shoal/script/internal/lua/compile"
)

const (
	// maxStack is the most bytes of one thread's stack.
	maxStack = word << 18
	// handlerStack is how much more an error's handler may use.
	handlerStack = word << 10
	firstStack   = 32 * word
	// slack is kept free above each frame's registers, for a call that an instruction makes.
	slack = 4 * word
)

// frame is a call under way: where its registers begin, and the instruction that it is at.
//
// The word below the registers held the function, and now holds a link: the closure's ref
// in its low half, and in its high half the calling instruction's address, with flags. That
// instruction's top leads to the caller's base. A thread's first link is zero.
//
//	a call:         link, registers
//	with varargs:   (old link), arguments, their count, link, registers
//	from Go:        the caller's pc and the distance to its base, link, registers
//	many tail calls: a counter, and then either of the first two
//
// A link's top bits count the tail calls that led to its function. When they are full, the
// frame moves up a word. The counter that it leaves has the calling instruction in its high
// half, and the number of full laps in its low half.
type frame struct {
	base ref
	pc   address
}

// The flags of a link.
const (
	linkCounted address = 1 << iota // the frame has a counter below it, which names the caller
	linkMoved                       // the frame has varargs below it
	linkSpecial                     // the caller's instruction is not a plain call
	linkNegated                     // the result answers the opposite comparison

	oneTail   = maxCode * stride
	linkTails = ^(oneTail - 1)
	// tailLap is one more than a link can count. With all its bits set it would not pass for a number.
	tailLap  = uint64(linkTails / oneTail)
	lastTail = linkTails - oneTail

	linkFlags = linkTails | (stride - 1)
)

func makeLink(from address, f ref) Value { return Value(from)<<32 | Value(f) }

func (m memory) callee(f frame) ref { return m.value(f.base - word).ref() }

// origin returns where a frame's function was when it was called, which is where its
// results go, and the calling instruction with the flags that are about that.
func (m memory) origin(base ref) (slot ref, from address) {
	slot = base - word
	from = address(*m.value(slot) >> 32)
	if from&linkMoved != 0 {
		slot -= (m.value(slot-word).ref() + 2) * word
	}
	if from&linkCounted != 0 {
		slot -= word
		from = address(*m.value(slot) >> 32)
	}
	return slot, from &^ (linkMoved | linkTails)
}

// tails returns how many calls a frame has taken the place of, and where its values begin.
func (m memory) tails(base ref) (count uint64, first ref) {
	from := address(*m.value(base - word) >> 32)
	count = uint64(from / oneTail)
	first, _ = m.origin(base)
	if from&linkCounted != 0 {
		count += uint64(m.value(first).ref()) * tailLap
		first += word
	}
	return count, first
}

// putTails is given the origin of a frame to be. It returns where the function must go, and
// the high half of its link.
func (m memory) putTails(count uint64, slot ref, from address) (ref, address) {
	if laps := ref(count / tailLap); laps > 0 {
		*m.value(slot) = makeLink(from, laps)
		slot += word
		from = linkCounted | linkSpecial // which no quick return follows
	}
	return slot, from | address(count%tailLap)*oneTail
}

func (vm *VM) caller(f frame) frame {
	slot, from := vm.origin(f.base)
	from &^= linkFlags
	if from == toHost {
		marker := *vm.value(slot - word)
		return frame{slot - marker.ref(), address(marker >> 32)}
	}
	return frame{slot - ref(vm.instruction(from).top)*word, from}
}

func (vm *VM) register(i uint8) *Value { return vm.nth(vm.base, uint32(i)) }

// reserve makes room above top. It may move the stack.
func (vm *VM) reserve(bytes ref) {
	if vm.top+bytes > vm.stackEnd {
		vm.growStack(bytes)
	}
}

func (vm *VM) growStack(bytes ref) {
	old := vm.thread(vm.running).stack
	used := vm.top - old
	limit := ref(maxStack)
	if vm.handling {
		limit += handlerStack
	}
	if used+bytes > limit {
		vm.Raise("stack overflow")
	}
	size := min(2*(used+bytes), limit)
	stack := vm.alloc(size)
	copy(vm.between(stack, stack+used), vm.between(old, vm.top))
	t := vm.thread(vm.running)
	t.stack = stack
	t.size = uint32(size)
	vm.base += stack - old
	vm.top += stack - old
	vm.stackEnd = stack + size
}

// call begins a call of the function below the top n values. It leaves the machine at the
// function's first instruction or, if that was a native, wherever its return leads.
func (vm *VM) call(n uint32, from address) {
	args := ref(n) * word
	f := *vm.value(vm.top - args - word)
	if !f.IsFunction() {
		f = vm.callable(f, n)
		args += word
	}
	entry := vm.closure(f.ref()).entry
	if entry == 0 {
		vm.callNative(vm.top-args, f.ref(), from)
		return
	}

	enter := vm.fetch(entry)
	vm.reserve(ref(enter.b)*word + 2*word + slack)
	base := vm.top - args
	given := min(uint32(args/word), uint32(enter.a))
	if enter.c != 0 {
		// Leave the arguments where they are, and begin the frame above them.
		*vm.value(base - word) = 0
		*vm.value(vm.top) = Value(args / word)
		for i := range given {
			*vm.nth(vm.top+2*word, i) = *vm.nth(base, i)
			*vm.nth(base, i) = Nil
		}
		base = vm.top + 2*word
		from |= linkMoved
	}
	for i := given; i < uint32(enter.a); i++ {
		*vm.nth(base, i) = Nil
	}
	*vm.value(base - word) = makeLink(from, f.ref())
	vm.frame = frame{base, entry + stride}
	vm.previous = entry
	vm.fuel -= int64(enter.j)
	if vm.fuel < 0 {
		vm.safepoint()
	}
}

// callNative runs a native whose arguments lie from base to top.
func (vm *VM) callNative(base, f ref, from address) {
	vm.frame = frame{base: base}
	*vm.value(base - word) = makeLink(from, f)
	vm.fuel -= nativeCost
	if vm.hook != 0 {
		vm.hookCall()
	}
	n := vm.natives[vm.closure(f).code].run(vm)
	if in := vm.fetch(from &^ linkFlags); n == 1 && from&linkFlags == 0 && in.c <= 1 && vm.hook == 0 {
		*vm.value(vm.base - word) = *vm.value(vm.top - word)
		vm.frame = frame{vm.base - word - ref(in.top)*word, from + stride}
	} else if n != Transferred {
		vm.leave(vm.top-ref(n)*word, uint32(n))
	}
}

// callable puts an object's __call below it and its n arguments.
func (vm *VM) callable(object Value, n uint32) Value {
	handler := vm.metamethod(object, nameCall)
	if !handler.IsFunction() {
		vm.typeError("call", object, int((vm.top-vm.base)/word)-int(n)-1)
	}
	vm.Push(Nil)
	list := vm.values(vm.top-ref(n+2)*word, n+2)
	copy(list[1:], list)
	list[0] = handler
	return handler
}

// tailCall replaces the running frame with a call of the function below the top n values.
func (vm *VM) tailCall(n uint32) {
	f := *vm.value(vm.top - ref(n+1)*word)
	if !f.IsFunction() {
		f = vm.callable(f, n)
		n++
	}
	c := vm.closure(f.ref())
	if c.entry == 0 {
		vm.call(n, vm.pc) // keep the frame, so that an error has a place
		return
	}
	vm.reserve(ref(vm.instruction(c.entry).b)*word + 2*word + slack) // fail while the frame is whole
	count, _ := vm.tails(vm.base)
	slot, from := vm.origin(vm.base)
	slot, from = vm.putTails(count+1, slot, from)
	copy(vm.values(slot, n+1), vm.values(vm.top-ref(n+1)*word, n+1))
	vm.top = slot + ref(n+1)*word
	vm.call(n, from)
}

// TailCall is the last act of a native: it gives way to a call of the Lua function below
// the top n values, which may yield.
func (vm *VM) TailCall(n int) int {
	if f := vm.Arg(vm.Top() - n); !f.IsFunction() || vm.closure(f.ref()).entry == 0 {
		vm.Raise("attempt to call a %s value", f.Type())
	}
	vm.tailCall(uint32(n))
	return Transferred
}

// leave returns n values from the running frame, and finishes the instruction that called it.
func (vm *VM) leave(first ref, n uint32) {
	if vm.hook != 0 {
		first = vm.hookReturn(first)
	}
	slot, from := vm.origin(vm.base)
	in := vm.fetch(from &^ linkFlags)
	vm.frame = frame{slot - ref(in.top)*word, from &^ linkFlags}
	vm.previous = vm.pc
	m := vm.memory
	for i := range n {
		*m.nth(slot, i) = *m.nth(first, i)
	}
	vm.top = slot + ref(n)*word
	if from&linkSpecial == 0 {
		for i := n; i < uint32(in.c) && in.c != compile.Many; i++ {
			*vm.nth(slot, i) = Nil
		}
		vm.pc += stride
		return
	}

	switch from &^ linkFlags {
	case toHost:
		// The machine is at Leave, and callFromGo knows its own frame.
	case toResumer:
		vm.suspend(Dead, n)
	case toPCall, toXPCall:
		// The word below the results is the link of pcall, so move them up for its true.
		vm.Push(Nil)
		list := vm.values(vm.top-ref(n+1)*word, n+1)
		copy(list[1:], list)
		list[0] = True
		vm.leave(vm.top-ref(n+1)*word, n+1)
	default:
		result := Nil
		if n > 0 {
			result = *vm.value(slot)
		}
		if from&linkNegated != 0 {
			result = Bool(!result.Truth())
		}
		vm.finish(in, result)
	}
}

// extraArguments returns how far below a call's base its varargs begin, and their count.
func (vm *VM) extraArguments(f frame) (below ref, count uint32) {
	fixed := uint32(vm.instruction(vm.closure(vm.callee(f)).entry).a)
	count = max(uint32(*vm.value(f.base - 2*word)), fixed) - fixed
	return ref(2+count) * word, count
}

// varargs copies the running function's extra arguments to top: count of them, or Many.
func (vm *VM) varargs(count uint8) {
	below, extra := vm.extraArguments(vm.frame)
	n := uint32(count)
	if count == compile.Many {
		n = extra
		vm.reserve(ref(n)*word + slack)
		vm.fuel -= int64(n)
	}
	first := vm.base - below // the stack may have moved
	for i := range n {
		v := Nil
		if i < extra {
			v = *vm.nth(first, i)
		}
		*vm.nth(vm.top, i) = v
	}
	vm.top += ref(n) * word
}
