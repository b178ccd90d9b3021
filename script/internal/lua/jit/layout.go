package jit

import (
	"math"

	"github.com/shoal/shoal/script/internal/lua/jit/asm"
)

// This file describes the machine to generated code. The numbers mean what they do in
// package vm, which fills in the offsets from its own types.

// Layout has the offset of each field that generated code uses.
type Layout struct {
	// Of the machine.
	Arena, Base, PC, Top, StackEnd, Fuel, Epoch, Barrier, Code int32
	Bump, Limit, Serial, WeakDue                               int32
	StringMetatable, IndexName, EqualName, OperatorNames       int32
	TypeNames, Gets, Sets, Exchange                            int32

	Object      struct{ Serial int32 }
	String      struct{ Length int32 }
	Cell        struct{ Value, Size int32 }
	Table       struct{ Flags, SlotClass, Shape, Meta, Slots, Items, Length, Capacity, Size int32 }
	Shape       struct{ Count, Index, Mask, Size int32 }
	Closure     struct{ Upvalues, Intrinsic, Entry, Code, Env, Size int32 }
	Userdata    struct{ Length, Size int32 }
	Instruction struct{ A, B, C, Mode, K, Guard, J, Epoch int32 }
	Lookup      struct{ Key, Guard, J, Epoch, Mode int32 }
}

// Exchange is the part of the machine that only generated code and its driver use.
type Exchange struct {
	// Start is where the [Gate] goes.
	Start asm.Target
	// Targets has an element for each instruction of the machine.
	Targets []Targets

	// results is how many values a function has returned.
	results uint64
	// rows has the addresses of the views in the lowest slots of the running function.
	rows [32]uintptr
	// trail is where its loops over entities have been.
	trail [32]uint64
	// natives has the intrinsics that the running function has looked up.
	natives [16]uint64
}

// Targets is the generated code of one instruction.
type Targets struct {
	// Before runs it.
	Before asm.Target
	// After finishes it when the function that it called has returned. The base is still that
	// function's, and the results begin at its link. If there are none, a nil is there.
	After asm.Target
}

// Exit says why generated code has returned: an [ExitKind], plus the address of the
// instruction that was at fault, or of the call in whose place it was compiled.
type Exit uint32

// ExitKind says what the driver must do at the machine's pc.
type ExitKind uint8

// The kinds of exit.
const (
	Miss      ExitKind = iota // interpret, since a guard has failed
	Step                      // take the slow path
	Poll                      // stop at a safepoint
	Interpret                 // go on, where there is no generated code
)

// Kind returns the kind of an exit.
func (e Exit) Kind() ExitKind { return ExitKind(e % stride) }

// Address returns the instruction that an exit is charged to.
func (e Exit) Address() uint32 { return uint32(e &^ (stride - 1)) }

// Values.
const (
	word = 8

	nilValue   asm.Imm = -1
	falseValue asm.Imm = -2
	trueValue  asm.Imm = -3
	nanValue   asm.Imm = 0x7FF8 << 48
	lastNumber asm.Imm = -0x10 << 48

	tagView     = 0xFFF4
	tagEntity   = 0xFFF8
	tagString   = 0xFFF9
	tagCell     = 0xFFFA
	tagUserdata = 0xFFFB
	tagFunction = 0xFFFD
	tagTable    = 0xFFFE
)

func tagged(tag uint64) asm.Imm { return asm.Imm(tag << 48) }
func bitsOf(x float64) asm.Imm  { return asm.Imm(math.Float64bits(x)) }

// Objects.
const (
	granule  = 16
	maxSmall = 256

	kindCell    = 2
	kindClosure = 5
	kindTable   = 6

	watched  = 1
	numbered = 2

	inSlots = 1 << 31

	// golden is the multiplier of the machine's hashes.
	golden asm.Imm = 0x9E3779B97F4A7C15 - 1<<64
)

// Code, calls and costs.
const (
	stride = 32
	slack  = 4 * word

	linkMoved   = 2
	linkSpecial = 4
	// A link counts tail calls from this bit up, as far as lastTail.
	tailShift = 59
	lastTail  = 30
	// linkAddress picks the calling instruction from a link's high half.
	linkAddress = 1<<(tailShift-32) - stride

	nativeCost = 4
	tableCost  = 8
)

// The modes of an inline cache.
const (
	modeOwn = iota
	modeInherited
	modeMissing
	modeAdded
	modeCleared
	modeMethod

	// entityGuard is the guard of a cache that is for entities.
	entityGuard = 1
)
