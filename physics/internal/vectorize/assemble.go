package main

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

const none = -1

// rowRegisters hold the offsets of eight rows. Beside them, DI points to the Tables, SI to
// the batch, BX to a table and R8 to the spills, and CX counts batches.
var rowRegisters = [8]string{"AX", "DX", "R9", "R10", "R11", "R12", "R13", "R15"}

// assembler writes programs as Go assembly. When it runs out of registers, it gives up
// the value whose next use is furthest off, as in Belady's algorithm.
type assembler struct {
	text      bytes.Buffer
	constants []int64

	// These are of the function in hand.
	body      strings.Builder
	registers [16]*op
	spills    int
	rows      *op   // what the rowRegisters hold
	table     int64 // what BX holds
}

func newAssembler() *assembler {
	a := new(assembler)
	a.text.WriteString(header + "#include \"textflag.h\"\n")
	return a
}

const functionForm = `
TEXT ·%s(SB), 0, $%d-24
	MOVQ t+0(FP), DI
	MOVQ batches+8(FP), SI
	MOVQ n+16(FP), CX
	LEAQ 31(SP), R8
	ANDQ $-32, R8
batch:
%s	ADDQ $%d, SI
	DECQ CX
	JNZ batch
	VZEROUPPER
	RET
`

// function adds a function that runs a program on each of a list of batches.
func (a *assembler) function(name string, p *program, batchSize int64) {
	a.body.Reset()
	a.registers = [16]*op{}
	a.spills = 0
	a.rows = nil
	a.table = none
	for _, o := range p.ops {
		a.assemble(o, p)
	}
	fmt.Fprintf(&a.text, functionForm, name, 32*a.spills+32, &a.body, batchSize)
}

// finish adds the constants, and returns the file.
func (a *assembler) finish() []byte {
	a.text.WriteByte('\n')
	for i, bits := range a.constants {
		for part := range 4 {
			fmt.Fprintf(&a.text, "DATA constants<>+%d(SB)/8, $0x%08x%08[2]x\n", 32*i+8*part, bits)
		}
	}
	fmt.Fprintf(&a.text, "GLOBL constants<>(SB), RODATA|NOPTR, $%d\n", 32*len(a.constants))
	return a.text.Bytes()
}

func (a *assembler) emit(format string, args ...any) { fmt.Fprintf(&a.body, "\t"+format+"\n", args...) }

func (a *assembler) assemble(o *op, p *program) {
	switch o.name {
	case constant:
		if !slices.Contains(a.constants, o.number) {
			a.constants = append(a.constants, o.number)
		}
		o.home = fmt.Sprintf("constants<>+%d(SB)", 32*slices.Index(a.constants, o.number))
	case load:
		o.home = fmt.Sprintf("%d(SI)", o.number)
	case uniform:
		a.emit("VBROADCASTSS %d(DI), Y%d", o.number, a.result(o))
	case store:
		// If the old value is still wanted, it must leave its home first.
		home := fmt.Sprintf("%d(SI)", o.number)
		for _, old := range p.ops {
			if old.home == home && len(old.uses) > 0 {
				a.inRegister(old, o)
				old.home = ""
			}
		}
		x := o.args[0]
		a.emit("VMOVUPS Y%d, %s", a.inRegister(x, o), home)
		if x.home == "" {
			x.home = home
		}
		a.consume(o)
	case gather:
		low, high := a.rowsOf(o)
		r := a.result(o)
		a.emit("VMOVUPS %s, X%d", low, r)
		a.emit("VINSERTF128 $1, %s, Y%d, Y%[2]d", high, r)
	case scatter:
		low, high := a.rowsOf(o)
		r := a.inRegister(o.args[1], o)
		a.emit("VMOVUPS X%d, %s", r, low)
		a.emit("VEXTRACTF128 $1, Y%d, %s", r, high)
		a.consume(o)
	default:
		a.instruction(o)
	}
}

// instruction assembles an op that is one instruction. Its second operand may be in memory.
func (a *assembler) instruction(o *op) {
	first, second, mask := o.args[0], o.args[1], o.args[2]
	commutes := o.name == "VADDPS" || o.name == "VMULPS" || o.name == "VANDPS"
	if commutes && first.register == none && second.register != none {
		first, second = second, first
	}

	// Go's assembler takes the operands in the reverse of Intel's order.
	operands := fmt.Sprintf("Y%d", a.inRegister(first, o))
	if second != nil && second.register != none {
		operands = fmt.Sprintf("Y%d, %s", second.register, operands)
	} else if second != nil {
		operands = second.home + ", " + operands
	}
	if mask != nil {
		operands = fmt.Sprintf("Y%d, %s", a.inRegister(mask, o), operands)
	}
	if o.name == "VCMPPS" || o.name == "VSHUFPS" {
		operands = fmt.Sprintf("$%d, %s", o.number, operands)
	}
	a.emit("%s %s, Y%d", o.name, operands, a.result(o))
}

// rowsOf returns the addresses of the two rows that a gather or a scatter moves.
func (a *assembler) rowsOf(o *op) (low, high string) {
	if rows := o.args[0]; rows != a.rows {
		a.spill(rows)
		for lane, register := range rowRegisters {
			a.emit("MOVL %d+%s, %s", 4*lane, rows.home, register)
		}
		a.rows = rows
		a.evict(rows)
	}
	if o.table != a.table {
		a.emit("MOVQ %d(DI), BX", o.table)
		a.table = o.table
	}
	const form = "%d(BX)(%s*1)"
	return fmt.Sprintf(form, o.number, rowRegisters[o.lane]), fmt.Sprintf(form, o.number, rowRegisters[o.lane+4])
}

// consume notes that an op has read its arguments, and frees the registers of dead ones.
func (a *assembler) consume(o *op) {
	for _, arg := range o.args {
		if arg == nil {
			continue
		}
		arg.uses = arg.uses[1:]
		if len(arg.uses) == 0 {
			a.evict(arg)
		}
	}
}

// result returns the register for what an op computes, which may be that of an argument.
func (a *assembler) result(o *op) int {
	a.consume(o)
	return a.allocate(o, o)
}

// inRegister returns the register of a value that an op reads, and loads it if need be.
func (a *assembler) inRegister(x, reader *op) int {
	if x.register == none {
		a.emit("VMOVUPS %s, Y%d", x.home, a.allocate(x, reader))
	}
	return x.register
}

// allocate gives x a register, but not one that holds an argument of reader.
func (a *assembler) allocate(x, reader *op) int {
	r := slices.Index(a.registers[:], nil)
	if r == none {
		var victim *op
		for _, held := range a.registers {
			if !slices.Contains(reader.args[:], held) && (victim == nil || held.uses[0] > victim.uses[0]) {
				victim = held
			}
		}
		r = victim.register
		a.spill(victim)
		a.evict(victim)
	}
	a.registers[r] = x
	x.register = r
	return r
}

func (a *assembler) evict(x *op) {
	if x.register != none {
		a.registers[x.register] = nil
		x.register = none
	}
}

// spill gives x a home on the stack, if it has none.
func (a *assembler) spill(x *op) {
	if x.home != "" {
		return
	}
	x.home = fmt.Sprintf("%d(R8)", 32*a.spills)
	a.spills++
	a.emit("VMOVUPS Y%d, %s", x.register, x.home)
}
