package kage

import (
	"go/ast"
	"go/constant"
	"go/token"
	"slices"
	"strings"
)

const builtinNames = `len cap sin cos tan asin acos atan atan2 pow exp log exp2 log2 sqrt inversesqrt
	abs sign floor ceil fract mod min max clamp mix step smoothstep length distance dot cross normalize
	faceforward reflect refract transpose dfdx dfdy fwidth discard frontfacing`

// formsOf returns the ways to call a built-in function on numbers. A letter stands for an
// argument: V for a scalar or a vector of the call's one type, and s for a scalar.
func formsOf(name string) string {
	switch name {
	case "sin", "cos", "tan", "asin", "acos", "atan", "exp", "log", "exp2", "log2", "sqrt", "inversesqrt",
		"abs", "sign", "floor", "ceil", "fract", "length", "normalize", "dfdx", "dfdy", "fwidth":
		return "V"
	case "atan2", "pow", "distance", "dot", "cross", "reflect":
		return "VV"
	case "mod", "min", "max":
		return "VV Vs"
	case "step":
		return "VV sV"
	case "clamp":
		return "VVV Vss"
	case "mix":
		return "VVV VVs"
	case "smoothstep":
		return "VVV ssV"
	case "faceforward":
		return "VVV"
	case "refract":
		return "VVs"
	}
	return ""
}

// builtin returns the result of a conversion, or of a function that Kage has built in.
func (c *compiler) builtin(callee *ast.Ident, args []value) value {
	name := callee.Name
	if t, ok := typeNamed(name); ok {
		return c.construct(t, args, callee)
	}
	switch {
	case formsOf(name) != "":
		defer c.blaming(callee)()
		return c.onNumbers(name, c.unify(callee, args), args, callee)
	case c.function != nil && c.function.home == c.library && strings.HasPrefix(name, "raw"):
		return c.intrinsic(name, args)
	case (name == "len" || name == "cap") && len(args) == 1 && args[0].isArray:
		return c.exactly(constant.MakeInt64(int64(args[0].length)), intKind, callee)
	case name == "transpose" && len(args) == 1 && args[0].isMatrix():
		m := args[0]
		return c.each(m.typ, func(i int) node { return m.nodes[i%m.rows*m.rows+i/m.rows] })
	case name == "frontfacing" && len(args) == 0:
		c.require(c.function != nil && c.function.decl.Name.Name == entry, callee, "frontfacing works only in %s", entry)
		return c.callLibrary("shoalFrontFacing")
	case name == "discard":
		c.fail(callee, "discard has no value")
	case !slices.Contains(strings.Fields(builtinNames), name):
		c.failUnknown(callee)
	}
	c.fail(callee, "there is no %s%s", name, describe(args))
	return value{}
}

// intrinsic returns the result of an operation that only the library has.
func (c *compiler) intrinsic(name string, args []value) value {
	switch name {
	case "rawBits":
		return scalar(intKind, args[0].nodes[0])
	case "rawFloat":
		return scalar(floatKind, args[0].nodes[0])
	}
	image, _ := constant.Int64Val(args[0].exact) // of rawTexel(image, index)
	return scalar(intKind, c.add(step{op: opTexel, args: [3]node{args[1].nodes[0]}, word: uint32(image)}))
}

// unify gives the constants among a call's arguments a type, checks that the call has one of
// its function's forms, and returns the type of its V.
func (c *compiler) unify(callee *ast.Ident, args []value) typ {
	name := callee.Name
	k := floatKind
	if name == "abs" || name == "sign" || name == "min" || name == "max" || name == "clamp" {
		k = commonKind(args)
	}
	t := scalarOf(k)
	for i := range args {
		args[i] = c.settle(args[i], k, callee)
		if args[i].isVector() {
			t.rows = args[i].rows
		}
	}

	// Look for a form that fits. Only min and max take any number of arguments.
	forms := strings.Fields(formsOf(name))
	if name == "min" || name == "max" {
		forms = append(forms, strings.Repeat("V", max(len(args), 1)))
	}
	fits := func(form string) bool {
		return slices.EqualFunc([]byte(form), args, func(letter byte, arg value) bool {
			return letter == 'V' && arg.typ == t || letter == 's' && arg.typ == scalarOf(k)
		})
	}
	if !t.isNumbers() || !slices.ContainsFunc(forms, fits) || name == "cross" && t.rows != 3 {
		c.fail(callee, "there is no %s%s", name, describe(args))
	}
	return t
}

// commonKind returns the kind of the first value that has a type, or else the widest that
// the constants are written as.
func commonKind(args []value) (k kind) {
	for _, arg := range args {
		if arg.kind != untyped {
			return arg.kind
		}
		k = max(k, writtenAs(arg.exact))
	}
	return k
}

// onNumbers returns the result of a function whose arguments have been unified to t.
func (c *compiler) onNumbers(name string, t typ, args []value, at ast.Node) value {
	first := args[0]
	switch name {
	case "dot":
		return c.dot(first, args[1])
	case "length":
		return c.length(first)
	case "distance":
		return c.length(c.operate(token.SUB, first, args[1], at))
	case "normalize":
		return c.operate(token.QUO, first, c.length(first), at)
	case "cross", "reflect", "refract", "faceforward":
		// The library has these for four components, of which the spare ones are zero.
		for i, p := range c.library.symbols["shoal_"+name].function.params {
			args[i] = value{typ: p.typ, nodes: append(slices.Clone(args[i].nodes), zero, zero, zero)[:p.typ.size()]}
		}
		return value{typ: t, nodes: c.callLibrary("shoal_"+name, args...).nodes[:t.rows]}
	}
	return c.each(t, func(i int) node {
		scalars := make([]value, len(args))
		for j, arg := range args {
			scalars[j] = scalar(t.kind, arg.at(i))
		}
		return c.onScalars(name, scalars)
	})
}

func (c *compiler) dot(a, b value) value { return c.product(a, b, scalarOf(floatKind)) }

func (c *compiler) length(v value) value {
	return scalar(floatKind, c.unary(opSqrt, c.dot(v, v).nodes[0]))
}

// onScalars returns one component of the result of a function that takes each by itself.
func (c *compiler) onScalars(name string, args []value) node {
	x := args[0].nodes[0]
	switch name {
	case "min", "max":
		for _, arg := range args[1:] {
			x = c.extreme(name == "min", arg.kind, x, arg.nodes[0])
		}
		return x
	case "clamp":
		k := args[0].kind
		return c.extreme(true, k, c.extreme(false, k, x, args[1].nodes[0]), args[2].nodes[0])
	case "floor":
		return c.unary(opFloor, x)
	case "sqrt":
		return c.unary(opSqrt, x)
	case "dfdx":
		return c.derivative(x, pixelX)
	case "dfdy":
		return c.derivative(x, pixelY)
	}
	if args[0].kind == intKind {
		name += "Int"
	}
	return c.callLibrary("shoal_"+name, args...).nodes[0]
}

// extreme returns the lesser or the greater of two scalars. If a is NaN, that is b.
func (c *compiler) extreme(least bool, k kind, a, b node) node {
	switch {
	case k == floatKind && least:
		return c.binary(opMin, a, b)
	case k == floatKind:
		return c.binary(opMax, a, b)
	case least:
		return c.choose(c.binary(opIntGreater, a, b), b, a)
	}
	return c.choose(c.binary(opIntGreater, a, b), a, b)
}

// construct returns the result of a call such as float(i) or vec4(rgb, 1).
func (c *compiler) construct(t typ, args []value, at ast.Node) value {
	// One value of the same shape is converted.
	if len(args) == 1 && args[0].rows == t.rows && args[0].columns == t.columns && !args[0].isArray {
		v := args[0]
		switch {
		case v.exact != nil:
			return c.exactly(v.exact, t.kind, at)
		case v.kind == t.kind:
			return v
		case v.kind == intKind && t.kind == floatKind:
			return c.each(t, func(i int) node { return c.unary(opToFloat, v.nodes[i]) })
		case v.kind == floatKind && t.kind == intKind:
			return c.each(t, func(i int) node { return c.unary(opToInt, v.nodes[i]) })
		}
	}

	// Otherwise the arguments' scalars are laid end to end.
	var nodes []node
	ok := !t.isScalar()
	for _, arg := range args {
		if arg.exact != nil {
			arg = c.exactly(arg.exact, t.kind, at)
		}
		ok = ok && arg.kind == t.kind && arg.isNumbers()
		ok = ok && (!t.isMatrix() || arg.rows*len(args) == t.size() && (arg.rows == 1 || arg.rows == t.rows) || len(args) == 1)
		nodes = append(nodes, arg.nodes...)
	}
	if !ok || len(nodes) != 1 && (len(nodes) != t.size() || len(args) == 1) {
		c.fail(at, "there is no %v%s", t, describe(args))
	}

	// One scalar fills a vector, or the diagonal of a matrix.
	return c.each(t, func(i int) node {
		if len(nodes) == 1 && t.isMatrix() && i%(t.rows+1) != 0 {
			return zero
		}
		return nodes[i%len(nodes)]
	})
}
