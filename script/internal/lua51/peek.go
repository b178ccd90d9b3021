package lua51

import (
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// This file reaches the few things that gopher-lua does not export. It is safe
// while the mirrors below match the version in go.mod, which a test checks field by
// field.

// frame mirrors lua.callFrame.
type frame struct {
	Idx                                                    int
	Fn                                                     *lua.LFunction
	Parent                                                 *frame
	Pc, Base, LocalBase, ReturnBase, NArgs, NRet, TailCall int
}

// inside mirrors lua.LTable. Keys has each key that dict or strdict has ever had, in
// order, and k2i has its place there.
type inside struct {
	Metatable lua.LValue
	array     []lua.LValue
	dict      map[lua.LValue]lua.LValue
	strdict   map[string]lua.LValue
	keys      []lua.LValue
	k2i       map[lua.LValue]int
}

// registers mirrors the start of lua.registry.
type registers struct {
	array []lua.LValue
	top   int
}

// stateHead mirrors the start of lua.LState.
type stateHead struct {
	G            *lua.Global
	Parent       *lua.LState
	Env          *lua.LTable
	Panic        func(*lua.LState)
	Dead         bool
	Options      lua.Options
	stop         int32
	reg          *registers
	stack        interface{ Sp() int }
	alloc        unsafe.Pointer
	currentFrame *frame
	wrapped      bool
	uvcache      *lua.Upvalue
	hasErrorFunc bool
	mainLoop     func(*lua.LState, *frame)
}

// jumpTable has the code of each instruction, which returns 1 to leave the loop.
//
//go:linkname jumpTable github.com/yuin/gopher-lua.jumpTable
var jumpTable [lua.OP_NOP + 1]func(l *lua.LState, instruction uint32, base *frame) int

func headOf(l *lua.LState) *stateHead { return (*stateHead)(unsafe.Pointer(l)) }

// topFrame returns the innermost call of a thread, or nil.
func topFrame(l *lua.LState) *frame { return headOf(l).currentFrame }

func registersOf(l *lua.LState) *registers { return headOf(l).reg }

func insideOf(t *lua.LTable) *inside { return (*inside)(unsafe.Pointer(t)) }

// Number returns x as a value. Go would allocate for each, so they are cut from a
// block instead. An interface is a type and a pointer, and nothing writes to a
// number of the block once it has been handed out.
func (vm *VM) Number(x float64) lua.LValue {
	if len(vm.numbers) == 0 {
		vm.numbers = make([]lua.LNumber, 64)
	}
	p := &vm.numbers[0]
	*p, vm.numbers = lua.LNumber(x), vm.numbers[1:]
	var v lua.LValue = lua.LNumber(0)
	(*[2]unsafe.Pointer)(unsafe.Pointer(&v))[1] = unsafe.Pointer(p)
	return v
}
