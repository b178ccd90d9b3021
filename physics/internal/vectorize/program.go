package main

import (
	"fmt"
	"go/types"
	"math"
	"slices"
)

var sizes = types.SizesFor("gc", "amd64")

// op is one vector operation, and stands for its result.
type op struct {
	opKey
	// These are the assembler's.
	uses     []int  // the places in the program that have yet to read it
	register int    // or none
	home     string // an operand in memory that holds it, if any
}

// opKey is what an op computes. Two with one key are the same.
type opKey struct {
	name   string // an instruction, or one of the names below
	args   [3]*op // in Intel's order
	number int64  // an immediate, an offset or the bits of a constant
	table  int64  // of a gather or a scatter: the offset of the slice in the Tables
	lane   int    // of the same: it moves this lane and the one four above
}

// The operations that are not one instruction.
const (
	constant = "constant"
	uniform  = "uniform" // a number of the Tables, in every lane
	load     = "load"    // from the batch
	store    = "store"
	gather   = "gather" // 16 bytes from each of two rows
	scatter  = "scatter"
)

// program is a kernel as a straight list of operations.
type program struct {
	ops    []*op
	known  map[opKey]*op
	stored map[int64]*op // what was last stored at each offset of the batch
	quads  []*quad       // in the order of their first use
}

// quad is four neighbouring numbers of a row, as a vector each.
type quad struct {
	table, offset int64
	rows          *op // the byte offset of each lane's row
	fields        [4]*op
	written       bool
}

// add returns the op of a key, which it appends if it is new.
func (p *program) add(key opKey) *op {
	if p.known[key] == nil {
		p.known[key] = &op{opKey: key, register: none}
		p.ops = append(p.ops, p.known[key])
	}
	return p.known[key]
}

func (p *program) apply(name string, a, b *op) *op { return p.applyWith(name, 0, a, b) }

func (p *program) applyWith(name string, immediate int64, a, b *op) *op {
	return p.add(opKey{name: name, number: immediate, args: [3]*op{a, b}})
}

func (p *program) bits(bits uint32) *op { return p.add(opKey{name: constant, number: int64(bits)}) }
func (p *program) float(x float32) *op  { return p.bits(math.Float32bits(x)) }
func (p *program) not(mask *op) *op     { return p.apply("VXORPS", mask, p.bits(math.MaxUint32)) }

// blend returns yes in the lanes of the mask, and no in the others.
func (p *program) blend(mask, yes, no *op) *op {
	switch {
	case yes == no:
		return yes
	case no == p.bits(0):
		return p.apply("VANDPS", mask, yes)
	case yes == p.bits(0):
		return p.apply("VANDNPS", mask, no)
	}
	return p.add(opKey{name: "VBLENDVPS", args: [3]*op{no, yes, mask}})
}

// space is a kind of memory.
type space int

const (
	inTables space = iota
	inBatch
	inRow
)

// place is the address of a value of some type.
type place struct {
	space  space
	offset int64
	typ    types.Type
	table  int64 // for a row
	rows   *op
}

// read returns the number at a place.
func (p *program) read(at place) *op {
	switch {
	case at.space == inTables:
		return p.add(opKey{name: uniform, number: at.offset})
	case at.space == inBatch && p.stored[at.offset] != nil:
		return p.stored[at.offset]
	case at.space == inBatch:
		return p.add(opKey{name: load, number: at.offset})
	}
	return p.quadAt(at).fields[at.offset%16/4]
}

// write sets the number at a place. Rows are written back by finish.
func (p *program) write(at place, x *op) {
	switch at.space {
	case inBatch:
		p.stored[at.offset] = x
		p.ops = append(p.ops, &op{opKey: opKey{name: store, number: at.offset, args: [3]*op{x}}, register: none})
	case inRow:
		q := p.quadAt(at)
		q.fields[at.offset%16/4] = x
		q.written = true
	default:
		panic(fmt.Sprintf("vectorize: a kernel writes to the Tables at offset %d: lanes cannot share a result", at.offset))
	}
}

// quadAt returns the quad that holds a place, and gathers it if it is new.
func (p *program) quadAt(at place) *quad {
	offset := at.offset &^ 15
	for _, q := range p.quads {
		if q.table == at.table && q.offset == offset && q.rows == at.rows {
			return q
		}
	}
	var pairs [4]*op
	for lane := range pairs {
		pairs[lane] = p.add(opKey{name: gather, number: offset, table: at.table, lane: lane, args: [3]*op{at.rows}})
	}
	q := &quad{table: at.table, offset: offset, rows: at.rows, fields: p.transpose(pairs)}
	p.quads = append(p.quads, q)
	return q
}

// transpose transposes the 4 x 4 matrix in each half of four vectors.
func (p *program) transpose(v [4]*op) [4]*op {
	const lowPairs, highPairs = 0x44, 0xee
	low01, low23 := p.apply("VUNPCKLPS", v[0], v[1]), p.apply("VUNPCKLPS", v[2], v[3])
	high01, high23 := p.apply("VUNPCKHPS", v[0], v[1]), p.apply("VUNPCKHPS", v[2], v[3])
	return [4]*op{
		p.applyWith("VSHUFPS", lowPairs, low01, low23), p.applyWith("VSHUFPS", highPairs, low01, low23),
		p.applyWith("VSHUFPS", lowPairs, high01, high23), p.applyWith("VSHUFPS", highPairs, high01, high23),
	}
}

// finish scatters the quads that were written, drops each op that no write depends on,
// and notes where the rest are used.
func (p *program) finish() {
	for _, q := range p.quads {
		if !q.written {
			continue
		}
		for lane, pair := range p.transpose(q.fields) {
			p.add(opKey{name: scatter, number: q.offset, table: q.table, lane: lane, args: [3]*op{q.rows, pair}})
		}
	}

	needed := map[*op]bool{}
	for _, o := range slices.Backward(p.ops) {
		if needed[o] || o.name == store || o.name == scatter {
			needed[o] = true
			for _, arg := range o.args {
				needed[arg] = true
			}
		}
	}
	p.ops = slices.DeleteFunc(p.ops, func(o *op) bool { return !needed[o] })

	for i, o := range p.ops {
		for _, arg := range o.args {
			if arg != nil {
				arg.uses = append(arg.uses, i)
			}
		}
	}
}
