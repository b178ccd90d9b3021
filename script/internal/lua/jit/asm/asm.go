// Package asm is a small portable assembler, with back ends for amd64 and WebAssembly.
//
// Write a [Program], give it to [Space.Add], and run one of its entries with [Run]. Programs
// use no stack and call nothing: they jump to each other, and in the end one returns a number
// to Go. So whenever Go runs, no generated code is under way.
package asm

import "slices"

// Reg is a register of 64 bits.
type Reg uint8

// The registers. The first five keep their values through [Program.Transfer]. Context begins
// as the argument of [Run].
const (
	Context Reg = iota + 1
	Arena
	Base
	Code
	Fuel
	Spare
	T0
	T1
	T2
	T3
	FirstFree
	LastFree = FirstFree + 4
)

// Float is a register that holds a float64. Moving one keeps the bits of a NaN.
type Float uint8

// The float registers.
const (
	F0 Float = iota + 1
	F1
	FirstFloat
	LastFloat Float = 15
)

// Imm is a constant. Where a float is wanted, it is the bits of one.
type Imm int64

// Mem is the memory at Base + Index<<Shift + Offset. Index may be zero, for none.
type Mem struct {
	Base, Index Reg
	Shift       uint8 // at most 3
	Offset      int32
}

// At returns the memory at an offset from a register.
func At(base Reg, offset int32) Mem { return Mem{Base: base, Offset: offset} }

// Operand is a [Reg], a [Float], an [Imm] or a [Mem].
type Operand interface{ operand() }

func (Reg) operand()   {}
func (Float) operand() {}
func (Imm) operand()   {}
func (Mem) operand()   {}

// Label is a place in a program. Zero is none.
type Label int32

// Op is an operation of [Program.Do].
type Op uint8

// The operations. Those on integers take 64 bits, and their second operand must not be
// their result. Those on floats give the bits that IEEE 754 asks for, but for those of a NaN.
const (
	Add Op = iota
	Sub
	And
	Or
	Xor
	Mul
	ShiftLeft
	ShiftRight
	ShiftSigned

	FAdd
	FSub
	FMul
	FDiv
	Least    // the first operand if it is below the second, and else the second
	Greatest // likewise, if it is above

	// These have one operand, which is a register.

	Sqrt
	Floor
	Ceil
	Abs
	Negate
	Canonical // makes any NaN the one whose bits are 0x7FF8 << 48
	Truncate  // to an integer, which may be any if the float is out of range
	Convert   // from a signed integer

	move
	address
	bind
	jump
	branch
	transfer
	leave
	gap
)

const canonicalNaN Imm = 0x7FF8 << 48

// Cond is the condition of a branch.
type Cond uint8

// The conditions, in pairs of opposites. Below and Above have no sign. On floats, a NaN is
// not equal to, below or above anything.
const (
	Equal Cond = iota
	NotEqual
	Below
	NotBelow
	Above
	NotAbove
	// Less and NotLess are signed. AnyBit and NoBit test the bits of a constant, in one byte.
	Less
	NotLess
	AnyBit
	NoBit
	// These are for floats alone.
	AtMost
	NotAtMost
	Unordered
	Ordered
)

// Not returns the opposite condition.
func (c Cond) Not() Cond { return c ^ 1 }

type instruction struct {
	op        Op
	size      uint8
	cond      Cond
	label     Label
	dst, a, b Operand
}

// Program is a list of instructions. Its zero value is empty.
type Program struct {
	code   []instruction
	labels Label
	// fillings has the instructions of gaps, by their labels.
	fillings map[Label][]instruction
}

func (p *Program) add(in instruction) { p.code = append(p.code, in) }

// Len returns how many instructions there are.
func (p *Program) Len() int { return len(p.code) }

// Grow makes room for n more instructions.
func (p *Program) Grow(n int) { p.code = slices.Grow(p.code, n) }

// Truncate drops all but the first n instructions.
func (p *Program) Truncate(n int) { p.code = p.code[:n] }

// Gap leaves a place for [Program.Fill], and returns it.
func (p *Program) Gap() int {
	p.add(instruction{op: gap, label: p.Label()})
	return len(p.code) - 1
}

// Fill moves the instructions from one on into a gap.
func (p *Program) Fill(gap, from int) {
	if p.fillings == nil {
		p.fillings = map[Label][]instruction{}
	}
	p.fillings[p.code[gap].label] = slices.Clone(p.code[from:])
	p.Truncate(from)
}

// all yields the instructions, with the gaps filled.
func (p *Program) all(yield func(*instruction) bool) {
	for i := range p.code {
		run := p.code[i : i+1]
		if run[0].op == gap {
			run = p.fillings[run[0].label]
		}
		for j := range run {
			if !yield(&run[j]) {
				return
			}
		}
	}
}

// Rotate puts the first n instructions after the rest.
func (p *Program) Rotate(n int) {
	slices.Reverse(p.code[:n])
	slices.Reverse(p.code[n:])
	slices.Reverse(p.code)
}

// Label returns a new label.
func (p *Program) Label() Label {
	p.labels++
	return p.labels
}

// Bind puts a label before the next instruction.
func (p *Program) Bind(l Label) { p.add(instruction{op: bind, label: l}) }

// Move copies 64 bits. At most one operand is memory, and a constant that is stored must
// fit in 32 bits with its sign.
func (p *Program) Move(dst, src Operand) {
	if dst != src {
		p.MoveN(8, dst, src)
	}
}

// MoveN is Move for 1, 4 or 8 bytes. It clears the rest of a [Reg]. With a [Float], 4 bytes
// of memory are a float32.
func (p *Program) MoveN(size uint8, dst, src Operand) {
	p.add(instruction{op: move, size: size, dst: dst, a: src})
}

// Address sets a register to the address of some memory.
func (p *Program) Address(dst Reg, m Mem) { p.add(instruction{op: address, dst: dst, a: m}) }

// Do sets a register to the result of an operation. For a float, a is a register.
func (p *Program) Do(op Op, dst, a, b Operand) { p.add(instruction{op: op, dst: dst, a: a, b: b}) }

// Jump goes on at a label.
func (p *Program) Jump(l Label) { p.add(instruction{op: jump, label: l}) }

// Branch jumps if a condition holds between two operands of 1, 4 or 8 bytes. The first is not
// a constant, and at most one is memory. Memory is compared only with constants that fit in 32
// bits with their sign, and a byte only with a constant. Floats are both registers.
func (p *Program) Branch(size uint8, a Operand, cond Cond, b Operand, l Label) {
	p.add(instruction{op: branch, size: size, cond: cond, a: a, b: b, label: l})
}

// Transfer goes on at a [Target] of any program of the same [Space].
func (p *Program) Transfer(target Reg) { p.add(instruction{op: transfer, a: target}) }

// Leave ends [Run], which returns the low 32 bits of a register.
func (p *Program) Leave(result Reg) { p.add(instruction{op: leave, a: result}) }

// Target is an entry of a program that is in a [Space]. Zero is none.
type Target uint64
