package kage

import (
	"fmt"
	"go/ast"
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/shoal/shoal/internal/suggest"
)

// compiler runs a shader on symbols, which builds its graph. It stops at the first fault,
// by a panic with an [*Error] that [catch] recovers.
//
// It runs in one of two ways. To check, it visits each function and each statement once,
// whether or not that can be reached. To build, it follows calls and loops from Fragment.
type compiler struct {
	*graph
	shader   *Shader
	checking bool
	library  *scope // the top level of the library
	top      *scope // that of the shader
	uniforms int    // how many scalars those declared so far have
	depth    int    // of calls
	// blame is the outermost loop or call of the shader's own that is under way. Too much
	// work is its fault.
	blame ast.Node

	frame
}

// frame is the state of one call.
type frame struct {
	function *function
	scope    *scope
	flow
	returned flow
	loop     *loop
}

// scope has the names of one block.
type scope struct {
	outer   *scope
	symbols map[string]*symbol
	order   []*symbol
	base    int // how many cells were in use as it opened
}

// symbol is what a name stands for: a function, a constant or a uniform, which has its
// value, or a variable, which has a type and cells.
type symbol struct {
	name       *ast.Ident
	function   *function
	value      value
	isVariable bool
	cell       int // the first
	used       bool
}

type function struct {
	decl            *ast.FuncDecl
	home            *scope
	params, results []parameter
	calls           []call // found by checking
}

type parameter struct {
	name *ast.Ident // may be nil
	typ  typ
}

type call struct {
	callee *function
	at     ast.Node
}

func (c *compiler) fail(at ast.Node, format string, args ...any) {
	panic(&Error{Line: c.shader.lineOf(at.Pos()), Message: fmt.Sprintf(format, args...)})
}

func (c *compiler) require(ok bool, at ast.Node, format string, args ...any) {
	if !ok {
		c.fail(at, format, args...)
	}
}

// catch is deferred, and turns the panic of a fault into an error.
func catch(err *error) {
	switch fault := recover().(type) {
	case nil:
	case *Error:
		*err = fault
	default:
		panic(fault)
	}
}

// charge counts work, and stops a shader that asks for too much.
func (c *compiler) charge(work int, at ast.Node) {
	c.work += work
	if !c.exhausted() {
		return
	}
	if c.blame != nil {
		at = c.blame
	}
	c.fail(at, "this is too much work for a pixel: with its loops unrolled, a shader may have about %d operations", maxSteps)
}

// blaming makes at take the blame, unless something outside it does, until end is called.
func (c *compiler) blaming(at ast.Node) (end func()) {
	if c.blame != nil {
		return func() {}
	}
	c.blame = at
	return func() { c.blame = nil }
}

func (c *compiler) open() { c.scope = &scope{outer: c.scope, base: len(c.cells)} }

func (c *compiler) close() {
	for _, s := range c.scope.order {
		if c.checking && s.isVariable && !s.used {
			c.fail(s.name, "the variable %s is not used", s.name.Name)
		}
	}
	c.cells = c.cells[:c.scope.base]
	c.scope = c.scope.outer
}

func (c *compiler) declare(s *symbol) {
	if s.name == nil || s.name.Name == "_" {
		return
	}
	if c.scope.symbols[s.name.Name] != nil {
		c.fail(s.name, "%s is declared twice in this block", s.name.Name)
	}
	if c.scope.symbols == nil {
		c.scope.symbols = map[string]*symbol{}
	}
	c.scope.symbols[s.name.Name] = s
	c.scope.order = append(c.scope.order, s)
}

// declareVariable gives a variable cells, and its first value.
func (c *compiler) declareVariable(name *ast.Ident, v value) *symbol {
	s := &symbol{name: name, value: value{typ: v.typ}, isVariable: true, cell: len(c.cells)}
	c.cells = append(c.cells, v.nodes...)
	c.work += len(v.nodes)
	c.declare(s)
	return s
}

// find returns what a name stands for, or nil.
func (c *compiler) find(name string) *symbol {
	for s := c.scope; s != nil; s = s.outer {
		c.work++
		if found := s.symbols[name]; found != nil {
			return found
		}
	}
	return nil
}

// failUnknown reports a name that stands for nothing.
func (c *compiler) failUnknown(name *ast.Ident) {
	known := strings.Fields(builtinNames)
	for s := c.scope; s != nil; s = s.outer {
		known = slices.AppendSeq(known, maps.Keys(s.symbols))
	}
	for other := range c.library.symbols {
		if plain, ok := strings.CutPrefix(other, imagePrefix); ok {
			known = append(known, plain)
		}
	}
	slices.Sort(known)
	hint := ""
	if nearest := suggest.Nearest(name.Name, known); nearest != "" {
		hint = fmt.Sprintf(" (did you mean %s?)", nearest)
	}
	c.fail(name, "%s is not declared%s", name.Name, hint)
}

// declareFile declares the top level of a file, and returns that scope.
func (c *compiler) declareFile(file *ast.File) *scope {
	// Constants and uniforms come first, since the type of a parameter may name a constant.
	c.scope = new(scope)
	for _, d := range file.Decls {
		if general, ok := d.(*ast.GenDecl); ok {
			c.declareAll(general)
		}
	}
	for _, d := range file.Decls {
		if d, ok := d.(*ast.FuncDecl); ok {
			c.require(d.Recv == nil && d.Type.TypeParams == nil, d, "Kage has no methods and no type parameters")
			c.require(d.Body != nil, d, "the function %s has no body", d.Name.Name)
			c.require(d.Name.Name != "init" && d.Name.Name != "_", d, "a function cannot be named %s", d.Name.Name)
			f := &function{decl: d, home: c.scope, params: c.parameters(d.Type.Params), results: c.parameters(d.Type.Results)}
			c.declare(&symbol{name: d.Name, function: f})
		}
	}
	return c.scope
}

func (c *compiler) parameters(list *ast.FieldList) (all []parameter) {
	if list == nil {
		return nil
	}
	for _, field := range list.List {
		t := c.typeOf(field.Type, -1)
		if field.Names == nil {
			all = append(all, parameter{nil, t})
		}
		for _, name := range field.Names {
			all = append(all, parameter{name, t})
		}
	}
	return all
}

func (c *compiler) declareAll(d *ast.GenDecl) {
	for _, spec := range d.Specs {
		switch spec := spec.(type) {
		case *ast.ImportSpec:
			c.fail(spec, "a shader cannot import")
		case *ast.TypeSpec:
			c.typeOf(spec.Type, -1) // Kage lets a type be declared, but not used
		case *ast.ValueSpec:
			switch {
			case d.Tok == token.CONST:
				c.declareConstants(spec)
			case c.function == nil:
				c.declareUniforms(spec)
			default:
				c.declareVariables(spec)
			}
		}
	}
}

func (c *compiler) declareConstants(spec *ast.ValueSpec) {
	c.require(len(spec.Values) == len(spec.Names), spec, "each constant needs a value of its own")
	for i, name := range spec.Names {
		v := c.single(spec.Values[i])
		c.require(v.exact != nil, name, "the value of %s is not a constant number or bool", name.Name)
		if spec.Type == nil {
			v = c.exactly(v.exact, untyped, name) // unlike Go, even if the value has a type
		} else {
			v = c.convert(v, c.typeOf(spec.Type, -1), name)
		}
		c.declare(&symbol{name: name, value: v})
	}
}

func (c *compiler) declareUniforms(spec *ast.ValueSpec) {
	c.require(spec.Values == nil, spec, "a uniform cannot have a value here: the material sets it")
	t := c.typeOf(spec.Type, -1)
	for _, name := range spec.Names {
		c.require(name.Name[0] >= 'A' && name.Name[0] <= 'Z', name, "%s is a uniform, so its name must begin with a capital", name.Name)
		c.charge(t.size(), name)
		v := zeroOf(t)
		for i := range v.nodes {
			// All uniforms are given as floats.
			n := c.intern(step{op: opUniform, word: uint32(c.uniforms + i)})
			switch t.kind {
			case intKind:
				n = c.unary(opToInt, n)
			case boolKind:
				n = c.not(c.binary(opEqual, n, zero))
			}
			v.nodes[i] = n
		}
		c.uniforms += t.size()
		c.declare(&symbol{name: name, value: v})
	}
}

func (c *compiler) declareVariables(spec *ast.ValueSpec) {
	if spec.Values == nil {
		for _, name := range spec.Names {
			c.declareVariable(name, zeroOf(c.typeOf(spec.Type, -1)))
			c.charge(1, name)
		}
		return
	}
	for i, v := range c.valuesFor(len(spec.Names), spec.Values, spec) {
		if spec.Type != nil {
			v = c.convert(v, c.typeOf(spec.Type, -1), spec)
		}
		c.declareVariable(spec.Names[i], c.settle(v, untyped, spec))
	}
}

// run returns the results of a function for arguments of the right types.
func (c *compiler) run(f *function, args []value) []value {
	caller := c.frame
	c.frame = frame{function: f, scope: f.home, flow: flow{live: always}}
	c.depth++
	c.open()

	// The results are the first cells.
	for _, r := range f.results {
		c.declareVariable(r.name, zeroOf(r.typ)).used = true
	}
	size := len(c.cells)
	c.returned = flow{cells: make([]node, size)}

	// Run the body. Pixels that reach its end return too.
	for i, p := range f.params {
		c.declareVariable(p.name, args[i]).used = true
	}
	c.statements(f.decl.Body.List)
	c.leave(&c.returned)
	c.close()

	// Cut the cells that were returned into values.
	results := make([]value, len(f.results))
	cells := c.returned.cells
	for i, r := range f.results {
		results[i] = value{typ: r.typ, nodes: cells[:r.typ.size()]}
		cells = cells[r.typ.size():]
	}
	c.depth--
	c.frame = caller
	return results
}
