//go:build linux || windows

package asm

import "encoding/binary"

// x86 encodes a program for amd64 with AVX and BMI2. Its code can be put at any address.
// Constants too large for an instruction follow it, in a pool.
type x86 struct {
	out       []byte
	places    []int // of each label
	jumps     []reference
	constants []reference
}

// reference is a distance of 32 bits, which ends at an offset, to a label or a constant.
type reference struct {
	end   int
	to    int64
	after int // how many more bytes its instruction has
}

// scratch is the float register that programs do not have.
const scratch = LastFloat + 1

// number returns the CPU's number of a register.
func number(r Operand) byte {
	if f, ok := r.(Float); ok {
		return byte(f - F0)
	}
	return [...]byte{
		Context: 3, Arena: 15, Base: 14, Code: 13, Fuel: 12, Spare: 0, T0: 1, T1: 2, T2: 6, T3: 7,
		FirstFree: 8, 9, 10, 11, 5,
	}[r.(Reg)]
}

// encodeX86 returns machine code, and the offset of each entry in it.
func encodeX86(p *Program, entries []Label) (code []byte, offsets []int) {
	x := x86{out: make([]byte, 0, 6*len(p.code)), places: make([]int, p.labels+1)}
	for in := range p.all {
		x.instruction(in)
	}
	for _, j := range x.jumps {
		x.resolve(j, x.places[j.to])
	}
	x.out = append(x.out, make([]byte, -len(x.out)&7)...)
	pool := map[int64]int{}
	for _, k := range x.constants {
		if pool[k.to] == 0 {
			pool[k.to] = len(x.out)
			x.out = binary.LittleEndian.AppendUint64(x.out, uint64(k.to))
		}
		x.resolve(k, pool[k.to])
	}
	for _, l := range entries {
		offsets = append(offsets, x.places[l])
	}
	return append(x.out, make([]byte, 8)...), offsets // some instructions read 16 bytes of a constant
}

func (x *x86) resolve(r reference, place int) {
	binary.LittleEndian.PutUint32(x.out[r.end-4:], uint32(place-r.end-r.after))
}

func (x *x86) bytes(b ...byte) { x.out = append(x.out, b...) }
func (x *x86) int32(n int32)   { x.out = binary.LittleEndian.AppendUint32(x.out, uint32(n)) }

// extension returns the bits R, X and B, which extend the numbers of an instruction's registers.
func extension(reg byte, rm Operand) byte {
	bits := reg >> 3 << 2
	switch rm := rm.(type) {
	case Imm:
	case Mem:
		bits |= number(rm.Base) >> 3
		if rm.Index != 0 {
			bits |= number(rm.Index) >> 3 << 1
		}
	default:
		bits |= number(rm) >> 3
	}
	return bits
}

// operands writes the ModRM byte and what follows it. A constant is read from the pool.
func (x *x86) operands(reg byte, rm Operand) {
	reg = reg & 7 << 3
	switch rm := rm.(type) {
	case Imm:
		x.bytes(reg|5, 0, 0, 0, 0)
		x.constants = append(x.constants, reference{end: len(x.out), to: int64(rm)})
	case Mem:
		short := rm.Offset == int32(int8(rm.Offset))
		mode := byte(0x80)
		if short {
			mode = 0x40
		}
		switch base := number(rm.Base) & 7; {
		case rm.Index != 0:
			x.bytes(mode|reg|4, rm.Shift<<6|number(rm.Index)&7<<3|base)
		case base == 4:
			x.bytes(mode|reg|4, 0x24)
		default:
			x.bytes(mode | reg | base)
		}
		if short {
			x.bytes(byte(rm.Offset))
		} else {
			x.int32(rm.Offset)
		}
	default:
		x.bytes(0xC0 | reg | number(rm)&7)
	}
}

// plain writes an instruction on integers.
func (x *x86) plain(size uint8, reg byte, rm Operand, opcode ...byte) {
	rex := 0x40 | size&8 | extension(reg, rm)
	if rex != 0x40 || size == 1 {
		x.bytes(rex)
	}
	x.bytes(opcode...)
	x.operands(reg, rm)
}

// The parts of a VEX opcode, above its last byte.
const (
	p66, pF3, pF2          = 1 << 8, 2 << 8, 3 << 8
	wide                   = 0x80 << 8
	m0F, m0F38, m0F3A      = 1 << 16, 2 << 16, 3 << 16
	scalar, packed         = pF2 | m0F, p66 | m0F
	noSource          byte = 0
)

// vex writes an instruction with a VEX prefix.
func (x *x86) vex(opcode uint32, reg, source byte, rm Operand) {
	ext := extension(reg, rm)
	last := byte(opcode>>8) | ^source&15<<3
	if ext&3 == 0 && opcode&wide == 0 && opcode>>16 == 1 {
		x.bytes(0xC5, ^ext&4<<5|last)
	} else {
		x.bytes(0xC4, ^ext<<5|byte(opcode>>16), last)
	}
	x.bytes(byte(opcode))
	x.operands(reg, rm)
}

func (x *x86) instruction(in *instruction) {
	switch in.op {
	case bind:
		x.places[in.label] = len(x.out)
	case jump:
		x.jump(in.label, 0xE9)
	case branch:
		x.branch(in)
	case transfer:
		x.plain(4, 4, in.a, 0xFF)
	case leave:
		x.move(4, Spare, in.a)
		x.bytes(0xC3)
	case move:
		x.move(in.size, in.dst, in.a)
	case address:
		x.plain(8, number(in.dst), in.a, 0x8D)
	default:
		if in.op < FAdd {
			x.integer(in)
		} else {
			x.float(in)
		}
	}
}

func (x *x86) jump(l Label, opcode ...byte) {
	x.bytes(opcode...)
	x.int32(0)
	x.jumps = append(x.jumps, reference{end: len(x.out), to: int64(l)})
}

func (x *x86) move(size uint8, dst, src Operand) {
	to, toFloat := dst.(Float)
	from, fromFloat := src.(Float)
	_, toMemory := dst.(Mem)
	_, fromRegister := src.(Reg)
	k, constant := src.(Imm)
	switch {
	case toFloat && fromFloat:
		x.vex(packed|0x28, number(to), noSource, from)
	case toFloat && fromRegister:
		x.vex(packed|wide|0x6E, number(to), noSource, src)
	case toFloat && size == 4:
		x.vex(pF3|m0F|0x10, number(to), noSource, src)
		x.vex(pF3|m0F|0x5A, number(to), number(to), to)
	case toFloat:
		x.vex(scalar|0x10, number(to), noSource, src)
	case fromFloat && !toMemory:
		x.vex(packed|wide|0x7E, number(from), noSource, dst)
	case fromFloat && size == 4:
		x.vex(scalar|0x5A, number(scratch), number(from), from)
		x.vex(pF3|m0F|0x11, number(scratch), noSource, dst)
	case fromFloat:
		x.vex(scalar|0x11, number(from), noSource, dst)
	case constant && size == 1:
		x.plain(1, 0, dst, 0xC6)
		x.bytes(byte(k))
	case constant && !toMemory && k == Imm(uint32(k)):
		x.plain(4, 0, dst, 0xC7)
		x.int32(int32(k))
	case constant && (toMemory || k == Imm(int32(k))):
		x.plain(size, 0, dst, 0xC7)
		x.int32(int32(k))
	case toMemory && size == 1:
		x.plain(1, number(src), dst, 0x88)
	case toMemory:
		x.plain(size, number(src), dst, 0x89)
	case size == 1:
		x.plain(1, number(dst), src, 0x0F, 0xB6)
	default:
		x.plain(size, number(dst), src, 0x8B)
	}
}

// arithmetic writes one of the eight instructions that share an encoding, by its number.
func (x *x86) arithmetic(size uint8, which byte, a, b Operand) {
	k, constant := b.(Imm)
	_, inMemory := a.(Mem)
	switch {
	case constant && size == 1:
		x.plain(1, which, a, 0x80)
		x.bytes(byte(k))
	case constant && k == Imm(int8(k)):
		x.plain(size, which, a, 0x83)
		x.bytes(byte(k))
	case constant && (size == 4 || k == Imm(int32(k))):
		x.plain(size, which, a, 0x81)
		x.int32(int32(k))
	case inMemory:
		x.plain(size, number(b), a, which<<3|1)
	default:
		x.plain(size, number(a), b, which<<3|3)
	}
}

func (x *x86) integer(in *instruction) {
	if in.dst != in.a {
		x.move(8, in.dst, in.a)
	}
	switch count, constant := in.b.(Imm); {
	case in.op < Mul:
		x.arithmetic(8, [...]byte{Add: 0, Or: 1, And: 4, Sub: 5, Xor: 6}[in.op], in.dst, in.b)
	case in.op == Mul:
		x.plain(8, number(in.dst), in.b, 0x0F, 0xAF)
	case constant:
		x.plain(8, [...]byte{4, 5, 7}[in.op-ShiftLeft], in.dst, 0xC1)
		x.bytes(byte(count))
	default:
		x.vex([...]uint32{p66, pF2, pF3}[in.op-ShiftLeft]|m0F38|wide|0xF7, number(in.dst), number(in.b), in.dst)
	}
}

func (x *x86) float(in *instruction) {
	dst := number(in.dst)
	a := number(in.a)
	switch in.op {
	case FAdd, FSub, FMul, FDiv, Least, Greatest:
		x.vex(scalar|[...]uint32{0x58, 0x5C, 0x59, 0x5E, 0x5D, 0x5F}[in.op-FAdd], dst, a, in.b)
	case Sqrt:
		x.vex(scalar|0x51, dst, a, in.a)
	case Floor, Ceil:
		x.vex(p66|m0F3A|0x0B, dst, a, in.a)
		x.bytes(9 + byte(in.op-Floor))
	case Abs:
		x.vex(packed|0x54, dst, a, Imm(1<<63-1))
	case Negate:
		x.vex(packed|0x57, dst, a, Imm(-1<<63))
	case Canonical:
		const unordered = 3
		x.vex(scalar|0xC2, number(scratch), a, in.a)
		x.bytes(unordered)
		// The blend names its mask in a last byte, so its constant is that much further off.
		x.vex(p66|m0F3A|0x4B, dst, a, canonicalNaN)
		x.constants[len(x.constants)-1].after = 1
		x.bytes(number(scratch) << 4)
	case Truncate:
		x.vex(scalar|wide|0x2C, dst, noSource, in.a)
	case Convert:
		x.vex(packed|0x57, dst, dst, in.dst) // or it would wait for the old value
		x.vex(scalar|wide|0x2A, dst, dst, in.a)
	}
}

// The CPU's conditions. The lowest bit gives the opposite.
const (
	below    = 0x82
	notBelow = 0x83
	equal    = 0x84
	notEqual = 0x85
	above    = 0x87
	parity   = 0x8A
	less     = 0x8C
)

func (x *x86) branch(in *instruction) {
	if _, ok := in.a.(Float); ok {
		x.branchOnFloats(in)
		return
	}
	if in.cond == AnyBit || in.cond == NoBit {
		x.plain(1, 0, in.a, 0xF6)
		x.bytes(byte(in.b.(Imm)))
	} else {
		x.arithmetic(in.size, 7, in.a, in.b)
	}
	code := [...]byte{Equal: equal, Below: below, Above: above, Less: less, AnyBit: notEqual}[in.cond&^1]
	x.jump(in.label, 0x0F, code^byte(in.cond&1))
}

// branchOnFloats asks whether one is above the other, since a NaN sets the flags as for
// below and equal, with parity.
func (x *x86) branchOnFloats(in *instruction) {
	if cond := in.cond &^ 1; cond == Below || cond == AtMost {
		x.vex(packed|0x2E, number(in.b), noSource, in.a)
	} else {
		x.vex(packed|0x2E, number(in.a), noSource, in.b)
	}
	switch in.cond {
	case Equal:
		x.bytes(0x7A, 6) // past the next jump, on parity
		x.jump(in.label, 0x0F, equal)
	case NotEqual:
		x.jump(in.label, 0x0F, parity)
		x.jump(in.label, 0x0F, notEqual)
	default:
		code := [...]byte{Below: above, Above: above, AtMost: notBelow, Unordered: parity}[in.cond&^1]
		x.jump(in.label, 0x0F, code^byte(in.cond&1))
	}
}
