package compile

import (
	"math"
	"runtime"
	"strings"

	"github.com/shoal/shoal/script/internal/lua/syntax"
)

// bare strips parentheses.
func bare(e syntax.Expr) syntax.Expr {
	for {
		paren, ok := e.(*syntax.Paren)
		if !ok {
			return e
		}
		e = paren.Inner
	}
}

// literal returns an expression that is a constant of one kind, or nil.
func literal(e syntax.Expr, kind syntax.Token) *syntax.Literal {
	if k, ok := bare(e).(*syntax.Literal); ok && k.Kind == kind {
		return k
	}
	return nil
}

func hasMany(e syntax.Expr) bool {
	switch e.(type) {
	case *syntax.Call, *syntax.Vararg:
		return true
	}
	return false
}

func (b *builder) inRegister(e syntax.Expr) (uint8, bool) {
	name, ok := bare(e).(*syntax.Name)
	if !ok || name.Local == nil || name.Local.Captured {
		return 0, false
	}
	return b.registers[name.Local], true
}

// operand returns a register that holds an expression: a local's own, or a new one.
func (b *builder) operand(e syntax.Expr) uint8 {
	if r, ok := b.inRegister(e); ok {
		return r
	}
	return b.push(e)
}

// push puts an expression in a new register.
func (b *builder) push(e syntax.Expr) uint8 {
	b.into(b.free, e)
	b.reserve(1)
	return b.free - 1
}

// pushAll pushes every value of a list, and returns their count or Many.
func (b *builder) pushAll(list []syntax.Expr) uint8 {
	for i, e := range list {
		if i == len(list)-1 && hasMany(e) {
			b.several(e, Many)
			return Many
		}
		b.push(e)
	}
	return uint8(len(list))
}

// pushExactly pushes n values, dropping some of the list or adding nils.
func (b *builder) pushExactly(list []syntax.Expr, n int) {
	end := int(b.free) + n
	for i, e := range list {
		if i == len(list)-1 && hasMany(e) && i < n {
			b.several(e, uint8(n-i))
			b.reserve(n - i)
		} else {
			b.push(e)
		}
	}
	for int(b.free) < end {
		b.push(&syntax.Literal{Kind: syntax.Nil})
	}
	b.free = uint8(end)
}

// several leaves values of a call or of "..." in the free registers.
func (b *builder) several(e syntax.Expr, count uint8) {
	if call, ok := e.(*syntax.Call); ok {
		b.call(call, count)
	} else {
		b.emit(Instruction{Op: Vararg, A: b.free, C: count})
	}
}

func (b *builder) call(e *syntax.Call, results uint8) {
	b.descend()
	callee := b.free
	if e.Method == "" {
		b.push(e.Callee)
	} else {
		object := b.operand(e.Callee)
		b.line = e.Line
		b.describe(object, e.Callee)
		b.emit(Instruction{Op: Method, A: callee, B: object, K: b.text(e.Method)})
		b.free = callee
		b.reserve(2)
	}
	count := b.pushAll(e.Args)
	if count != Many {
		count = b.free - callee - 1
	}
	if e.Method == "" {
		b.describe(callee, e.Callee)
	} else {
		b.describeAs(callee, "method", e.Method)
	}
	b.line = e.Line
	b.free = callee
	b.emit(Instruction{Op: Call, A: callee, B: count, C: results})
	b.depth--
}

func (b *builder) descend() {
	b.depth++
	if b.depth > maxDepth {
		b.fail("expression is too long")
	}
	if b.depth%100 == 0 {
		runtime.Gosched() // under wasm this empties the browser's stack, which is small
	}
}

// into puts an expression in a register: a local's, or the first free one, which stays free.
func (b *builder) into(dst uint8, e syntax.Expr) {
	b.descend()
	free := b.free
	switch e := bare(e).(type) {
	case *syntax.Literal:
		b.emit(Instruction{Op: Load, A: dst, K: b.constant(e)})
	case *syntax.Name:
		b.variable(dst, e)
	case *syntax.Index:
		b.index(dst, e)
	case *syntax.Function:
		b.emit(Instruction{Op: Closure, A: dst, J: b.function(e, b)})
	case *syntax.Unary:
		b.unary(dst, e)
	case *syntax.Binary:
		b.binary(dst, e)
	case *syntax.Table:
		b.table(e)
		b.move(dst, free)
	default:
		b.several(e, 1)
		b.move(dst, free)
	}
	b.free = free
	b.depth--
}

// move copies the value that was just left in a free register.
func (b *builder) move(dst, src uint8) {
	b.free = src
	b.reserve(1)
	if dst != src {
		b.emit(Instruction{Op: Move, A: dst, B: src})
	}
}

func (b *builder) variable(dst uint8, e *syntax.Name) {
	b.line = e.Line
	r, local := b.registers[e.Local]
	switch {
	case e.Local == nil:
		b.emit(Instruction{Op: GetGlobal, A: dst, K: b.text(e.Text)})
	case !local:
		b.emit(Instruction{Op: GetUp, A: dst, B: b.upvalue(e.Local)})
	case e.Local.Captured:
		b.emit(Instruction{Op: GetCell, A: dst, B: r})
	default:
		b.emit(Instruction{Op: Move, A: dst, B: r})
	}
}

func (b *builder) index(dst uint8, e *syntax.Index) {
	in := Instruction{Op: GetIndex, A: dst, B: b.operand(e.Object)}
	name := literal(e.Key, syntax.String)
	n := literal(e.Key, syntax.Number)
	switch {
	case name != nil:
		in.Op = GetField
		in.K = b.constant(name)
	case n != nil && n.Number >= 1 && n.Number <= 256 && n.Number == math.Floor(n.Number):
		in.Op = GetItem
		in.K = b.constant(n)
		in.C = uint8(n.Number - 1)
	default:
		in.C = b.operand(e.Key)
	}
	b.line = e.Line
	b.describe(in.B, e.Object)
	b.emit(in)
}

func (b *builder) unary(dst uint8, e *syntax.Unary) {
	in := Instruction{Op: Not, A: dst, B: b.operand(e.Operand)}
	switch e.Op {
	case "-":
		in.Op = Negate
	case "#":
		in.Op = Length
	}
	b.line = e.Line
	b.describe(in.B, e.Operand)
	b.emit(in)
}

func (b *builder) binary(dst uint8, e *syntax.Binary) {
	free := b.free
	switch e.Op {
	case "+", "-", "*", "/", "%", "^":
		b.arithmetic(dst, e)
	case "..":
		b.concat(dst, e)
	case "and", "or":
		var ends []int
		if left, ok := bare(e.Left).(*syntax.Binary); ok && e.Op == "or" && left.Op == "and" {
			// In "a and b or c" the value of a is never the result.
			skips := b.jumpIf(false, left.Left, nil)
			ends = append(ends, b.emit(Instruction{Op: Test, A: b.push(left.Right), C: 1}))
			b.land(skips...)
		} else {
			ends = append(ends, b.emit(Instruction{Op: Test, A: b.push(e.Left), C: flag(e.Op == "or")}))
		}
		b.free = free
		b.into(free, e.Right)
		b.land(ends...)
		b.move(dst, free)
	default:
		holds := b.jumpIf(true, e, nil)
		b.into(dst, &syntax.Literal{Kind: syntax.False})
		end := b.emit(Instruction{Op: Jump})
		b.land(holds...)
		b.into(dst, &syntax.Literal{Kind: syntax.True})
		b.land(end)
	}
}

func (b *builder) arithmetic(dst uint8, e *syntax.Binary) {
	op := Op(strings.Index("+-*/%^", string(e.Op)))
	left, right := literal(e.Left, syntax.Number), literal(e.Right, syntax.Number)
	var in Instruction
	switch {
	case right != nil:
		in = Instruction{Op: AddK + op, B: b.operand(e.Left), K: b.constant(right)}
		b.describe(in.B, e.Left)
	case left != nil && KAdd+op <= KDiv:
		in = Instruction{Op: KAdd + op, B: b.operand(e.Right), K: b.constant(left)}
		b.describe(in.B, e.Right)
	default:
		in = Instruction{Op: Add + op, B: b.operand(e.Left), C: b.operand(e.Right)}
		b.describe(in.B, e.Left)
		b.describe(in.C, e.Right)
	}
	in.A = dst
	b.line = e.Line
	b.emit(in)
}

func (b *builder) concat(dst uint8, e *syntax.Binary) {
	parts := []syntax.Expr{e.Left}
	for {
		right, ok := e.Right.(*syntax.Binary)
		if !ok || right.Op != ".." {
			break
		}
		e = right
		parts = append(parts, e.Left)
	}
	parts = append(parts, e.Right)
	first := b.free
	for _, part := range parts {
		b.push(part)
	}
	for i, part := range parts {
		b.describe(first+uint8(i), part)
	}
	b.line = e.Line
	b.emit(Instruction{Op: Concat, A: dst, B: first, C: b.free - 1})
}

// jumpIf emits tests that jump if an expression's truth is want, and appends them to jumps.
func (b *builder) jumpIf(want bool, e syntax.Expr, jumps []int) []int {
	b.descend()
	defer func(free uint8) {
		b.free = free
		b.depth--
	}(b.free)
	switch e := bare(e).(type) {
	case *syntax.Literal:
		if want == (e.Kind != syntax.Nil && e.Kind != syntax.False) {
			jumps = append(jumps, b.emit(Instruction{Op: Jump}))
		}
		return jumps
	case *syntax.Unary:
		if e.Op == "not" {
			return b.jumpIf(!want, e.Operand, jumps)
		}
	case *syntax.Binary:
		switch e.Op {
		case "and", "or":
			if want == (e.Op == "or") { // either side settles it
				return b.jumpIf(want, e.Right, b.jumpIf(want, e.Left, jumps))
			}
			skips := b.jumpIf(!want, e.Left, nil)
			jumps = b.jumpIf(want, e.Right, jumps)
			b.land(skips...)
			return jumps
		case "==", "~=":
			return append(jumps, b.equality(want == (e.Op == "=="), e))
		case "<", "<=", ">", ">=":
			return append(jumps, b.order(want, e))
		}
	}
	return append(jumps, b.emit(Instruction{Op: Test, A: b.operand(e), C: flag(want)}))
}

func (b *builder) equality(want bool, e *syntax.Binary) int {
	left, right := e.Left, e.Right
	if _, ok := bare(left).(*syntax.Literal); ok {
		left, right = right, left
	}
	in := Instruction{Op: Equal, A: b.operand(left), C: flag(want)}
	if k, ok := bare(right).(*syntax.Literal); ok {
		in.Op = EqualK
		in.K = b.constant(k)
	} else {
		in.B = b.operand(right)
	}
	b.line = e.Line
	return b.emit(in)
}

func (b *builder) order(want bool, e *syntax.Binary) int {
	orEqual := Op(len(e.Op) - 1)
	greater := e.Op[0] == '>'
	left, right := e.Left, e.Right
	if literal(left, syntax.Number) != nil {
		left, right = right, left
		greater = !greater
	}
	in := Instruction{Op: Less + orEqual, A: b.operand(left), C: flag(want)}
	if k := literal(right, syntax.Number); k != nil {
		in.Op = LessK + orEqual
		if greater {
			in.Op = GreaterK + orEqual
		}
		in.K = b.constant(k)
	} else {
		in.B = b.operand(right)
		if greater {
			in.A, in.B = in.B, in.A
		}
	}
	b.line = e.Line
	return b.emit(in)
}
