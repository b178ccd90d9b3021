package lua51

import (
	"math"
	"slices"
	"strconv"

	"github.com/yuin/gopher-lua/ast"
)

// The rewrites, and the fault that each mends:
//
//   - Many assignments go through temporaries: gopher-lua stores to a local, and to
//     those above it, while the values are still being worked out.
//   - "local f = function" gets a second value, or f would be in scope inside it.
//   - A loop begins with a local of its own, as a jump back to a jump goes astray.
//   - If there is a closure in the loop, that local is captured, or break would leave
//     the closure on a register that is about to be reused.
//   - A long list in a constructor is made in groups: gopher-lua miscounts from 50 on.
//   - The end of a scope is marked, as its own record is wrong, and errors name locals.
//   - A generic for gets three expressions, or it reads stale registers.
//   - Numbers are respelt in decimal: "010" would be octal, and "1e999" NaN.
//   - The operators .., %, ^ and # become calls of operators.go.

// rewriter changes a tree in place.
type rewriter struct {
	closures int // how many functions it has met
}

func (r *rewriter) block(block []ast.Stmt) (out []ast.Stmt) {
	for _, s := range block {
		s = r.statement(s)
		out = markEnd(append(out, s), s, localsEnding(s))
	}
	return out
}

func (r *rewriter) loop(s ast.Stmt, body []ast.Stmt) []ast.Stmt {
	var held temporaries
	own, before := held.add(s), r.closures
	body = r.block(body)
	if _, counts := s.(*ast.NumberForStmt); counts && r.closures == before {
		return body
	} else if r.closures == before {
		return append([]ast.Stmt{at(s, &held.LocalAssignStmt)}, body...)
	}
	use := at(s, &ast.ReturnStmt{Exprs: []ast.Expr{own}})
	capture := at(s, &ast.FunctionExpr{ParList: new(ast.ParList), Stmts: []ast.Stmt{use}})
	never := at(s, &ast.IfStmt{Condition: at(s, &ast.FalseExpr{}), Then: []ast.Stmt{at(s, &ast.ReturnStmt{Exprs: []ast.Expr{capture}})}})
	return append([]ast.Stmt{at(s, &held.LocalAssignStmt), never}, body...)
}

// beginsWithConstant reports whether a condition may compile to a jump alone.
func beginsWithConstant(condition ast.Expr) bool {
	switch e := condition.(type) {
	case *ast.LogicalOpExpr:
		return beginsWithConstant(e.Lhs)
	case *ast.UnaryNotOpExpr:
		return beginsWithConstant(e.Expr)
	}
	_, constant := condition.(ast.ConstExpr)
	return constant
}

// endOfScope, with a count after it, names a local which says that so many have ended.
const endOfScope = "(end) "

func markEnd(block []ast.Stmt, place ast.Stmt, locals int) []ast.Stmt {
	if locals == 0 {
		return block
	}
	mark := at(place, &ast.LocalAssignStmt{Names: []string{endOfScope + strconv.Itoa(locals)}})
	return append(block, at(place, &ast.DoBlockStmt{Stmts: []ast.Stmt{mark}}))
}

func localsIn(block []ast.Stmt) (n int) {
	for _, s := range block {
		if local, ok := s.(*ast.LocalAssignStmt); ok {
			n += len(local.Names)
		}
	}
	return n
}

// localsEnding counts the locals that go out of scope at the end of a statement.
func localsEnding(stmt ast.Stmt) int {
	const hidden = 3 // of a for loop
	switch s := stmt.(type) {
	case *ast.DoBlockStmt:
		return localsIn(s.Stmts)
	case *ast.WhileStmt:
		return localsIn(s.Stmts)
	case *ast.RepeatStmt:
		return localsIn(s.Stmts)
	case *ast.NumberForStmt:
		return hidden + 1 + localsIn(s.Stmts)
	case *ast.GenericForStmt:
		return hidden + len(s.Names) + localsIn(s.Stmts)
	case *ast.IfStmt:
		if len(s.Else) > 0 {
			return localsIn(s.Else)
		}
		return localsIn(s.Then)
	}
	return 0
}

func (r *rewriter) statement(stmt ast.Stmt) ast.Stmt {
	switch s := stmt.(type) {
	case *ast.AssignStmt:
		r.list(s.Lhs)
		r.list(s.Rhs)
		if storesEarly(s) {
			return throughTemporaries(s)
		}
	case *ast.LocalAssignStmt:
		r.list(s.Exprs)
		// The parser sets the last line only for "local function".
		if len(s.Exprs) == 1 && s.LastLine() == 0 {
			if fn, ok := s.Exprs[0].(*ast.FunctionExpr); ok {
				s.Exprs = append(s.Exprs, at(fn, &ast.NilExpr{}))
			}
		}
	case *ast.FuncCallStmt:
		r.each(&s.Expr)
	case *ast.DoBlockStmt:
		s.Stmts = r.block(s.Stmts)
	case *ast.WhileStmt:
		if beginsWithConstant(s.Condition) {
			leave := &ast.IfStmt{Condition: at(s, &ast.UnaryNotOpExpr{Expr: s.Condition}), Then: []ast.Stmt{at(s, &ast.BreakStmt{})}}
			s.Condition, s.Stmts = at(s, &ast.TrueExpr{}), append([]ast.Stmt{at(s, leave)}, s.Stmts...)
		}
		r.each(&s.Condition)
		s.Stmts = r.loop(s, s.Stmts)
	case *ast.RepeatStmt:
		r.each(&s.Condition)
		s.Stmts = r.loop(s, s.Stmts)
	case *ast.IfStmt:
		r.each(&s.Condition)
		if s.Then = r.block(s.Then); len(s.Else) > 0 {
			s.Else = append(markEnd(nil, s, localsIn(s.Then)), r.block(s.Else)...)
		}
	case *ast.NumberForStmt:
		r.each(&s.Init, &s.Limit, &s.Step)
		s.Stmts = r.loop(s, s.Stmts)
	case *ast.GenericForStmt:
		r.list(s.Exprs)
		s.Stmts = r.loop(s, s.Stmts)
		return withThreeValues(s)
	case *ast.FuncDefStmt:
		r.expression(s.Func)
	case *ast.ReturnStmt:
		r.list(s.Exprs)
	}
	return stmt
}

func (r *rewriter) list(list []ast.Expr) {
	for i := range list {
		r.each(&list[i])
	}
}

func (r *rewriter) each(places ...*ast.Expr) {
	for _, p := range places {
		if *p != nil {
			*p = r.expression(*p)
		}
	}
}

func (r *rewriter) expression(expr ast.Expr) ast.Expr {
	switch e := expr.(type) {
	case *ast.NumberExpr:
		return respell(e)
	case *ast.AttrGetExpr:
		r.each(&e.Object, &e.Key)
	case *ast.TableExpr:
		for _, f := range e.Fields {
			r.each(&f.Key, &f.Value)
			if f.Key != nil {
				single(f.Value)
			}
		}
		return inGroups(e)
	case *ast.FuncCallExpr:
		r.each(&e.Func, &e.Receiver)
		r.list(e.Args)
	case *ast.LogicalOpExpr:
		r.each(&e.Lhs, &e.Rhs)
	case *ast.RelationalOpExpr:
		r.each(&e.Lhs, &e.Rhs)
	case *ast.StringConcatOpExpr:
		var parts []ast.Expr
		for link, ok := e, true; ok; link, ok = expr.(*ast.StringConcatOpExpr) {
			parts, expr = append(parts, link.Lhs), link.Rhs
		}
		return r.operator(e, "..", append(parts, expr)...)
	case *ast.ArithmeticOpExpr:
		if e.Operator == "%" || e.Operator == "^" {
			return r.operator(e, e.Operator, e.Lhs, e.Rhs)
		}
		r.each(&e.Lhs, &e.Rhs)
	case *ast.UnaryLenOpExpr:
		return r.operator(e, "#", e.Expr)
	case *ast.UnaryMinusOpExpr:
		r.each(&e.Expr)
	case *ast.UnaryNotOpExpr:
		r.each(&e.Expr)
	case *ast.FunctionExpr:
		r.closures++
		e.Stmts = r.block(e.Stmts)
	}
	return expr
}

// at gives a new node the place of an old one.
func at[T ast.PositionHolder](old ast.PositionHolder, node T) T {
	node.SetLine(old.Line())
	node.SetLastLine(max(old.LastLine(), old.Line()))
	return node
}

// single cuts a call or "..." to one value, as brackets do.
func single(expr ast.Expr) {
	switch e := expr.(type) {
	case *ast.FuncCallExpr:
		e.AdjustRet = true
	case *ast.Comma3Expr:
		e.AdjustRet = true
	}
}

func operatorConstant(symbol string) string { return "\x00operator " + symbol }

func (r *rewriter) operator(old ast.Expr, symbol string, operands ...ast.Expr) ast.Expr {
	r.list(operands)
	single(operands[len(operands)-1])
	return callOperator(old, symbol, operands...)
}

func callOperator(old ast.Expr, symbol string, operands ...ast.Expr) ast.Expr {
	name := at(old, &ast.StringExpr{Value: operatorConstant(symbol)})
	return at(old, &ast.FuncCallExpr{Func: name, Args: operands, AdjustRet: true})
}

// groupSize leaves gopher-lua's count room for the values of a last call.
const groupSize = 40

func inGroups(e *ast.TableExpr) ast.Expr {
	isItem := func(f *ast.Field) bool { return f.Key == nil }
	items := slices.DeleteFunc(slices.Clone(e.Fields), func(f *ast.Field) bool { return !isItem(f) })
	if len(items) <= groupSize {
		return e
	}
	groups, last := at(e, &ast.TableExpr{}), e.Fields[len(e.Fields)-1]
	for group := range slices.Chunk(items, groupSize) {
		if end := group[len(group)-1]; end != last {
			single(end.Value)
		}
		key := at(e, &ast.NumberExpr{Value: strconv.Itoa(len(groups.Fields) + 1)})
		groups.Fields = append(groups.Fields, &ast.Field{Key: key, Value: at(e, &ast.TableExpr{Fields: group})})
	}
	e.Fields = slices.DeleteFunc(e.Fields, isItem)
	return callOperator(e, "{}", e, groups)
}

func respell(e *ast.NumberExpr) ast.Expr {
	x, _ := parseNumber(e.Value)
	if math.IsInf(x, 0) {
		one, zero := at(e, &ast.NumberExpr{Value: "1"}), at(e, &ast.NumberExpr{Value: "0"})
		return at(e, &ast.ArithmeticOpExpr{Operator: "/", Lhs: one, Rhs: zero})
	}
	e.Value = strconv.FormatFloat(x, 'e', -1, 64)
	return e
}

// temporaries are locals with names that no program can spell.
type temporaries struct{ ast.LocalAssignStmt }

func (t *temporaries) add(place ast.PositionHolder) ast.Expr {
	name := "(" + strconv.Itoa(len(t.Names)) + ")"
	t.Names = append(t.Names, name)
	return at(place, &ast.IdentExpr{Value: name})
}

func (t *temporaries) hold(value ast.Expr) ast.Expr {
	if _, constant := value.(ast.ConstExpr); constant {
		return value
	}
	t.Exprs = append(t.Exprs, value)
	return t.add(value)
}

func storesEarly(s *ast.AssignStmt) bool {
	_, toName := s.Lhs[0].(*ast.IdentExpr)
	_, logical := s.Rhs[0].(*ast.LogicalOpExpr)
	call, isCall := s.Rhs[0].(*ast.FuncCallExpr)
	return len(s.Lhs) > 1 || len(s.Rhs) > 1 || toName && (logical || isCall && call.AdjustRet)
}

// throughTemporaries works out the places, then the values, and then stores from
// right to left, as Lua does.
func throughTemporaries(s *ast.AssignStmt) ast.Stmt {
	var held temporaries
	for _, place := range s.Lhs {
		if field, ok := place.(*ast.AttrGetExpr); ok {
			field.Object = held.hold(field.Object)
			field.Key = held.hold(field.Key)
		}
	}
	held.Exprs = append(held.Exprs, s.Rhs...)
	var block []ast.Stmt
	for _, place := range s.Lhs {
		block = append(block, at(s, &ast.AssignStmt{Lhs: []ast.Expr{place}, Rhs: []ast.Expr{held.add(s)}}))
	}
	block = append(block, at(s, &held.LocalAssignStmt))
	slices.Reverse(block)
	return at(s, &ast.DoBlockStmt{Stmts: block})
}

func withThreeValues(s *ast.GenericForStmt) ast.Stmt {
	var held temporaries
	held.Exprs = s.Exprs
	s.Exprs = []ast.Expr{held.add(s), held.add(s), held.add(s)}
	return at(s, &ast.DoBlockStmt{Stmts: markEnd([]ast.Stmt{at(s, &held.LocalAssignStmt), s}, s, localsEnding(s))})
}
