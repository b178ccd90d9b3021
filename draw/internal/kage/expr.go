package kage

import (
	"go/ast"
	"go/constant"
	"go/token"
	"strings"
)

// single returns the one value of an expression.
func (c *compiler) single(e ast.Expr) value {
	c.charge(1, e)
	switch e := e.(type) {
	case *ast.ParenExpr:
		return c.single(e.X)
	case *ast.BasicLit:
		c.require(e.Kind == token.INT || e.Kind == token.FLOAT, e, "Kage has only numbers, and no text")
		c.require(len(e.Value) <= maxConstantBits, e, "the number has too many digits")
		return c.exactly(constant.MakeFromLiteral(e.Value, e.Kind, 0), untyped, e)
	case *ast.Ident:
		return c.named(e)
	case *ast.UnaryExpr:
		return c.prefix(e.Op, c.single(e.X), e)
	case *ast.BinaryExpr:
		return c.operate(e.Op, c.single(e.X), c.single(e.Y), e)
	case *ast.SelectorExpr:
		whole := c.single(e.X)
		places := c.swizzle(whole, e.Sel)
		return c.each(vectorOf(whole.kind, len(places)), func(i int) node { return whole.nodes[places[i]] })
	case *ast.IndexExpr:
		return c.index(e)
	case *ast.CompositeLit:
		return c.array(e)
	case *ast.CallExpr:
		results := c.call(e)
		if len(results) != 1 {
			c.fail(e, "one value is needed here, but %s gives %d", c.calleeOf(e).Name, len(results))
		}
		return results[0]
	}
	c.fail(e, "Kage has no such expression")
	return value{}
}

// each returns a value of a type, scalar by scalar.
func (c *compiler) each(t typ, scalar func(i int) node) value {
	v := zeroOf(t)
	for i := range v.nodes {
		v.nodes[i] = scalar(i)
	}
	return v
}

func (c *compiler) named(name *ast.Ident) value {
	s := c.find(name.Name)
	switch {
	case s == nil && (name.Name == "true" || name.Name == "false"):
		return c.exactly(constant.MakeBool(name.Name == "true"), boolKind, name)
	case s == nil:
		c.failUnknown(name)
	case s.function != nil:
		c.fail(name, "%s is a function, which can only be called", name.Name)
	case s.isVariable:
		s.used = true
		return value{typ: s.value.typ, nodes: c.cells[s.cell:][:s.value.size()]}
	}
	return s.value
}

// swizzle returns the components of a vector that letters such as xy name.
func (c *compiler) swizzle(v value, letters *ast.Ident) []int {
	// Kage's third set is strq. The blank keeps r to mean red, and q in the fourth place.
	for _, set := range [...]string{"xyzw", "rgba", "st q"} {
		if !v.isVector() || len(letters.Name) > 4 || strings.Trim(letters.Name, set[:v.rows]) != "" {
			continue
		}
		places := make([]int, len(letters.Name))
		for i, letter := range letters.Name {
			places[i] = strings.IndexRune(set, letter)
		}
		return places
	}
	c.fail(letters, "%v has no .%s", v, letters.Name)
	return nil
}

// eachCandidate visits the items of whole that an index may choose, each with the bool for
// whether it does.
func (c *compiler) eachCandidate(whole value, index ast.Expr, visit func(chosen node, item []node)) {
	if whole.isScalar() {
		c.fail(index, "%v cannot be indexed", whole)
	}
	item, count := whole.element()
	at := c.convert(c.single(index), scalarOf(intKind), index)
	first, end := 0, count
	if bits, known := c.valueOf(at.nodes[0]); known {
		c.require(at.exact == nil || bits < uint32(count), index, "the index is out of range")
		first = int(min(bits, uint32(count)))
		end = min(first+1, count)
	}
	for i := first; i < end; i++ {
		visit(c.binary(opIntEqual, at.nodes[0], c.constant(uint32(i))), whole.nodes[i*item.size():][:item.size()])
	}
}

// index gives zeros for an index that is out of range, where a GPU may give anything.
func (c *compiler) index(e *ast.IndexExpr) value {
	whole := c.single(e.X)
	item, _ := whole.element()
	v := zeroOf(item)
	c.eachCandidate(whole, e.Index, func(chosen node, cells []node) {
		for i := range cells {
			v.nodes[i] = c.choose(chosen, cells[i], v.nodes[i])
		}
	})
	return v
}

func (c *compiler) array(e *ast.CompositeLit) value {
	c.require(e.Type != nil, e, "an item of an array needs its type, as in vec2(1, 2)")
	t := c.typeOf(e.Type, len(e.Elts))
	c.require(t.isArray, e, "only an array is written with braces: use %v(...)", t)
	c.require(len(e.Elts) <= t.length, e, "%v has too many items", t)
	c.charge(t.size(), e)
	v := zeroOf(t)
	item, _ := t.element()
	for i, element := range e.Elts {
		copy(v.nodes[i*item.size():], c.convert(c.single(element), item, element).nodes)
	}
	return v
}

func (c *compiler) calleeOf(e *ast.CallExpr) *ast.Ident {
	name, ok := ast.Unparen(e.Fun).(*ast.Ident)
	c.require(ok && !e.Ellipsis.IsValid(), e, "only a function's name can be called, with a fixed number of arguments")
	return name
}

// functionNamed returns a function of the file, or one that tells of images, or nil.
func (c *compiler) functionNamed(name string) *function {
	s := c.find(name)
	if s == nil && c.library != nil {
		s = c.library.symbols[imagePrefix+name]
	}
	if s == nil {
		return nil
	}
	return s.function
}

// call returns the results of a call.
func (c *compiler) call(e *ast.CallExpr) []value {
	name := c.calleeOf(e)
	args := c.values(e.Args)
	f := c.functionNamed(name.Name)
	if f == nil {
		c.require(c.find(name.Name) == nil, name, "%s is not a function here", name.Name)
		return []value{c.builtin(name, args)}
	}
	c.require(c.function != nil && name.Name != entry, e, "%s cannot be called here", name.Name)

	// A function of the library that a shader calls is also given the area of image 0.
	params := f.params
	crosses := f.home != c.function.home
	if crosses {
		params = params[1:]
	}
	if len(args) != len(params) {
		c.fail(e, "the number of arguments to %s must be %d, not %d", name.Name, len(params), len(args))
	}
	for i, p := range params {
		args[i] = c.convert(args[i], p.typ, e)
	}
	if c.checking {
		return c.noteCall(e, f)
	}

	// Inline it.
	if crosses {
		args = append([]value{c.callLibrary("shoalArea0")}, args...)
	}
	defer c.blaming(e)()
	c.require(c.depth < maxCallDepth, c.blame, "calls are nested more than %d deep", maxCallDepth)
	return c.run(f, args)
}

// noteCall stands in for a call while checking. Its results have only their types.
func (c *compiler) noteCall(e *ast.CallExpr, f *function) (results []value) {
	c.function.calls = append(c.function.calls, call{f, e})
	c.shader.callees[e] = f
	for _, r := range f.results {
		c.charge(r.typ.size(), e)
		results = append(results, zeroOf(r.typ))
	}
	return results
}

// callLibrary returns the one result of a function of the library.
func (c *compiler) callLibrary(name string, args ...value) value {
	f := c.library.symbols[name].function
	if c.checking {
		return zeroOf(f.results[0].typ)
	}
	return c.run(f, args)[0]
}
