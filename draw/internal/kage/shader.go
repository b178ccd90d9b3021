package kage

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strings"
	"sync"
)

// The limits, each far above what shaders in games need.
const (
	maxSource       = 128 << 10 // bytes
	maxNesting      = 400       // of blocks and expressions
	maxCallDepth    = 64
	maxArray        = 1024
	maxUniformRows  = 1000 // desktop GPUs have 1,024 vectors, of which the renderer takes some
	maxConstantBits = 512
	// maxSteps bounds the work for a pixel, and maxWork the time to compile.
	maxSteps = 200_000
	maxWork  = 4_000_000
)

// entry is the function that gives a pixel's colour.
const entry = "Fragment"

// Error is a fault in a shader.
type Error struct {
	Line    int // from 1; 0 if the fault has no line
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Uniform is a variable that a material sets. All of a shader's lie end to end, as floats.
type Uniform struct {
	Name   string
	Type   string // as Kage writes it
	Offset int
	Size   int
	// Whole says that the GPU takes it as ints: it is made of those, or of bools.
	Whole bool
}

// Variant says how a shader's images are read.
type Variant struct {
	// Blank says that there is no image 0, which then reads as white.
	Blank bool
	// Smooth is for image 0, and SmoothExtras for the others.
	Smooth, SmoothExtras bool
}

// Shader is a checked shader. Any goroutine may use it.
type Shader struct {
	source   string
	files    *token.FileSet
	file     *ast.File
	inTexels bool
	uniforms []Uniform
	callees  map[*ast.CallExpr]*function

	mu       sync.Mutex
	programs map[Variant]*Program
}

// Compile checks a shader. Its error is an [*Error].
func Compile(source string) (*Shader, error) {
	s := &Shader{source: source, files: token.NewFileSet(), callees: map[*ast.CallExpr]*function{}}
	if err := s.parse(); err != nil {
		return nil, err
	}
	if err := s.check(); err != nil {
		return nil, err
	}
	// Smooth reads are the most work, so no other variant can pass the limits if this does not.
	largest := Variant{Smooth: true, SmoothExtras: true}
	program, err := s.build(largest)
	if err != nil {
		return nil, err
	}
	s.programs = map[Variant]*Program{largest: program}
	return s, nil
}

// Uniforms returns the shader's uniforms, in the order that it declares them.
func (s *Shader) Uniforms() []Uniform { return s.uniforms }

// Program returns the shader for a [Machine].
func (s *Shader) Program(v Variant) *Program {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.programs[v] == nil {
		program, err := s.build(v)
		if err != nil { // it is at the very limit
			program = s.programs[Variant{Smooth: true, SmoothExtras: true}]
		}
		s.programs[v] = program
	}
	return s.programs[v]
}

// lineOf returns the line of a place in the text, from 1. It heeds no //line directive.
func (s *Shader) lineOf(at token.Pos) int { return s.files.PositionFor(at, false).Line }

// lineAt is lineOf for an offset in bytes.
func (s *Shader) lineAt(offset int) int { return 1 + strings.Count(s.source[:offset], "\n") }

func (s *Shader) parse() (err error) {
	if len(s.source) > maxSource {
		return &Error{Line: 1, Message: fmt.Sprintf("the shader has %d bytes, and the most is %d", len(s.source), maxSource)}
	}
	if err := s.checkBrackets(); err != nil {
		return err
	}
	s.file, err = parser.ParseFile(s.files, "", s.source, parser.ParseComments|parser.SkipObjectResolution)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		return &Error{Line: s.lineAt(list[0].Pos.Offset), Message: list[0].Msg}
	}
	return err
}

// checkBrackets refuses deep nesting before the parser meets it, which would take much stack.
func (s *Shader) checkBrackets() error {
	var tokens scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(s.source))
	tokens.Init(file, []byte(s.source), nil, 0)
	for depth := 0; ; {
		at, kind, _ := tokens.Scan()
		switch kind {
		case token.EOF:
			return nil
		case token.LPAREN, token.LBRACK, token.LBRACE:
			depth++
		case token.RPAREN, token.RBRACK, token.RBRACE:
			depth--
		}
		if depth > maxNesting {
			return &Error{Line: s.lineAt(file.Offset(at)), Message: tooDeep}
		}
	}
}

const tooDeep = "this is nested too deeply"

// check finds every fault but too much work, and notes the uniforms and the calls.
func (s *Shader) check() (err error) {
	defer catch(&err)
	c := &compiler{graph: newGraph(), shader: s, checking: true}
	c.checkText()
	c.declareFiles(Variant{})
	c.listUniforms()
	c.checkEntry()
	for _, symbol := range c.top.order {
		name := symbol.name
		c.require(c.library.symbols[imagePrefix+name.Name] == nil, name, "%s is built in", name.Name)
		if symbol.function != nil {
			c.checkFunction(symbol.function)
		}
	}
	visited := map[*function]bool{}
	for _, symbol := range c.top.order {
		if symbol.function != nil {
			c.checkNoRecursion(symbol.function, visited)
		}
	}
	return nil
}

// checkText reads the unit, and checks the names and the depth of the syntax.
func (c *compiler) checkText() {
	c.shader.inTexels = true
	for _, group := range c.shader.file.Comments {
		for _, comment := range group.List {
			if unit, ok := strings.CutPrefix(comment.Text, unitDirective); ok {
				unit = strings.TrimSpace(unit)
				c.require(unit == "pixels" || unit == "texels", comment, "the unit must be pixels or texels, not %q", unit)
				c.shader.inTexels = unit == "texels"
			}
		}
	}
	ast.PreorderStack(c.shader.file, nil, func(n ast.Node, stack []ast.Node) bool {
		c.require(len(stack) < maxNesting, n, tooDeep)
		if name, ok := n.(*ast.Ident); ok {
			reserved := strings.HasPrefix(strings.ToLower(name.Name), "shoal") || strings.HasPrefix(name.Name, "__")
			c.require(!reserved, n, "names that begin with shoal or __ are the engine's")
		}
		return true
	})
}

const unitDirective = "//kage:unit"

func (c *compiler) declareFiles(v Variant) {
	// The library's positions are never shown, so it has a set of its own.
	library, err := parser.ParseFile(token.NewFileSet(), "", c.shader.softwareLibrary(v), parser.SkipObjectResolution)
	if err != nil {
		panic("kage: the library does not parse: " + err.Error())
	}
	c.library = c.declareFile(library)
	c.top = c.declareFile(c.shader.file)
}

func (c *compiler) listUniforms() {
	offset, rows := 0, 0
	for _, symbol := range c.top.order {
		v := symbol.value
		if symbol.function != nil || v.exact != nil {
			continue
		}
		rows += v.size() / v.rows
		c.require(rows <= maxUniformRows, symbol.name, "the uniforms may have %d numbers or vectors in all", maxUniformRows)
		c.shader.uniforms = append(c.shader.uniforms, Uniform{symbol.name.Name, v.typ.String(), offset, v.size(), v.kind != floatKind})
		offset += v.size()
	}
}

func (c *compiler) checkEntry() {
	const form = "func Fragment(dst vec4, src vec2, color vec4, values vec4) vec4"
	symbol := c.top.symbols[entry]
	c.require(symbol != nil && symbol.function != nil, c.shader.file, "the shader needs %s", form)
	f := symbol.function
	vec4 := vectorOf(floatKind, 4)
	inputs := []typ{vec4, vectorOf(floatKind, 2), vec4, vec4}
	ok := slices.EqualFunc(f.params, inputs[:min(len(f.params), len(inputs))], func(p parameter, t typ) bool { return p.typ == t })
	c.require(ok && slices.Equal(f.results, []parameter{{nil, vec4}}), f.decl, "it must be %s, or have only the first of those arguments", form)
}

func (c *compiler) checkFunction(f *function) {
	var args []value
	for _, p := range f.params {
		c.require(p.name != nil, f.decl, "each argument of %s needs a name", f.decl.Name.Name)
		c.charge(p.typ.size(), f.decl)
		args = append(args, zeroOf(p.typ))
	}
	c.run(f, args)
	returns := f.results == nil
	for n := range ast.Preorder(f.decl.Body) {
		_, isReturn := n.(*ast.ReturnStmt)
		returns = returns || isReturn
	}
	c.require(returns, f.decl, "%s has no return", f.decl.Name.Name)
}

// checkNoRecursion follows the calls from f. In visited, a function is false while its calls
// are being followed, and true afterwards.
func (c *compiler) checkNoRecursion(f *function, visited map[*function]bool) {
	if visited[f] {
		return
	}
	visited[f] = false
	for _, call := range f.calls {
		done, seen := visited[call.callee]
		c.require(done || !seen, call.at, "%s calls itself, which a shader cannot do", call.callee.decl.Name.Name)
		c.checkNoRecursion(call.callee, visited)
	}
	visited[f] = true
}

// build makes the program of a checked shader.
func (s *Shader) build(v Variant) (_ *Program, err error) {
	defer catch(&err)
	c := &compiler{graph: newGraph(), shader: s}
	c.declareFiles(v)
	pixel := value{typ: vectorOf(floatKind, 2), nodes: []node{pixelX, pixelY}}
	inputs := c.run(c.library.symbols["shoalInputs"].function, []value{pixel})
	fragment := c.top.symbols[entry].function
	color := c.run(fragment, inputs)[0]
	c.blame = fragment.decl
	return schedule(c.graph, c.callLibrary("shoalPack", color).nodes[0]), nil
}
