package syntax

// maxNesting is how deep blocks and expressions may nest, as in Lua 5.1.
const maxNesting = 200

type parser struct {
	scanner
	function *Function
	scope    []*Variable            // those in scope, innermost last
	visible  map[string][]*Variable // the same, by name
	depth    int
	inLoop   bool // within the function
}

// Parse returns a file as a function, or an [*Error]. A byte order mark and a first line
// that begins with "#" are skipped.
func Parse(file, source string) (*Function, error) {
	return ParsePieces(file, func(int) string { return source })
}

// ParsePieces is [Parse] for text that is read as it is needed, and no further than an error.
func ParsePieces(file string, source Reader) (main *Function, err error) {
	defer Catch(&err)
	p := parser{function: &Function{IsVararg: true}, visible: map[string][]*Variable{}}
	p.scanner = scanner{file: file, more: source, line: 1}
	if mark := "\ufeff"; p.startsWith(mark) {
		p.at = len(mark)
	}
	if p.peek(0) == '#' {
		p.skipLine()
	}
	p.next()
	p.function.Body = p.block()
	p.expect(endOfFile)
	p.function.EndLine = p.lastLine
	return p.function, nil
}

func (p *parser) accept(token Token) bool {
	if p.token != token {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(token Token) {
	if p.token != token {
		p.fail("'%s' expected", token)
	}
	if token != endOfFile {
		p.next()
	}
}

// closing expects the token that closes one on an earlier line.
func (p *parser) closing(token, opener Token, line int) {
	if p.token != token && line != p.line {
		p.fail("'%s' expected (to close '%s' at line %d)", token, opener, line)
	}
	p.expect(token)
}

func (p *parser) following() Token {
	ahead := p.scanner
	ahead.next()
	return ahead.token
}

func (p *parser) name() string {
	text := p.text
	p.expect(identifier)
	return text
}

func (p *parser) nest() {
	p.depth++
	if p.depth > maxNesting {
		p.fail("chunk has too many syntax levels")
	}
}

func (p *parser) variables() []*Variable {
	list := []*Variable{{Name: p.name()}}
	for p.accept(",") {
		list = append(list, &Variable{Name: p.name()})
	}
	return list
}

func (p *parser) declare(list ...*Variable) {
	for _, v := range list {
		v.owner = p.function
		p.scope = append(p.scope, v)
		p.visible[v.Name] = append(p.visible[v.Name], v)
	}
}

// leave ends the scope of all variables but the first few.
func (p *parser) leave(keep int) {
	for _, v := range p.scope[keep:] {
		same := p.visible[v.Name]
		p.visible[v.Name] = same[:len(same)-1]
	}
	p.scope = p.scope[:keep]
}

func (p *parser) resolve() *Name {
	n := &Name{Line: p.line}
	n.Text = p.name()
	if same := p.visible[n.Text]; len(same) > 0 {
		v := same[len(same)-1]
		v.Captured = v.Captured || v.owner != p.function
		v.owner.usesArg = v.owner.usesArg || v == v.owner.Arg
		n.Local = v
	}
	return n
}

func (p *parser) atBlockEnd() bool {
	return p.token == "end" || p.token == "else" || p.token == "elseif" || p.token == "until" || p.token == endOfFile
}

// block parses statements in a scope of their own, which begins with some variables.
func (p *parser) block(variables ...*Variable) []Stmt {
	defer p.leave(len(p.scope))
	p.declare(variables...)
	return p.statements()
}

// body parses the block of a loop, or else of a function.
func (p *parser) body(isLoop bool, variables ...*Variable) []Stmt {
	outer := p.inLoop
	p.inLoop = isLoop
	list := p.block(variables...)
	p.inLoop = outer
	return list
}

func (p *parser) statements() []Stmt {
	p.nest()
	var list []Stmt
	for !p.atBlockEnd() {
		last := p.token == "return"
		list = append(list, p.statement())
		p.accept(";")
		if last {
			break
		}
	}
	p.depth--
	return list
}

func (p *parser) statement() Stmt {
	line := p.line
	switch {
	case p.accept("if"):
		return p.branch(line)
	case p.accept("while"):
		loop := &Loop{Condition: p.expression(), Line: line}
		p.expect("do")
		loop.Body = p.body(true)
		p.closing("end", "while", line)
		return loop
	case p.accept("do"):
		body := p.block()
		p.closing("end", "do", line)
		return &Block{Body: body}
	case p.accept("for"):
		return p.forLoop(line)
	case p.accept("repeat"):
		defer p.leave(len(p.scope)) // the condition sees the body's variables
		inLoop := p.inLoop
		p.inLoop = true
		body := p.statements()
		p.inLoop = inLoop
		p.closing("until", "repeat", line)
		return &Loop{Body: body, Condition: p.expression(), TestLast: true, Line: line}
	case p.accept("function"):
		return p.functionStatement(line)
	case p.accept("local"):
		return p.local(line)
	case p.accept("return"):
		if p.atBlockEnd() || p.token == ";" {
			return &Result{Line: line}
		}
		return &Result{Values: p.expressions(), Line: line}
	case p.accept("break"):
		if !p.inLoop {
			p.line = line
			p.fail("no loop to break")
		}
		return &Jump{Line: line}
	case p.accept("::"):
		label := &Label{Name: p.name(), Line: line}
		p.expect("::")
		return label
	case p.token == identifier && p.text == "goto" && p.following() == identifier:
		p.next() // elsewhere goto is a name, as in Lua 5.1
		return &Jump{Label: p.name(), Line: line}
	}
	return p.assignmentOrCall()
}

func (p *parser) branch(line int) Stmt {
	b := &Branch{}
	for more := true; more; more = p.accept("elseif") {
		b.Conditions = append(b.Conditions, p.expression())
		b.Lines = append(b.Lines, p.lastLine)
		p.expect("then")
		b.Bodies = append(b.Bodies, p.block())
	}
	if p.accept("else") {
		b.Bodies = append(b.Bodies, p.block())
	}
	p.closing("end", "if", line)
	return b
}

func (p *parser) forLoop(line int) Stmt {
	loop := &ForLoop{Names: p.variables(), Line: line}
	switch {
	case len(loop.Names) == 1 && p.accept("="):
		loop.Numeric = true
		start := p.expression()
		p.expect(",")
		loop.Values = []Expr{start, p.expression(), &Literal{Kind: Number, Number: 1}}
		if p.accept(",") {
			loop.Values[2] = p.expression()
		}
	case p.accept("in"):
		loop.Line = p.line // where a bad iterator is reported
		loop.Values = p.expressions()
	default:
		p.fail("'=' or 'in' expected")
	}
	p.expect("do")
	loop.Body = p.body(true, loop.Names...)
	p.closing("end", "for", line)
	return loop
}

func (p *parser) functionStatement(line int) Stmt {
	var target Expr = p.resolve()
	method := false
	for !method && (p.token == "." || p.token == ":") {
		method = p.token == ":"
		p.next()
		target = &Index{Object: target, Key: &Literal{Kind: String, Text: p.name()}, Line: line}
	}
	f := p.functionBody(method, line)
	christen(f, path(target))
	return &Assign{Targets: []Expr{target}, Values: []Expr{f}, Line: line}
}

func (p *parser) local(line int) Stmt {
	d := &Declare{Line: line, Recursive: p.accept("function")}
	if d.Recursive {
		d.Names = []*Variable{{Name: p.name()}}
		p.declare(d.Names...)
		d.Values = []Expr{p.functionBody(false, line)}
	} else {
		d.Names = p.variables()
		if p.accept("=") {
			d.Values = p.expressions()
		}
		p.declare(d.Names...)
	}
	for i := range min(len(d.Names), len(d.Values)) {
		christen(d.Values[i], d.Names[i].Name)
	}
	return d
}

func (p *parser) assignmentOrCall() Stmt {
	target := p.suffixed()
	if call, ok := target.(*Call); ok {
		return call
	}
	a := &Assign{}
	for {
		switch target.(type) {
		case *Name, *Index:
			a.Targets = append(a.Targets, target)
		default:
			p.fail("syntax error")
		}
		if !p.accept(",") {
			break
		}
		target = p.suffixed()
	}
	a.Line = p.line
	p.expect("=")
	a.Values = p.expressions()
	for i := range min(len(a.Targets), len(a.Values)) {
		christen(a.Values[i], path(a.Targets[i]))
	}
	return a
}
