//go:build wasmjit

package asm

import (
	"encoding/binary"
	"slices"
)

// wasm encodes a program as a module with one function. Its parameters are the registers
// that last through a transfer, and the number of an entry; a transfer is a tail call. The
// other registers are locals.
type wasm struct {
	out []byte
	control
}

// The opcodes.
const (
	opUnreachable, opBlock, opLoop, opIf, opEnd          = 0x00, 0x02, 0x03, 0x04, 0x0B
	opBr, opBrIf, opBrTable, opReturn, opTailCall        = 0x0C, 0x0D, 0x0E, 0x0F, 0x13
	opSelect, opGet, opSet                               = 0x1B, 0x20, 0x21
	i32Load, i64Load, f32Load, f64Load, i32Load8         = 0x28, 0x29, 0x2A, 0x2B, 0x2D
	i64Load8, i64Load32                                  = 0x31, 0x35
	i64Store, f32Store, f64Store, i64Store8, i64Store32  = 0x37, 0x38, 0x39, 0x3C, 0x3E
	i32Const, i64Const, f64Const                         = 0x41, 0x42, 0x44
	i32Eqz, i32Eq, i64Eq                                 = 0x45, 0x46, 0x51
	f64Eq, f64Ne, f64Lt, f64Gt, f64Le                    = 0x61, 0x62, 0x63, 0x64, 0x65
	i32Add, i32And, i32Or, i32Shl, i64And, i64ShiftRight = 0x6A, 0x71, 0x72, 0x74, 0x83, 0x88
	i32Wrap, i64Extend, f32Demote, f64Convert            = 0xA7, 0xAD, 0xB6, 0xB9
	f64Promote, i64OfBits, f64OfBits                     = 0xBB, 0xBD, 0xBF

	typeI32, typeI64, typeF64, typeNone = 0x7F, 0x7E, 0x7C, 0x40
)

// The locals that are not registers.
const (
	localEntry = byte(Fuel)
	localRoute = byte(LastFree) + byte(LastFloat) + 1
)

func local(r Operand) byte {
	if f, ok := r.(Float); ok {
		return byte(LastFree) + byte(f)
	}
	if r.(Reg) <= Fuel {
		return byte(r.(Reg)) - 1
	}
	return byte(r.(Reg))
}

func sized(parts ...[]byte) []byte {
	whole := slices.Concat(parts...)
	return append(binary.AppendUvarint(nil, uint64(len(whole))), whole...)
}

func encodeWasm(p *Program, entries []Label) []byte {
	var w wasm
	w.bytes(3, byte(LastFree-Fuel), typeI64, byte(LastFloat), typeF64, 1, typeI32)
	w.body(p, entries)
	w.bytes(opUnreachable, opEnd)

	const types, imports, functions, exports, code = 1, 2, 3, 7, 10
	return slices.Concat([]byte("\x00asm\x01\x00\x00\x00"),
		[]byte{types}, sized([]byte{1, 0x60, 6, typeI64, typeI64, typeI64, typeI64, typeI64, typeI32, 1, typeI32}),
		[]byte{imports}, sized([]byte("\x02"+"\x02go\x05table\x01\x70\x00\x00"+"\x02go\x06memory\x02\x00\x00")),
		[]byte{functions}, sized([]byte{1, 0}),
		[]byte{exports}, sized([]byte("\x01\x03run\x00\x00")),
		[]byte{code}, sized([]byte{1}, sized(w.out)))
}

func (w *wasm) bytes(b ...byte) { w.out = append(w.out, b...) }
func (w *wasm) unsigned(n int)  { w.out = binary.AppendUvarint(w.out, uint64(n)) }

// constant writes an instruction with a signed number.
func (w *wasm) constant(op byte, n int64) {
	w.bytes(op)
	for ; n < -64 || n > 63; n >>= 7 {
		w.bytes(byte(n) | 0x80)
	}
	w.bytes(byte(n) & 0x7F)
}

// address pushes the address of some memory, less the offset that it returns.
func (w *wasm) address(m Mem) (offset int) {
	w.bytes(opGet, local(m.Base), i32Wrap)
	if m.Index != 0 {
		w.bytes(opGet, local(m.Index), i32Wrap)
		if m.Shift != 0 {
			w.bytes(i32Const, m.Shift, i32Shl)
		}
		w.bytes(i32Add)
	}
	if m.Offset >= 0 {
		return int(m.Offset)
	}
	w.constant(i32Const, int64(m.Offset))
	w.bytes(i32Add)
	return 0
}

func (w *wasm) access(op byte, offset int) {
	w.bytes(op, 0)
	w.unsigned(offset)
}

func bySize(size uint8, one, four, eight byte) byte {
	return [...]byte{1: one, 4: four, 8: eight}[size]
}

// integer pushes so many bytes of an operand, as 64 bits.
func (w *wasm) integer(size uint8, a Operand) {
	switch a := a.(type) {
	case Imm:
		w.constant(i64Const, int64(a))
	case Mem:
		w.access(bySize(size, i64Load8, i64Load32, i64Load), w.address(a))
	case Float:
		w.bytes(opGet, local(a), i64OfBits)
	default:
		w.bytes(opGet, local(a))
		if size == 4 {
			w.bytes(i32Wrap, i64Extend)
		}
	}
}

// half pushes one or four bytes of an operand, as 32 bits.
func (w *wasm) half(size uint8, a Operand) {
	switch a := a.(type) {
	case Imm:
		w.constant(i32Const, int64(int32(a)))
	case Mem:
		w.access(bySize(size, i32Load8, i32Load, 0), w.address(a))
	default:
		w.bytes(opGet, local(a), i32Wrap)
	}
}

func (w *wasm) float(size uint8, a Operand) {
	switch a := a.(type) {
	case Imm:
		w.out = binary.LittleEndian.AppendUint64(append(w.out, f64Const), uint64(a))
	case Mem:
		w.access(bySize(size, 0, f32Load, f64Load), w.address(a))
		if size == 4 {
			w.bytes(f64Promote)
		}
	case Reg:
		w.bytes(opGet, local(a), f64OfBits)
	default:
		w.bytes(opGet, local(a))
	}
}

func (w *wasm) instruction(in *instruction) {
	switch in.op {
	case bind:
	case jump:
		w.jump(in.label)
	case branch:
		w.condition(in)
		w.jumpIf(in.label)
	case transfer:
		for r := Context; r <= Fuel; r++ {
			w.integer(8, r)
		}
		w.half(4, in.a)
		w.integer(8, in.a)
		w.bytes(i64Const, 32, i64ShiftRight, i32Wrap, opTailCall, 0, 0)
	case leave:
		w.half(4, in.a)
		w.bytes(opReturn)
	case move:
		w.move(in.size, in.dst, in.a)
	case address:
		w.constant(i32Const, int64(w.address(in.a.(Mem))))
		w.bytes(i32Add, i64Extend, opSet, local(in.dst))
	default:
		w.operation(in)
		w.bytes(opSet, local(in.dst))
	}
}

func (w *wasm) move(size uint8, dst, src Operand) {
	switch to := dst.(type) {
	case Float:
		w.float(size, src)
		w.bytes(opSet, local(dst))
	case Reg:
		w.integer(size, src)
		w.bytes(opSet, local(dst))
	case Mem:
		offset := w.address(to)
		if _, ok := src.(Float); !ok {
			w.integer(8, src)
			w.access(bySize(size, i64Store8, i64Store32, i64Store), offset)
			return
		}
		w.float(8, src)
		if size == 4 {
			w.bytes(f32Demote)
		}
		w.access(bySize(size, 0, f32Store, f64Store), offset)
	}
}

func (w *wasm) operation(in *instruction) {
	opcodes := [...]byte{
		Add: 0x7C, Sub: 0x7D, And: i64And, Or: 0x84, Xor: 0x85, Mul: 0x7E, ShiftLeft: 0x86, ShiftRight: i64ShiftRight, ShiftSigned: 0x87,
		FAdd: 0xA0, FSub: 0xA1, FMul: 0xA2, FDiv: 0xA3, Least: f64Lt, Greatest: f64Gt,
		Sqrt: 0x9F, Floor: 0x9C, Ceil: 0x9B, Abs: 0x99, Negate: 0x9A,
	}
	floats := func(operands ...Operand) {
		for _, a := range operands {
			w.float(8, a)
		}
	}
	switch op := in.op; {
	case op < FAdd:
		w.integer(8, in.a)
		w.integer(8, in.b)
		w.bytes(opcodes[op])
	case op <= FDiv:
		floats(in.a, in.b)
		w.bytes(opcodes[op])
	case op <= Greatest:
		floats(in.a, in.b, in.a, in.b)
		w.bytes(opcodes[op], opSelect)
	case op <= Negate:
		floats(in.a)
		w.bytes(opcodes[op])
	case op == Canonical:
		floats(in.a, canonicalNaN, in.a, in.a)
		w.bytes(f64Eq, opSelect)
	case op == Truncate:
		floats(in.a)
		w.bytes(0xFC, 0x06) // which saturates, where the plain one would trap
	default:
		w.integer(8, in.a)
		w.bytes(f64Convert)
	}
}

// condition pushes whether a branch is taken.
func (w *wasm) condition(in *instruction) {
	// The comparisons of integers follow equality in this order, at both sizes.
	after := [...]byte{Equal: 0, NotEqual: 1, Less: 2, Below: 3, Above: 5, NotAbove: 7, NotLess: 8, NotBelow: 9}
	_, floats := in.a.(Float)
	negate := in.cond&1 != 0
	switch cond := in.cond &^ 1; {
	case cond == Unordered:
		w.bytes(opGet, local(in.a), opGet, local(in.a), f64Ne)
		if in.a != in.b {
			w.bytes(opGet, local(in.b), opGet, local(in.b), f64Ne, i32Or)
		}
	case floats:
		w.bytes(opGet, local(in.a), opGet, local(in.b), [...]byte{Equal: f64Eq, Below: f64Lt, Above: f64Gt, AtMost: f64Le}[cond])
	case cond == AnyBit:
		w.half(1, in.a)
		w.half(1, in.b)
		w.bytes(i32And)
	case in.size == 8:
		w.integer(8, in.a)
		w.integer(8, in.b)
		w.bytes(i64Eq + after[in.cond])
		negate = false
	default:
		w.half(in.size, in.a)
		w.half(in.size, in.b)
		w.bytes(i32Eq + after[in.cond])
		negate = false
	}
	if negate {
		w.bytes(i32Eqz)
	}
}
