package kage

// node is a scalar that a shader computes: an index in a graph's steps.
type node int32

// Every graph begins with these.
const (
	zero   node = iota // as a float, an int or a bool
	always             // true, and the int -1
	pixelX
	pixelY
)

// step says how a node is computed. Its operands are earlier nodes.
type step struct {
	op   op
	args [3]node
	// word is the value of a constant, or the number of a uniform, an axis or an image.
	word uint32
}

// graph is a shader as scalar operations. No two of its steps are equal, and none has only
// constants for operands.
type graph struct {
	steps   []step
	varying []bool // by node: whether it depends on the pixel
	known   map[step]node
	work    int // how many steps have been asked for
}

func newGraph() *graph {
	g := &graph{known: map[step]node{}}
	g.constant(0)
	g.constant(mask(true))
	g.intern(step{op: opPixel, word: 0})
	g.intern(step{op: opPixel, word: 1})
	return g
}

func (g *graph) intern(s step) node {
	g.work++
	n, ok := g.known[s]
	if !ok {
		n = node(len(g.steps))
		g.known[s] = n
		g.steps = append(g.steps, s)
		g.varying = append(g.varying, s.op == opPixel || g.varying != nil && g.anyVaries(s.args))
	}
	return n
}

func (g *graph) anyVaries(args [3]node) bool {
	return g.varying[args[0]] || g.varying[args[1]] || g.varying[args[2]]
}

func (g *graph) constant(bits uint32) node { return g.intern(step{op: opConstant, word: bits}) }
func (g *graph) float(x float32) node      { return g.constant(word(x)) }

// valueOf returns the bits of a node, if it is a constant.
func (g *graph) valueOf(n node) (bits uint32, ok bool) {
	return g.steps[n].word, g.steps[n].op == opConstant
}

func (g *graph) unary(o op, a node) node     { return g.add(step{op: o, args: [3]node{a}}) }
func (g *graph) binary(o op, a, b node) node { return g.add(step{op: o, args: [3]node{a, b}}) }
func (g *graph) not(a node) node             { return g.binary(opXor, a, always) }

func (g *graph) choose(condition, yes, no node) node {
	return g.add(step{op: opSelect, args: [3]node{condition, yes, no}})
}

// add returns the node of an operation, or a simpler one with the same value.
func (g *graph) add(s step) node {
	g.work++
	a, b, c := s.args[0], s.args[1], s.args[2]
	x, constantA := g.valueOf(a)
	y, constantB := g.valueOf(b)
	z, constantC := g.valueOf(c)
	switch {
	case s.op == opTexel:
	case constantA && constantB && constantC:
		return g.constant(s.op.applyOnce(x, y, z))
	case s.op == opSelect && a == zero:
		return c
	case s.op == opSelect && (a == always || b == c):
		return b
	case s.op == opAnd && (a == zero || b == always), s.op == opOr && (a == always || b == zero):
		return a
	case s.op == opAnd && (b == zero || a == always), s.op == opOr && (b == always || a == zero):
		return b
	case (s.op == opAdd || s.op == opSub) && b == zero, s.op == opMul && constantB && y == word(1):
		return a
	case s.op == opAdd && a == zero, s.op == opMul && constantA && x == word(1):
		return b
	}
	return g.intern(s)
}

// derivative returns how n changes along pixelX or pixelY. As on a GPU, that is the
// difference between the two pixels of a pair, so n is computed again for each of them.
func (g *graph) derivative(n, axis node) node {
	pair := g.unary(opFloor, g.binary(opMul, axis, g.float(0.5)))
	start := g.binary(opAdd, pair, pair)
	first := g.substitute(n, axis, g.binary(opAdd, start, g.float(0.5)), map[node]node{})
	second := g.substitute(n, axis, g.binary(opAdd, start, g.float(1.5)), map[node]node{})
	return g.binary(opSub, second, first)
}

// substitute returns n as it would be with another node in the place of old.
func (g *graph) substitute(n, old, replacement node, done map[node]node) node {
	s := g.steps[n]
	switch made, ok := done[n]; {
	case ok:
		return made
	case n == old:
		return replacement
	case !g.varying[n] || s.op == opPixel || g.exhausted():
		return n
	}
	for i, arg := range s.args {
		s.args[i] = g.substitute(arg, old, replacement, done)
	}
	done[n] = g.add(s)
	return done[n]
}

// exhausted reports whether the shader has passed the limits on its work.
func (g *graph) exhausted() bool { return len(g.steps) > maxSteps || g.work > maxWork }
