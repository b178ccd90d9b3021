package compile

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/zeebo/xxh3"

	"github.com/shoal/shoal/script/internal/lua/syntax"
)

const (
	maxRegisters = 250
	maxLocals    = 200
	maxUpvalues  = 250
	// maxDepth bounds chains such as a+b+c, which the parser reads without nesting.
	maxDepth = 10_000
	// maxName is how much of the names round a function is kept in its own.
	maxName = 400
)

// Source compiles a file. Its error is a [*syntax.Error].
func Source(file, source string) (*Chunk, error) {
	return Pieces(file, func(int) string { return source })
}

// Pieces is [Source] for text that is read as it is needed, and no further than an error.
func Pieces(file string, source syntax.Reader) (chunk *Chunk, err error) {
	tree, err := syntax.ParsePieces(file, source)
	if err != nil {
		return nil, err
	}
	defer syntax.Catch(&err)
	u := &unit{Chunk: Chunk{File: file}, constants: map[constantKey]int32{}, names: map[string]int{}}
	u.constant(&syntax.Literal{Kind: syntax.Nil})
	u.function(tree, nil)
	compiled := u.Chunk
	return &compiled, nil
}

// unit is a chunk that is being compiled.
type unit struct {
	Chunk
	constants map[constantKey]int32
	names     map[string]int // how many functions have asked for each name
	depth     int
}

type constantKey struct {
	kind syntax.Token
	bits uint64
	text string
}

func (u *unit) constant(k *syntax.Literal) int32 {
	key := constantKey{k.Kind, math.Float64bits(k.Number), k.Text}
	index, ok := u.constants[key]
	if !ok {
		index = int32(len(u.Constants))
		u.constants[key] = index
		u.Constants = append(u.Constants, *k)
	}
	return index
}

func (u *unit) text(s string) int32 { return u.constant(&syntax.Literal{Kind: syntax.String, Text: s}) }

// builder compiles one function.
type builder struct {
	*unit
	out       *Function
	outer     *builder
	code      []Instruction
	line      int
	free      uint8 // the first register that holds nothing
	size      uint8 // how many registers have been used
	registers map[*syntax.Variable]uint8
	upvalues  map[*syntax.Variable]uint8
	active    []int // the locals in scope, as indexes in out.Locals
	block     *block
}

// function compiles a function, and returns its index.
func (u *unit) function(f *syntax.Function, outer *builder) int32 {
	b := &builder{unit: u, outer: outer, line: f.Line}
	b.out = &Function{Name: u.uniqueName(f, outer), Line: f.Line, EndLine: f.EndLine}
	b.registers = map[*syntax.Variable]uint8{}
	b.upvalues = map[*syntax.Variable]uint8{}

	b.reserve(len(f.Params))
	b.emit(Instruction{Op: Enter, A: b.free, C: flag(f.IsVararg)})
	b.open()
	b.bind(0, f.Params...)
	switch {
	case f.Arg != nil:
		b.argTable(f)
	case outer == nil || !f.IsVararg:
	case f.UsesVararg:
		b.out.Arg = NilArg
	default:
		b.out.Arg = TableArg
	}
	b.out.Body = len(b.code)
	b.statements(f.Body, true)
	b.line = f.EndLine
	b.emit(Instruction{Op: Return})
	b.close()
	b.code[0].B = b.size
	b.code[0].J = int32(len(b.code))

	b.out.Hash = b.hash()
	b.out.Start = len(u.Code)
	u.Code = append(u.Code, b.code...)
	b.out.End = len(u.Code)
	u.Functions = append(u.Functions, b.out)
	return int32(len(u.Functions) - 1)
}

// argTable declares arg, as {n = #arg, ...} would.
func (b *builder) argTable(f *syntax.Function) {
	arg := b.free
	if f.UsesVararg {
		b.push(&syntax.Literal{Kind: syntax.Nil})
	} else {
		b.push(&syntax.Table{Fields: []syntax.Field{{Value: &syntax.Vararg{}}}, Line: f.Line})
		b.code[len(b.code)-1].K = b.text("n") // SetList stores its count there
	}
	b.bind(arg, f.Arg)
}

func (u *unit) uniqueName(f *syntax.Function, outer *builder) string {
	if outer == nil {
		return ""
	}
	name := f.Name
	if name == "" {
		name = "function"
	}
	if outer.outer != nil {
		around := outer.out.Name
		name = around[max(len(around)-maxName, 0):] + "/" + name
	}
	u.names[name]++
	if n := u.names[name]; n > 1 {
		return fmt.Sprintf("%s#%d", name, n)
	}
	return name
}

func (b *builder) hash() uint64 {
	var data []byte
	text := func(s string) { data = append(binary.AppendUvarint(data, uint64(len(s))), s...) }
	for _, in := range b.code {
		data = append(data, byte(in.Op), in.A, in.B, in.C, in.Top)
		constants := b.Constants[in.K:][:1]
		switch in.Op {
		case Closure:
			inner := b.Functions[in.J]
			text(inner.Name)
			continue
		case NewTable:
			constants = b.Constants[in.K:][:in.B]
		}
		data = binary.AppendVarint(data, int64(in.J))
		for _, k := range constants {
			text(string(k.Kind))
			text(k.Text)
			data = binary.AppendUvarint(data, math.Float64bits(k.Number))
		}
	}
	for _, up := range b.out.Upvalues {
		text(up.Name)
	}
	return xxh3.Hash(data)
}

func flag(set bool) uint8 {
	if set {
		return 1
	}
	return 0
}

func (b *builder) fail(format string, args ...any) {
	panic(&syntax.Error{File: b.File, Line: b.line, Message: fmt.Sprintf(format, args...)})
}

// emit appends an instruction, and returns its place.
func (b *builder) emit(in Instruction) int {
	in.Line = int32(b.line)
	in.Top = b.free
	b.code = append(b.code, in)
	return len(b.code) - 1
}

// land makes jumps go to the next instruction.
func (b *builder) land(jumps ...int) {
	for _, at := range jumps {
		b.code[at].J = int32(len(b.code) - at)
	}
}

// loop emits an instruction that jumps back.
func (b *builder) loop(op Op, a uint8, target int) {
	b.emit(Instruction{Op: op, A: a, J: int32(target - len(b.code))})
}

// reserve takes registers, which must have been given values.
func (b *builder) reserve(n int) {
	if int(b.free)+n > maxRegisters {
		b.fail("function or expression too complex")
	}
	b.free += uint8(n)
	b.size = max(b.size, b.free)
}

func (b *builder) checkLocals(more int) {
	if len(b.active)+more > maxLocals {
		b.exceeds(maxLocals, "local variables")
	}
}

func (b *builder) exceeds(limit int, what string) {
	if b.outer == nil {
		b.fail("main function has more than %d %s", limit, what)
	}
	b.fail("function at line %d has more than %d %s", b.out.Line, limit, what)
}

// bind brings variables into scope, whose values are in the registers from first on.
func (b *builder) bind(first uint8, variables ...*syntax.Variable) {
	b.checkLocals(len(variables))
	for i, v := range variables {
		r := first + uint8(i)
		if v.Captured {
			b.emit(Instruction{Op: NewCell, A: r})
		}
		b.registers[v] = r
		b.active = append(b.active, len(b.out.Locals))
		b.out.Locals = append(b.out.Locals, Local{Name: v.Name, Register: r, InCell: v.Captured, From: len(b.code)})
	}
}

func (b *builder) upvalue(v *syntax.Variable) uint8 {
	if index, ok := b.upvalues[v]; ok {
		return index
	}
	if len(b.out.Upvalues) == maxUpvalues {
		b.exceeds(maxUpvalues, "upvalues")
	}
	up := Upvalue{Name: v.Name}
	up.Index, up.InRegister = b.outer.registers[v]
	if !up.InRegister {
		up.Index = b.outer.upvalue(v)
	}
	b.upvalues[v] = uint8(len(b.out.Upvalues))
	b.out.Upvalues = append(b.out.Upvalues, up)
	return b.upvalues[v]
}

// describe records that the next instruction finds an expression in a register.
func (b *builder) describe(r uint8, e syntax.Expr) {
	switch e := bare(e).(type) {
	case *syntax.Name:
		kind := "upvalue"
		if _, ok := b.registers[e.Local]; ok {
			kind = "local"
		} else if e.Local == nil {
			kind = "global"
		}
		b.describeAs(r, kind, e.Text)
	case *syntax.Index:
		if key := literal(e.Key, syntax.String); key != nil {
			b.describeAs(r, "field", key.Text)
		} else {
			b.describeAs(r, "field", "?")
		}
	}
}

func (b *builder) describeAs(r uint8, kind, name string) {
	b.out.Operands = append(b.out.Operands, Operand{len(b.code), r, kind, name})
}
