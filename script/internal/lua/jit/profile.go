package jit

import (
	"unsafe"

	"github.com/shoal/shoal/internal/rowindex"
	"github.com/shoal/shoal/script/internal/lua/compile"
)

// Function is a loaded function, and what its instructions have been seen to do. A profile
// that is wrong or partial costs only speed.
type Function struct {
	// Entry is the address of its first instruction in the machine.
	Entry  uint32
	Chunk  *compile.Chunk
	Source *compile.Function
	Sites  []Site // one for each instruction
}

func (f *Function) code() []compile.Instruction { return f.Chunk.Code[f.Source.Start:f.Source.End] }

// Site is the profile of one instruction.
type Site struct {
	Seen Cases
	// Slot is where a field was, or the metamethod in its metatable.
	Slot      uint16
	Intrinsic Intrinsic
	// Callee is the one Lua function that it has called, if there was only one.
	Callee *Function
	// Access is how it reached a component or a field. A loop over entities has one for each
	// of its components.
	Access []Access
}

// Cases is a set of things that an instruction has done.
type Cases uint32

// The cases.
const (
	Reached Cases = 1 << iota
	// Unusual is anything that generated code leaves to the machine.
	Unusual
	// Exits says that its guards fail often, so there should be an entry after it.
	Exits

	GaveNumber
	GaveNil
	GaveOther

	// Operands.

	Numbers
	Tables
	Strings
	Others
	Metatables // a table among them had one

	// Fields.

	AtSlot     // a key at Slot
	AtAnySlot  // a key of the table's own that needs the inline cache
	Cleared    // one that is nil, in a table whose chain of __index lacks it
	Inherited  // one along the chain of __index
	Missing    // one that is nowhere
	Added      // one that the table lacked
	Grew       // and had no slots or items yet
	ManyShapes // the inline cache was for another table
	Hosted     // as Access says
	EntityMethod

	// Keys that vary.

	InList
	Appended
	InHash

	// Loops and calls.

	Upwards
	Downwards
	CalledLua
	CalledIntrinsic
	CalledNative // other than Intrinsic
)

// Has says whether there is any of some cases.
func (c Cases) Has(some Cases) bool { return c&some != 0 }

// Intrinsic is a native whose usual case needs no call.
type Intrinsic uint8

// The intrinsics. The interpreter too has those from Floor on.
const (
	Next Intrinsic = iota + 1
	IPairsStep
	NextEntity
	Pairs
	IPairs
	Ceil
	Sin
	Cos
	Assert
	Remove
	BitAnd
	BitOr
	BitXor
	ShiftLeft
	ShiftRight
	ShiftSigned
	Floor
	Sqrt
	Abs
	Min
	Max
	Type
	SetMetatable
	Insert
)

// IntrinsicNamed returns the intrinsic that has the name of a native, or 0.
func IntrinsicNamed(name string) Intrinsic {
	for i, known := range [...]string{
		Next: "next", IPairsStep: "ipairs.step", NextEntity: "shoal.each.next", Pairs: "pairs", IPairs: "ipairs",
		Ceil: "math.ceil", Sin: "math.sin", Cos: "math.cos", Assert: "assert", Remove: "table.remove",
		BitAnd: "bit.band", BitOr: "bit.bor", BitXor: "bit.bxor",
		ShiftLeft: "bit.lshift", ShiftRight: "bit.rshift", ShiftSigned: "bit.arshift",
		Floor: "math.floor", Sqrt: "math.sqrt", Abs: "math.abs", Min: "math.min", Max: "math.max",
		Type: "type", SetMetatable: "setmetatable", Insert: "table.insert",
	} {
		if known == name {
			return Intrinsic(i)
		}
	}
	return 0
}

// Storage is where the views of one kind have their memory. It and all that it points to
// last as long as the machine.
type Storage struct {
	Kind int
	// Index finds a component of Size bytes, in which the view lies at Offset. If it is nil,
	// the view is always at Fixed.
	Index        *rowindex.Index
	Size, Offset uintptr
	Pooled       bool
	Fixed        unsafe.Pointer
	// Living has the record of each entity of the world, or zero.
	Living *[]uint64
	// A field may be written while Mode has a bit of Writable.
	Mode     *uint8
	Writable uint8
}

// FieldType is how a field of a view is stored.
type FieldType uint8

// The types that need no call of the host.
const (
	Float32 FieldType = iota
	Float64
	Bool
	Int32
	// Struct is a component of an entity, or a struct within a view. Its value is a view.
	Struct
)

// Access is the way to a field of an entity or a view.
type Access struct {
	// From is the view's storage, or nil for an entity. To is that of a Struct.
	From, To *Storage
	Offset   int32
	Type     FieldType
}
