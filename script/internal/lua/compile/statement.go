package compile

import (
	"slices"

	"github.com/shoal/shoal/script/internal/lua/syntax"
)

// block is a scope.
type block struct {
	outer   *block
	free    uint8 // as the block began
	active  int
	isLoop  bool
	labels  map[string]int
	pending map[string][]jump // forward jumps by label, and breaks under ""
}

type jump struct {
	at, line int
	free     uint8
}

func (b *builder) open() {
	b.block = &block{outer: b.block, free: b.free, active: len(b.active)}
}

// await sends a jump back to a label that a block has, or else keeps it for a later one.
func (b *builder) await(k *block, label string, j jump) {
	if target, ok := k.labels[label]; ok {
		b.code[j.at].Op = Loop
		b.code[j.at].J = int32(target - j.at)
		return
	}
	if k.pending == nil {
		k.pending = map[string][]jump{}
	}
	k.pending[label] = append(k.pending[label], j)
}

// close ends a block, and hands the jumps that leave it to the one outside.
func (b *builder) close() {
	k := b.block
	for _, i := range b.active[k.active:] {
		b.out.Locals[i].To = len(b.code)
	}
	b.active = b.active[:k.active]
	b.free = k.free
	b.block = k.outer
	lost := ""
	first := jump{at: len(b.code)}
	for label, jumps := range k.pending {
		for _, j := range jumps {
			switch {
			case label == "" && k.isLoop:
				b.land(j.at)
			case k.outer != nil:
				j.free = k.free
				b.await(k.outer, label, j)
			case j.at < first.at:
				lost = label
				first = j
			}
		}
	}
	if first.at < len(b.code) {
		b.line = first.line
		b.fail("no visible label '%s' for goto", lost)
	}
}

func (b *builder) scoped(body []syntax.Stmt) {
	b.open()
	b.statements(body, true)
	b.close()
}

// statements compiles a list. If that ends its scope, labels at its end are outside the
// scope of its locals.
func (b *builder) statements(list []syntax.Stmt, endsScope bool) {
	tail := len(list)
	for endsScope && tail > 0 {
		if _, ok := list[tail-1].(*syntax.Label); !ok {
			break
		}
		tail--
	}
	for i, s := range list {
		if i == tail {
			b.free = b.block.free
		}
		b.statement(s)
	}
}

func (b *builder) statement(s syntax.Stmt) {
	switch s := s.(type) {
	case *syntax.Call:
		b.call(s, 0)
	case *syntax.Declare:
		b.declare(s)
	case *syntax.Assign:
		b.assign(s)
	case *syntax.Block:
		b.scoped(s.Body)
	case *syntax.Branch:
		b.branch(s)
	case *syntax.Loop:
		b.conditionalLoop(s)
	case *syntax.ForLoop:
		b.forLoop(s)
	case *syntax.Result:
		b.result(s)
	case *syntax.Jump:
		b.jump(s)
	case *syntax.Label:
		b.label(s)
	}
}

func (b *builder) jump(s *syntax.Jump) {
	b.line = s.Line
	b.await(b.block, s.Label, jump{b.emit(Instruction{Op: Jump}), s.Line, b.free})
}

func (b *builder) label(s *syntax.Label) {
	b.line = s.Line
	k := b.block
	if _, ok := k.labels[s.Name]; ok {
		b.fail("label '%s' already defined", s.Name)
	}
	if k.labels == nil {
		k.labels = map[string]int{}
	}
	k.labels[s.Name] = len(b.code)
	for _, j := range k.pending[s.Name] {
		if j.free < b.free {
			b.fail("goto '%s' at line %d jumps into the scope of a local", s.Name, j.line)
		}
		b.land(j.at)
	}
	delete(k.pending, s.Name)
}

func (b *builder) declare(s *syntax.Declare) {
	b.line = s.Line
	b.checkLocals(len(s.Names))
	first := b.free
	if s.Recursive && s.Names[0].Captured {
		// The function may capture its own cell, so that comes first.
		b.pushExactly(nil, 1)
		b.bind(first, s.Names...)
		b.emit(Instruction{Op: SetCell, A: b.push(s.Values[0]), B: first})
		b.free--
		return
	}
	opening := len(b.code) == b.out.Body && b.block.outer == nil && len(b.block.labels) == 0
	b.pushExactly(s.Values, len(s.Names))
	b.bind(first, s.Names...)
	if opening && len(s.Values) == 0 {
		b.out.Body = len(b.code) // as in Lua, where a function's registers begin as nil
	}
}

// place is the target of an assignment, with its table and key worked out.
type place struct {
	target      syntax.Expr
	object, key uint8
}

func (b *builder) assign(s *syntax.Assign) {
	b.line = s.Line
	free := b.free
	if len(s.Targets) == 1 && len(s.Values) == 1 {
		if r, ok := b.inRegister(s.Targets[0]); ok {
			b.into(r, s.Values[0])
			return
		}
		p := b.place(s.Targets[0], b.operand)
		b.store(p, b.operand(s.Values[0]))
		b.free = free
		return
	}
	// A table or key in a local is copied, if the statement assigns to that local too.
	hold := func(e syntax.Expr) uint8 {
		r, ok := b.inRegister(e)
		if ok && !slices.ContainsFunc(s.Targets, func(target syntax.Expr) bool {
			other, ok := b.inRegister(target)
			return ok && other == r
		}) {
			return r
		}
		return b.push(e)
	}
	if len(s.Targets) > maxRegisters {
		b.fail("function or expression too complex")
	}
	var places []place
	for _, target := range s.Targets {
		places = append(places, b.place(target, hold))
	}
	b.pushExactly(s.Values, len(places))
	for _, p := range slices.Backward(places) {
		b.store(p, b.free-1)
		b.free--
	}
	b.free = free
}

func (b *builder) place(target syntax.Expr, hold func(syntax.Expr) uint8) place {
	p := place{target: target}
	if index, ok := target.(*syntax.Index); ok {
		p.object = hold(index.Object)
		if literal(index.Key, syntax.String) == nil {
			p.key = hold(index.Key)
		}
	}
	return p
}

func (b *builder) store(p place, value uint8) {
	switch target := p.target.(type) {
	case *syntax.Name:
		b.line = target.Line
		r, local := b.registers[target.Local]
		switch {
		case target.Local == nil:
			b.emit(Instruction{Op: SetGlobal, A: value, K: b.text(target.Text)})
		case !local:
			b.emit(Instruction{Op: SetUp, A: value, B: b.upvalue(target.Local)})
		case target.Local.Captured:
			b.emit(Instruction{Op: SetCell, A: value, B: r})
		default:
			b.emit(Instruction{Op: Move, A: r, B: value})
		}
	case *syntax.Index:
		b.line = target.Line
		b.describe(p.object, target.Object)
		if key := literal(target.Key, syntax.String); key != nil {
			b.emit(Instruction{Op: SetField, A: value, B: p.object, K: b.constant(key)})
		} else {
			b.emit(Instruction{Op: SetIndex, A: value, B: p.object, C: p.key})
		}
	}
}

func (b *builder) branch(s *syntax.Branch) {
	var ends []int
	for i, body := range s.Bodies {
		var skips []int
		if i < len(s.Conditions) {
			if _, ok := bare(s.Conditions[i]).(*syntax.Literal); ok {
				b.line = s.Lines[i] // since it has none of its own
			}
			skips = b.jumpIf(false, s.Conditions[i], nil)
		}
		b.scoped(body)
		if i < len(s.Bodies)-1 {
			ends = append(ends, b.emit(Instruction{Op: Jump}))
		}
		b.land(skips...)
	}
	b.land(ends...)
}

func (b *builder) conditionalLoop(s *syntax.Loop) {
	b.line = s.Line
	b.open()
	b.block.isLoop = true
	start := len(b.code)
	var exits []int
	if s.TestLast {
		b.open()
		b.statements(s.Body, false)
		exits = b.jumpIf(true, s.Condition, nil)
		b.close()
	} else {
		exits = b.jumpIf(false, s.Condition, nil)
		b.scoped(s.Body)
	}
	b.line = s.Line
	b.loop(Loop, 0, start)
	b.land(exits...)
	b.close()
}

func (b *builder) forLoop(s *syntax.ForLoop) {
	b.line = s.Line
	b.open()
	b.block.isLoop = true
	control := b.free
	b.pushExactly(s.Values, 3)
	b.line = s.Line
	entry := Instruction{Op: ForPrep, A: control}
	if !s.Numeric {
		b.push(&syntax.Literal{Kind: syntax.Number}) // next's position
		entry.Op = Jump
	}
	prepare := b.emit(entry)

	first := b.free
	b.open()
	b.reserve(len(s.Names))
	b.bind(first, s.Names...)
	b.scoped(s.Body)
	b.close()

	b.line = s.Line
	if s.Numeric {
		b.loop(ForLoop, control, prepare+1)
		b.land(prepare)
	} else {
		b.land(prepare)
		b.emit(Instruction{Op: Iterate, A: control, C: uint8(len(s.Names))})
		b.reserve(len(s.Names))
		b.loop(IterLoop, control, prepare+1)
	}
	b.close()
}

func (b *builder) result(s *syntax.Result) {
	b.line = s.Line
	first := b.free
	if len(s.Values) == 1 && !hasMany(s.Values[0]) {
		b.emit(Instruction{Op: Return1, A: b.operand(s.Values[0])})
	} else {
		count := b.pushAll(s.Values)
		if len(s.Values) == 1 && b.code[len(b.code)-1].Op == Call {
			b.code[len(b.code)-1].Op = TailCall
		}
		b.emit(Instruction{Op: Return, A: first, B: count})
	}
	b.free = first
}
