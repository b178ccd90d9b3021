package syntax

const unaryPriority = 8

// priority returns how tightly a binary operator binds on each side, or zeros.
func priority(op Token) (left, right int) {
	switch op {
	case "or":
		return 1, 1
	case "and":
		return 2, 2
	case "<", ">", "<=", ">=", "~=", "==":
		return 3, 3
	case "..":
		return 5, 4
	case "+", "-":
		return 6, 6
	case "*", "/", "%":
		return 7, 7
	case "^":
		return 10, 9
	}
	return 0, 0
}

func (p *parser) expression() Expr { return p.tighterThan(0) }

func (p *parser) expressions() []Expr {
	list := []Expr{p.expression()}
	for p.accept(",") {
		list = append(list, p.expression())
	}
	return list
}

func (p *parser) tighterThan(limit int) Expr {
	p.nest()
	e := p.unary()
	for {
		op := p.token
		left, right := priority(op)
		if left <= limit {
			p.depth--
			return e
		}
		p.next()
		operand := p.tighterThan(right)
		e = &Binary{Op: op, Left: e, Right: operand, Line: p.lastLine}
	}
}

func (p *parser) unary() Expr {
	op := p.token
	if !p.accept("not") && !p.accept("-") && !p.accept("#") {
		return p.simple()
	}
	operand := p.tighterThan(unaryPriority)
	if k, ok := operand.(*Literal); ok && op == "-" && k.Kind == Number {
		k.Number = -k.Number
		return k
	}
	return &Unary{Op: op, Operand: operand, Line: p.lastLine}
}

func (p *parser) simple() Expr {
	k := Literal{Kind: p.token}
	switch p.token {
	case Number:
		k.Number = p.number
	case String:
		k.Text = p.text
	case Nil, True, False:
	case "...":
		if !p.function.IsVararg {
			p.fail("cannot use '...' outside a vararg function")
		}
		p.function.UsesVararg = true
		p.next()
		return &Vararg{}
	case "{":
		return p.table()
	case "function":
		p.next()
		return p.functionBody(false, p.lastLine)
	default:
		return p.suffixed()
	}
	p.next()
	return &k
}

func (p *parser) primary() Expr {
	if p.token == identifier {
		return p.resolve()
	}
	line := p.line
	if !p.accept("(") {
		p.fail("unexpected symbol")
	}
	inner := p.expression()
	p.closing(")", "(", line)
	return &Paren{Inner: inner}
}

func (p *parser) suffixed() Expr {
	e := p.primary()
	for {
		line := p.line
		switch {
		case p.accept("."):
			e = &Index{Object: e, Key: &Literal{Kind: String, Text: p.name()}, Line: line}
		case p.accept("["):
			e = &Index{Object: e, Key: p.expression(), Line: line}
			p.expect("]")
		case p.accept(":"):
			e = p.call(e, p.name())
		case p.token == "(" || p.token == "{" || p.token == String:
			e = p.call(e, "")
		default:
			return e
		}
	}
}

func (p *parser) call(callee Expr, method string) Expr {
	c := &Call{Callee: callee, Method: method, Line: p.line}
	switch p.token {
	case "{", String:
		c.Args = []Expr{p.simple()}
	case "(":
		if p.line != p.lastLine {
			p.fail("ambiguous syntax (function call x new statement)")
		}
		p.next()
		if p.token != ")" {
			c.Args = p.expressions()
		}
		p.closing(")", "(", c.Line)
	default:
		p.fail("function arguments expected")
	}
	// A callback is named for its call, as in shoal.on(start).
	for _, arg := range c.Args {
		christen(arg, path(callee)+method+"("+path(c.Args[0])+")")
	}
	return c
}

func (p *parser) table() Expr {
	t := &Table{Line: p.line}
	p.expect("{")
	for p.token != "}" {
		var f Field
		if p.token == identifier && p.following() == "=" {
			f.Key = &Literal{Kind: String, Text: p.name()}
			p.next()
		} else if p.accept("[") {
			f.Key = p.expression()
			p.expect("]")
			p.expect("=")
		}
		f.Value = p.expression()
		t.Fields = append(t.Fields, f)
		if !p.accept(",") && !p.accept(";") {
			break
		}
	}
	p.closing("}", "{", t.Line)
	return t
}

func (p *parser) functionBody(method bool, line int) *Function {
	outer := p.function
	f := &Function{Line: line}
	p.function = f
	if method {
		f.Params = []*Variable{{Name: "self"}}
	}
	p.expect("(")
	for more := p.token != ")"; more; more = !f.IsVararg && p.accept(",") {
		switch {
		case p.accept("..."):
			f.IsVararg = true
		case p.token == identifier:
			f.Params = append(f.Params, &Variable{Name: p.name()})
		default:
			p.fail("<name> or '...' expected")
		}
	}
	p.expect(")")
	variables := f.Params
	if f.IsVararg {
		f.Arg = &Variable{Name: "arg"}
		variables = append([]*Variable{f.Arg}, variables...)
	}
	f.Body = p.body(false, variables...)
	if !f.usesArg {
		f.Arg = nil
	}
	f.EndLine = p.line
	p.closing("end", "function", line)
	p.function = outer
	return f
}

// maxPath bounds the names that functions are given, and so the work of making them.
const maxPath = 200

// path spells a chain of names and fields, such as "Boss.update".
func path(e Expr) string {
	suffix := ""
	for len(suffix) < maxPath {
		switch part := e.(type) {
		case *Name:
			return part.Text[:min(len(part.Text), maxPath)] + suffix
		case *Literal:
			return part.Text[:min(len(part.Text), maxPath)] + suffix
		case *Index:
			suffix = "." + path(part.Key) + suffix
			e = part.Object
		default:
			return suffix
		}
	}
	return suffix
}

// christen names a function, or those in a constructor, for where they are put.
func christen(e Expr, name string) {
	name = name[:min(len(name), maxPath)]
	switch e := e.(type) {
	case *Function:
		e.Name = name
	case *Table:
		for _, f := range e.Fields {
			switch f.Value.(type) {
			case *Function, *Table:
				christen(f.Value, name+"."+path(f.Key))
			}
		}
	}
}
