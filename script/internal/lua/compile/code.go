// Package compile turns Lua source into register bytecode. Start at [Source]; [Op] lists the
// instructions. A [Chunk] is immutable, and may be shared between machines.
//
// Registers are used as a stack. Before each instruction, those below its Top all hold
// values and the rest are dead, so the collector needs no other map. A local that an inner
// function uses lives in a cell, and its register holds that cell.
package compile

import "github.com/shoal/shoal/script/internal/lua/syntax"

// Op is an operation. R[x] is a register, K the instruction's constant, and U[x] the cell
// of an upvalue. A count that is Many runs to the top left by the instruction before.
type Op uint8

// Many stands for a number of values that is known only when the code runs.
const Many = 255

// The operations. A test jumps by J if its outcome is C, which is 0 or 1, and only forwards.
const (
	Enter     Op = iota // begins a function of A parameters and B registers, vararg if C; costs J
	Move                // R[A] = R[B]
	Load                // R[A] = K
	NewCell             // R[A] = a cell that holds R[A]
	GetCell             // R[A] = what is in the cell R[B]
	SetCell             // the cell R[B] takes R[A]
	GetUp               // R[A] = what is in U[B]
	SetUp               // U[B] takes R[A]
	GetGlobal           // R[A] = environment[K]
	SetGlobal           // environment[K] = R[A]
	GetField            // R[A] = R[B][K], for a string K
	SetField            // R[B][K] = R[A]
	Method              // R[A+1] = R[B]; R[A] = R[B][K]
	GetIndex            // R[A] = R[B][R[C]]
	SetIndex            // R[B][R[C]] = R[A]
	GetItem             // R[A] = R[B][K], for a K that is C+1
	NewTable            // R[A] = a table with the B keys from constant K on, and room for J items
	InitField           // slot C of the new table R[B] takes R[A]
	SetList             // R[A][J+i] = R[A+i], for i from 1 to B; R[A][K] = B unless K is nil
	Add                 // R[A] = R[B] + R[C], and so on
	Sub
	Mul
	Div
	Mod
	Pow
	AddK // R[A] = R[B] + K, and so on
	SubK
	MulK
	DivK
	ModK
	PowK
	KAdd // R[A] = K + R[B], and so on
	KSub
	KMul
	KDiv
	Negate     // R[A] = -R[B]
	Not        // R[A] = not R[B]
	Length     // R[A] = #R[B]
	Concat     // R[A] = R[B] .. and so on to R[C]
	Jump       // jumps forwards by J
	Loop       // jumps back by J, and costs as much
	Test       // tests R[A]
	Equal      // tests R[A] == R[B]
	EqualK     // tests R[A] == K
	Less       // tests R[A] < R[B]
	LessEq     // tests R[A] <= R[B]
	LessK      // tests R[A] < K
	LessEqK    // tests R[A] <= K
	GreaterK   // tests R[A] > K
	GreaterEqK // tests R[A] >= K
	ForPrep    // R[A], R[A+1], R[A+2] are start, limit, step: R[A+3] = R[A], or jumps by J
	ForLoop    // steps R[A]; within the limit, R[A+3] = R[A] and loops by J
	Iterate    // C values from R[A+4] = R[A](R[A+1], R[A+2]); R[A+3] is next's position
	IterLoop   // unless R[A+4] is nil, R[A+2] = R[A+4] and loops by J
	Call       // C values from R[A] = R[A](B values from R[A+1])
	TailCall   // Call that replaces the frame, if it calls Lua; a Return follows
	Return     // returns B values from R[A]
	Return1    // returns R[A]
	Closure    // R[A] = a closure of function J
	Vararg     // C values from R[A] = ...

	// The machine's own code has these, which the compiler never emits.

	Protect // calls R[Top] with all that is above it, and catches errors; R[0] is a handler if Top is 1
	Leave   // returns to Go
)

// Instruction is one step of a function.
type Instruction struct {
	Op      Op
	A, B, C uint8
	// Top is the first dead register. It is where the frame of whatever the instruction
	// calls begins, so for a call it is the register of the function.
	Top uint8
	// J is a distance from this instruction, or a count.
	J int32
	// K is an index in the chunk's Constants. Constant 0 is nil.
	K    int32
	Line int32
}

// Chunk is a compiled file.
type Chunk struct {
	File string
	// Text is the source of a chunk that a script made of a string, and that no file has.
	Text string
	// Code has the instructions of all the functions, each in one run.
	Code      []Instruction
	Constants []syntax.Literal
	// Functions are in the order of their code, so the file's top level is the last.
	Functions []*Function
}

// Function describes the code of one function.
type Function struct {
	// Name is unique in the file, and does not depend on lines: the names of the functions
	// round it and its own, as in "Boss.new/shoot", with "#2" after a second of one name.
	// The top level's is empty.
	Name string
	// Hash covers its instructions, its constants, and the names of its upvalues and inner
	// functions. It does not cover lines.
	Hash uint64
	// Start and End bound it in the chunk's Code.
	Start, End int
	// Body is the first instruction, counted from Start, after those that set up its parameters
	// and clear its opening locals.
	Body int
	// Arg says what Lua 5.1's local "arg" would be, where the function has left it out.
	Arg           ImpliedArg
	Line, EndLine int
	Upvalues      []Upvalue
	Locals        []Local
	// Operands are in the order of their instructions.
	Operands []Operand
}

// ImpliedArg describes a local that follows the parameters of a function with varargs. Only
// debug.getlocal can tell that it is missing from one that never names it.
type ImpliedArg uint8

// The kinds of [ImpliedArg].
const (
	NoArg    ImpliedArg = iota // the function has no varargs, or a true local
	NilArg                     // it uses "..."
	TableArg                   // a list of the varargs, with their count as n
)

// Upvalue says where a new closure finds a cell: in a register of the function that makes
// it, or else among that function's upvalues.
type Upvalue struct {
	Name       string
	InRegister bool
	Index      uint8
}

// Local is a variable, in scope from instruction From of its function until To.
type Local struct {
	Name     string
	Register uint8
	InCell   bool
	From, To int
}

// Operand says what a register stands for at instruction At of its function, for messages.
type Operand struct {
	At       int
	Register uint8
	// Kind is "local", "global", "upvalue", "field" or "method".
	Kind, Name string
}
