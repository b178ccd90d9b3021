package kage

import (
	"go/ast"
	"go/constant"
	"go/token"
)

func isComparison(operator token.Token) bool { return operator.Precedence() == token.EQL.Precedence() }
func isShift(operator token.Token) bool      { return operator == token.SHL || operator == token.SHR }

// isForInts reports whether only ints have an operator.
func isForInts(operator token.Token) bool { return operator >= token.REM && operator <= token.AND_NOT }

// prefix applies a unary operator.
func (c *compiler) prefix(operator token.Token, v value, at ast.Node) value {
	k := v.kind
	if k == untyped {
		k = writtenAs(v.exact)
	}
	isSign := operator == token.ADD || operator == token.SUB
	suits := isSign && k != boolKind || operator == token.NOT && k == boolKind || operator == token.XOR && k == intKind
	if v.isArray || !suits {
		c.fail(at, "%v has no operator %v", v, operator)
	}
	if v.exact != nil {
		return c.exactly(constant.UnaryOp(operator, v.exact, 0), v.kind, at)
	}
	return c.each(v.typ, func(i int) node {
		switch operator {
		case token.ADD:
			return v.nodes[i]
		case token.SUB:
			return c.arithmetic(token.SUB, k, zero, v.nodes[i])
		}
		return c.not(v.nodes[i])
	})
}

// operate applies a binary operator.
func (c *compiler) operate(operator token.Token, a, b value, at ast.Node) value {
	if a.kind == untyped && b.kind == untyped {
		return c.fold(operator, a.exact, b.exact, untyped, at)
	}
	a = c.settle(a, b.kind, at)
	b = c.settle(b, a.kind, at)
	t, ok := resultOf(operator, a.typ, b.typ)
	switch {
	case !ok && a.kind != b.kind && min(a.kind, b.kind) == intKind:
		c.fail(at, "%v %v %v mixes ints and floats: convert one, as in float(i)", a, operator, b)
	case !ok:
		c.fail(at, "there is no %v %v %v", a, operator, b)
	case a.exact != nil && b.exact != nil:
		return c.fold(operator, a.exact, b.exact, a.kind, at)
	case isComparison(operator):
		return scalar(boolKind, c.compare(operator, a, b))
	case operator == token.MUL && (a.isMatrix() || b.isMatrix()) && !a.isScalar() && !b.isScalar():
		return c.product(a, b, t)
	}
	return c.each(t, func(i int) node { return c.arithmetic(operator, a.kind, a.at(i), b.at(i)) })
}

// resultOf returns the type of a binary operation, if Kage has it.
func resultOf(operator token.Token, a, b typ) (typ, bool) {
	wider := a
	if a.isScalar() {
		wider = b
	}
	fits := a == b || a.isScalar() || b.isScalar()
	switch {
	case a.kind != b.kind || a.isArray || b.isArray:
		return a, false
	case operator == token.LAND || operator == token.LOR:
		return a, a.kind == boolKind
	case operator == token.EQL || operator == token.NEQ:
		return scalarOf(boolKind), a == b && !a.isMatrix()
	case a.kind == boolKind:
		return a, false
	case isComparison(operator):
		return scalarOf(boolKind), a == b && a.isScalar()
	case operator == token.REM || isShift(operator):
		return a, a.kind == intKind && (a == b || b.isScalar())
	case isForInts(operator):
		return wider, a.kind == intKind && fits
	case !a.isMatrix() && !b.isMatrix():
		return wider, fits
	case operator == token.QUO:
		return a, b.isScalar()
	case operator != token.MUL:
		return a, a == b
	case b.isVector():
		return b, a.rows == b.rows
	}
	return wider, fits || a.rows == b.rows
}

// fold applies an operator to two constants of a kind, exactly.
func (c *compiler) fold(operator token.Token, x, y constant.Value, k kind, at ast.Node) value {
	if isShift(operator) {
		x, y = constant.ToInt(x), constant.ToInt(y)
	}
	a, b := writtenAs(x), writtenAs(y)
	common := max(a, b)
	_, ok := resultOf(operator, scalarOf(common), scalarOf(common))
	c.require(ok && (a == boolKind) == (b == boolKind), at, "there is no %v %v %v", x, operator, y)
	switch {
	case isComparison(operator):
		return c.exactly(constant.MakeBool(constant.Compare(x, operator, y)), boolKind, at)
	case isShift(operator):
		count, fits := constant.Uint64Val(y)
		c.require(fits && count <= maxConstantBits, at, "cannot shift by %v", y)
		return c.exactly(constant.Shift(x, operator, uint(count)), intKind, at)
	case operator == token.QUO || operator == token.REM:
		c.require(constant.Sign(y) != 0, at, "division by zero")
	}
	if isForInts(operator) || common == boolKind {
		k = common // unlike Go, the result has a type
	}
	if operator == token.QUO && common == intKind {
		operator = token.QUO_ASSIGN // which to package constant means division of ints
	}
	return c.exactly(constant.BinaryOp(x, operator, y), k, at)
}

// arithmetic applies an operator, other than a comparison, to two scalars of a kind.
func (c *compiler) arithmetic(operator token.Token, k kind, a, b node) node {
	if k == floatKind {
		return c.binary(opAdd+op(operator-token.ADD), a, b) // the four are in the same order
	}
	switch operator {
	case token.REM:
		return c.binary(opIntSub, a, c.binary(opIntMul, b, c.binary(opIntDiv, a, b)))
	case token.AND, token.LAND:
		return c.binary(opAnd, a, b)
	case token.AND_NOT:
		return c.binary(opAnd, a, c.not(b))
	case token.OR, token.LOR:
		return c.binary(opOr, a, b)
	case token.XOR:
		return c.binary(opXor, a, b)
	case token.SHL:
		return c.binary(opShiftLeft, a, b)
	case token.SHR:
		return c.binary(opShiftRight, a, b)
	}
	return c.binary(opIntAdd+op(operator-token.ADD), a, b)
}

func (c *compiler) compare(operator token.Token, a, b value) node {
	x, y := a.nodes[0], b.nodes[0]
	isFloat := a.kind == floatKind
	switch {
	case operator == token.NEQ:
		return c.not(c.compare(token.EQL, a, b))
	case operator == token.GTR:
		return c.compare(token.LSS, b, a)
	case operator == token.GEQ:
		return c.compare(token.LEQ, b, a)
	case operator == token.LSS && isFloat:
		return c.binary(opLess, x, y)
	case operator == token.LSS:
		return c.binary(opIntGreater, y, x)
	case operator == token.LEQ && isFloat:
		return c.binary(opAtMost, x, y)
	case operator == token.LEQ:
		return c.not(c.binary(opIntGreater, x, y))
	}
	equal := opIntEqual
	if isFloat {
		equal = opEqual
	}
	all := always
	for i := range a.nodes {
		all = c.binary(opAnd, all, c.binary(equal, a.nodes[i], b.nodes[i]))
	}
	return all
}

// product multiplies a matrix by a matrix or a vector. A vector is a row on the left, and a
// column on the right.
func (c *compiler) product(a, b value, t typ) value {
	side := b.rows
	rows := len(a.nodes) / side
	return c.each(t, func(i int) node {
		row, column := i%rows, i/rows
		sum := zero
		for k := range side {
			sum = c.binary(opAdd, sum, c.binary(opMul, a.nodes[k*rows+row], b.nodes[column*side+k]))
		}
		return sum
	})
}
