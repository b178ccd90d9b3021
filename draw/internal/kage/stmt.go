package kage

import (
	"go/ast"
	"go/constant"
	"go/token"
	"slices"
)

func (c *compiler) statements(list []ast.Stmt) {
	for _, s := range list {
		c.statement(s)
	}
}

// statement runs s, which may be nil.
func (c *compiler) statement(s ast.Stmt) {
	if s == nil || c.live == zero && !c.checking {
		return
	}
	c.charge(1, s)
	switch s := s.(type) {
	case *ast.BlockStmt:
		c.open()
		c.statements(s.List)
		c.close()
	case *ast.DeclStmt:
		c.declareAll(s.Decl.(*ast.GenDecl))
	case *ast.AssignStmt:
		c.assignment(s)
	case *ast.IncDecStmt:
		c.increment(s)
	case *ast.IfStmt:
		c.open()
		c.statement(s.Init)
		condition := c.convert(c.single(s.Cond), scalarOf(boolKind), s.Cond)
		c.branch(condition.nodes[0], func() { c.statement(s.Body) }, func() { c.statement(s.Else) })
		c.close()
	case *ast.ForStmt:
		c.forLoop(s)
	case *ast.RangeStmt:
		c.rangeLoop(s)
	case *ast.BranchStmt:
		c.require(s.Label == nil && (s.Tok == token.BREAK || s.Tok == token.CONTINUE), s, "Kage has no labels, goto or fallthrough")
		c.require(c.loop != nil, s, "%v is not in a loop", s.Tok)
		if s.Tok == token.BREAK {
			c.leave(&c.loop.broken)
		} else {
			c.leave(&c.loop.continued)
		}
	case *ast.ReturnStmt:
		c.returnResults(s)
	case *ast.ExprStmt:
		c.callStatement(s)
	case *ast.SwitchStmt:
		c.fail(s, "Kage has no switch: use if and else")
	default:
		c.fail(s, "Kage has no such statement")
	}
}

func (c *compiler) callStatement(s *ast.ExprStmt) {
	call, ok := s.X.(*ast.CallExpr)
	c.require(ok, s, "the value is not used")
	name := c.calleeOf(call)
	if name.Name == "discard" && c.find(name.Name) == nil {
		c.require(c.function.decl.Name.Name == entry && call.Args == nil, s, "discard takes nothing, and works only in %s", entry)
		clear(c.cells[:len(c.returned.cells)]) // under each blend, transparent changes nothing
		c.leave(&c.returned)
		return
	}
	c.call(call)
	c.require(c.functionNamed(name.Name) != nil, s, "the result of %s is not used", name.Name)
}

func (c *compiler) returnResults(s *ast.ReturnStmt) {
	results := c.function.results
	if s.Results != nil || results != nil && results[0].name == nil {
		cells := c.cells
		for i, v := range c.valuesFor(len(results), s.Results, s) {
			cells = cells[copy(cells, c.convert(v, results[i].typ, s).nodes):]
		}
	}
	c.leave(&c.returned)
}

// values returns the values of some expressions, or those of one call with several results.
func (c *compiler) values(list []ast.Expr) []value {
	if len(list) == 1 {
		if call, ok := ast.Unparen(list[0]).(*ast.CallExpr); ok {
			return c.call(call)
		}
	}
	values := make([]value, len(list))
	for i, e := range list {
		values[i] = c.single(e)
	}
	return values
}

// valuesFor returns n values that stay as they are while variables are assigned.
func (c *compiler) valuesFor(n int, list []ast.Expr, at ast.Node) []value {
	values := c.values(list)
	if len(values) != n {
		c.fail(at, "the number of values must be %d, not %d", n, len(values))
	}
	for i := range values {
		values[i].nodes = slices.Clone(values[i].nodes)
		c.charge(len(values[i].nodes), at)
	}
	return values
}

func isBlank(e ast.Expr) bool {
	name, ok := e.(*ast.Ident)
	return ok && name.Name == "_"
}

func (c *compiler) assignment(s *ast.AssignStmt) {
	switch s.Tok {
	case token.DEFINE:
		c.require(slices.ContainsFunc(s.Lhs, func(e ast.Expr) bool { return !isBlank(e) }), s, ":= declares nothing")
		for i, v := range c.valuesFor(len(s.Lhs), s.Rhs, s) {
			name, ok := s.Lhs[i].(*ast.Ident)
			c.require(ok, s, "the left of := must be a name")
			c.declareVariable(name, c.settle(v, untyped, s))
		}
	case token.ASSIGN:
		for i, v := range c.valuesFor(len(s.Lhs), s.Rhs, s) {
			if !isBlank(s.Lhs[i]) {
				c.store(s.Lhs[i], v)
			}
		}
	default:
		c.require(len(s.Lhs) == 1 && len(s.Rhs) == 1, s, "%v takes one value on each side", s.Tok)
		operator := s.Tok - token.ADD_ASSIGN + token.ADD
		c.store(s.Lhs[0], c.operate(operator, c.single(s.Lhs[0]), c.single(s.Rhs[0]), s))
	}
}

func (c *compiler) increment(s *ast.IncDecStmt) {
	operator := token.ADD
	if s.Tok == token.DEC {
		operator = token.SUB
	}
	c.store(s.X, c.operate(operator, c.single(s.X), c.exactly(constant.MakeInt64(1), untyped, s), s))
}

// store assigns to a variable, or to a part of one.
func (c *compiler) store(to ast.Expr, v value) {
	switch to := ast.Unparen(to).(type) {
	case *ast.Ident:
		s := c.find(to.Name)
		if s == nil {
			c.failUnknown(to)
		}
		c.require(s.isVariable, to, "%s is a uniform, a constant or a function, and cannot be assigned", to.Name)
		c.work += copy(c.cells[s.cell:], c.convert(v, s.value.typ, to).nodes)
	case *ast.SelectorExpr:
		whole := c.copyOf(to.X)
		places := c.swizzle(whole, to.Sel)
		v = c.convert(v, vectorOf(whole.kind, len(places)), to)
		for i, place := range places {
			c.require(slices.Index(places, place) == i, to, "%s names a component twice, so it cannot be assigned", to.Sel.Name)
			whole.nodes[place] = v.nodes[i]
		}
		c.store(to.X, whole)
	case *ast.IndexExpr:
		whole := c.copyWithoutUse(to.X)
		item, _ := whole.element()
		v = c.convert(v, item, to)
		c.eachCandidate(whole, to.Index, func(chosen node, cells []node) {
			for i := range cells {
				cells[i] = c.choose(chosen, v.nodes[i], cells[i])
			}
		})
		c.store(to.X, whole)
	default:
		c.fail(to, "only a variable, or a part of one, can be assigned")
	}
}

// copyWithoutUse is copyOf for what is indexed on the left of =, which Kage does not count
// as a use of the variable.
func (c *compiler) copyWithoutUse(e ast.Expr) value {
	root := ast.Unparen(e)
	for inner, ok := root.(*ast.IndexExpr); ok; inner, ok = root.(*ast.IndexExpr) {
		root = ast.Unparen(inner.X)
	}
	if name, ok := root.(*ast.Ident); ok {
		if s := c.find(name.Name); s != nil && !s.used {
			defer func() { s.used = false }()
		}
	}
	return c.copyOf(e)
}

func (c *compiler) copyOf(e ast.Expr) value {
	v := c.single(e)
	v.nodes = slices.Clone(v.nodes)
	return v
}
