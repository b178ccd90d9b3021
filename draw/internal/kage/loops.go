package kage

import (
	"go/ast"
	"go/token"
)

const loopForm = "a loop must have constant bounds, as in: for i := 0; i < 8; i++ (use break to stop early)"

// unroll runs a body for as long as next, which prepares each pass, says. To check, it runs once.
func (c *compiler) unroll(at ast.Node, body *ast.BlockStmt, next func(pass int) bool) {
	defer c.blaming(at)()
	outerLoop := c.loop
	c.loop = &loop{broken: c.gathering()}
	for pass := 0; next(pass) || c.checking; pass++ {
		c.loop.continued = c.gathering()
		c.statement(body)
		c.merge(&c.flow, c.loop.continued, c.loop.continued.live)
		if c.checking || c.live == zero {
			break
		}
	}
	c.merge(&c.flow, c.loop.broken, c.loop.broken.live)
	c.loop = outerLoop
}

func (c *compiler) forLoop(s *ast.ForStmt) {
	c.open()
	c.statement(s.Init)
	if c.checking {
		c.require(c.isCounted(s), s, loopForm)
	}
	c.unroll(s, s.Body, func(pass int) bool {
		if pass > 0 {
			c.statement(s.Post)
		}
		more, known := c.valueOf(c.single(s.Cond).nodes[0])
		c.require(known, s, "the body changes this loop's counter, so its work has no bound")
		return more != 0
	})
	if c.checking {
		c.statement(s.Post)
	}
	c.close()
}

// isCounted reports whether a loop has the one form that Kage allows.
func (c *compiler) isCounted(s *ast.ForStmt) bool {
	start, ok := s.Init.(*ast.AssignStmt)
	if !ok || start.Tok != token.DEFINE || len(start.Lhs) != 1 {
		return false
	}
	isConstant := func(e ast.Expr) bool { return c.single(e).exact != nil }
	isCounter := func(e ast.Expr) bool {
		name, ok := ast.Unparen(e).(*ast.Ident)
		return ok && name.Name == start.Lhs[0].(*ast.Ident).Name
	}
	test, ok := ast.Unparen(s.Cond).(*ast.BinaryExpr)
	if !ok || !isConstant(start.Rhs[0]) || !isComparison(test.Op) || !isCounter(test.X) || !isConstant(test.Y) {
		return false
	}
	switch post := s.Post.(type) {
	case *ast.IncDecStmt:
		return isCounter(post.X)
	case *ast.AssignStmt:
		if post.Tok == token.ADD_ASSIGN || post.Tok == token.SUB_ASSIGN {
			return isCounter(post.Lhs[0]) && isConstant(post.Rhs[0])
		}
		sum, ok := ast.Unparen(post.Rhs[0]).(*ast.BinaryExpr)
		isSum := ok && (sum.Op == token.ADD || sum.Op == token.SUB)
		return isSum && post.Tok == token.ASSIGN && isCounter(post.Lhs[0]) && isCounter(sum.X) && isConstant(sum.Y)
	}
	return false
}

func (c *compiler) rangeLoop(s *ast.RangeStmt) {
	// Find how many passes there are.
	over := c.settle(c.single(s.X), untyped, s)
	_, isName := ast.Unparen(s.X).(*ast.Ident)
	item, count := over.element()
	if over.isArray {
		c.require(isName, s, "to range over an array, put it in a variable first")
	} else {
		c.require(over.exact != nil && over.kind == intKind, s, "range takes a constant int, or an array")
		c.require(s.Value == nil, s, "a range over an int has one variable")
		bits, _ := c.valueOf(over.nodes[0])
		count = int(int32(bits))
	}

	// Declare the variables.
	key, keyIsName := s.Key.(*ast.Ident)
	val, valIsName := s.Value.(*ast.Ident)
	c.require((keyIsName || s.Key == nil) && (valIsName || s.Value == nil), s, "the variables of a range must be names")
	named := key != nil && !isBlank(key) || val != nil && !isBlank(val)
	c.require(named == (s.Tok == token.DEFINE), s, "a range declares its own variables, with :=")
	outside := c.scope
	c.open()
	counter := c.declareVariable(key, scalar(intKind, zero))
	current := c.declareVariable(val, zeroOf(item))

	c.unroll(s, s.Body, func(pass int) bool {
		if pass > 0 {
			c.cells[counter.cell] = c.binary(opIntAdd, c.cells[counter.cell], c.constant(1))
		}
		bits, known := c.valueOf(c.cells[counter.cell])
		index := int(int32(bits))
		c.require(known && index >= 0, s, "the body changes this loop's counter, so its work has no bound")
		if val != nil && index < count {
			// Unlike Go, Kage reads the array as it is in each pass.
			inside := c.scope
			c.scope = outside
			copy(c.cells[current.cell:][:item.size()], c.single(s.X).nodes[index*item.size():])
			c.scope = inside
		}
		return index < count
	})
	c.close()
}
