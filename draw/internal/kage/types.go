package kage

import (
	"fmt"
	"go/ast"
	"go/constant"
	"strings"
)

// kind is what each scalar of a type is.
type kind uint8

const (
	untyped kind = iota // a constant that has no type yet
	boolKind
	intKind
	floatKind
)

// typ is a type of Kage. A scalar has one row and one column, and a vector one column.
type typ struct {
	kind          kind
	rows, columns int
	isArray       bool
	length        int
}

func scalarOf(k kind) typ           { return vectorOf(k, 1) }
func vectorOf(k kind, rows int) typ { return typ{kind: k, rows: rows, columns: 1} }

func (t typ) isScalar() bool { return !t.isArray && t.rows == 1 }
func (t typ) isVector() bool { return !t.isArray && t.rows > 1 && t.columns == 1 }
func (t typ) isMatrix() bool { return !t.isArray && t.columns > 1 }

// isNumbers reports whether t is a number, or a vector of them.
func (t typ) isNumbers() bool { return (t.isScalar() || t.isVector()) && t.kind >= intKind }

// size returns how many scalars a value has.
func (t typ) size() int {
	if t.isArray {
		return t.length * t.rows * t.columns
	}
	return t.rows * t.columns
}

// element returns what indexing a value gives, and how many of those it has.
func (t typ) element() (item typ, count int) {
	switch {
	case t.isArray:
		return typ{kind: t.kind, rows: t.rows, columns: t.columns}, t.length
	case t.isMatrix():
		return vectorOf(t.kind, t.rows), t.columns
	}
	return scalarOf(t.kind), t.rows
}

func (t typ) String() string {
	switch {
	case t.isArray:
		item, _ := t.element()
		return fmt.Sprintf("[%d]%v", t.length, item)
	case t.isMatrix():
		return fmt.Sprint("mat", t.rows)
	case t.isVector() && t.kind == intKind:
		return fmt.Sprint("ivec", t.rows)
	case t.isVector():
		return fmt.Sprint("vec", t.rows)
	}
	return [...]string{"untyped constant", "bool", "int", "float"}[t.kind]
}

// typeNamed returns the type of a name such as vec3.
func typeNamed(name string) (typ, bool) {
	switch name {
	case "bool":
		return scalarOf(boolKind), true
	case "int":
		return scalarOf(intKind), true
	case "float":
		return scalarOf(floatKind), true
	case "vec2", "vec3", "vec4":
		return vectorOf(floatKind, int(name[3]-'0')), true
	case "ivec2", "ivec3", "ivec4":
		return vectorOf(intKind, int(name[4]-'0')), true
	case "mat2", "mat3", "mat4":
		side := int(name[3] - '0')
		return typ{kind: floatKind, rows: side, columns: side}, true
	}
	return typ{}, false
}

// typeOf reads a type. An array written [...] gets the length given, unless that is negative.
func (c *compiler) typeOf(e ast.Expr, counted int) typ {
	switch e := e.(type) {
	case *ast.Ident:
		t, ok := typeNamed(e.Name)
		c.require(ok, e, "Kage has no type %s: it has bool, int, float, vec2 to vec4, ivec2 to ivec4 and mat2 to mat4", e.Name)
		return t
	case *ast.ArrayType:
		c.require(e.Len != nil, e, "an array needs a length")
		t := c.typeOf(e.Elt, -1)
		c.require(!t.isArray, e, "an array cannot hold arrays")
		t.isArray = true
		t.length = counted
		if _, open := e.Len.(*ast.Ellipsis); !open {
			length := c.single(e.Len)
			c.require(length.exact != nil && length.exact.Kind() == constant.Int, e, "the length of an array must be a constant int")
			bits, _ := c.valueOf(c.convert(length, scalarOf(intKind), e).nodes[0])
			t.length = int(int32(bits))
		}
		c.require(t.length >= 1 && t.length <= maxArray, e, "an array has from 1 to %d items", maxArray)
		return t
	}
	c.fail(e, "Kage has no such type: only numbers, vectors, matrices and arrays of them")
	return typ{}
}

// value is the result of an expression.
type value struct {
	typ
	// nodes has its scalars, a matrix's column by column. They may be a variable's own, so
	// they are only read. An untyped constant has none.
	nodes []node
	// exact is the value of what Kage counts as a constant, and otherwise nil.
	exact constant.Value
}

func scalar(k kind, n node) value { return value{typ: scalarOf(k), nodes: []node{n}} }
func zeroOf(t typ) value          { return value{typ: t, nodes: make([]node, t.size())} }

// at returns scalar i of a vector, or the only one of a scalar.
func (v value) at(i int) node { return v.nodes[min(i, len(v.nodes)-1)] }

func (v value) String() string {
	if v.kind == untyped {
		return "the constant " + v.exact.String()
	}
	return v.typ.String()
}

func describe(values []value) string {
	names := make([]string, len(values))
	for i, v := range values {
		names[i] = v.String()
	}
	return "(" + strings.Join(names, ", ") + ")"
}

// exactly returns a constant of a kind, which may be untyped.
func (c *compiler) exactly(x constant.Value, k kind, at ast.Node) value {
	v := value{typ: scalarOf(k), exact: x}
	switch k {
	case untyped:
		c.require(x.Kind() != constant.Unknown && (x.Kind() != constant.Int || constant.BitLen(x) <= maxConstantBits), at, "the constant is too large")
	case boolKind:
		c.require(x.Kind() == constant.Bool, at, "cannot use %v as a bool", x)
		v.nodes = []node{c.constant(mask(constant.BoolVal(x)))}
	case intKind:
		v.exact = constant.ToInt(x)
		c.require(v.exact.Kind() == constant.Int, at, "cannot use %v as an int", x)
		n, fits := constant.Int64Val(v.exact)
		c.require(fits && n >= -1<<31 && n < 1<<32, at, "%v is too large for an int", x)
		v.nodes = []node{c.constant(uint32(n))}
	case floatKind:
		v.exact = constant.ToFloat(x)
		c.require(v.exact.Kind() == constant.Float, at, "cannot use %v as a float", x)
		n, _ := constant.Float32Val(v.exact)
		c.require(n-n == 0, at, "%v is too large for a float", x)
		v.nodes = []node{c.float(n)}
	}
	return v
}

// settle gives an untyped constant a kind, or with untyped the one that it is written as.
// It leaves any other value as it is.
func (c *compiler) settle(v value, k kind, at ast.Node) value {
	if v.kind != untyped {
		return v
	}
	if k == untyped {
		k = writtenAs(v.exact)
	}
	return c.exactly(v.exact, k, at)
}

func writtenAs(x constant.Value) kind {
	switch x.Kind() {
	case constant.Bool:
		return boolKind
	case constant.Int:
		return intKind
	}
	return floatKind
}

// convert returns v as a value that can be assigned to a t.
func (c *compiler) convert(v value, t typ, at ast.Node) value {
	if t.isScalar() {
		v = c.settle(v, t.kind, at)
	}
	if v.typ != t {
		c.fail(at, "cannot use %v as %v", v, t)
	}
	return v
}
