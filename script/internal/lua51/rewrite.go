package lua51

import (
	"math"
	"slices"
	"strconv"

	"github.com/yuin/gopher-lua/ast"
)

// The rewrites, and the fault that each mends:
//
//   - An assignment to several places goes through temporaries: gopher-lua stores
//     to a local while the other values are still being worked out.
//   - "local f = function" is parenthesised, or f would be in scope inside it.
//   - A generic for gets three expressions, or it reads stale registers.
//   - Numbers are respelt in decimal: "010" would be octal, and "1e999" NaN.
//   - The operators .., %, ^ and # become calls of operators.go.

func rewriteBlock(block []ast.Stmt) []ast.Stmt {
	for i, s := range block {
		block[i] = rewriteStatement(s)
	}
	return block
}

func rewriteStatement(stmt ast.Stmt) ast.Stmt {
	switch s := stmt.(type) {
	case *ast.AssignStmt:
		rewriteList(s.Lhs)
		rewriteList(s.Rhs)
		if len(s.Lhs) > 1 || len(s.Rhs) > 1 {
			return throughTemporaries(s)
		}
	case *ast.LocalAssignStmt:
		rewriteList(s.Exprs)
		// The parser sets the last line only for "local function".
		if len(s.Exprs) == 1 && s.LastLine() == 0 {
			if fn, ok := s.Exprs[0].(*ast.FunctionExpr); ok {
				s.Exprs = append(s.Exprs, at(fn, &ast.NilExpr{}))
			}
		}
	case *ast.FuncCallStmt:
		rewrite(&s.Expr)
	case *ast.DoBlockStmt:
		rewriteBlock(s.Stmts)
	case *ast.WhileStmt:
		rewrite(&s.Condition)
		rewriteBlock(s.Stmts)
	case *ast.RepeatStmt:
		rewrite(&s.Condition)
		rewriteBlock(s.Stmts)
	case *ast.IfStmt:
		rewrite(&s.Condition)
		rewriteBlock(s.Then)
		rewriteBlock(s.Else)
	case *ast.NumberForStmt:
		rewrite(&s.Init, &s.Limit, &s.Step)
		rewriteBlock(s.Stmts)
	case *ast.GenericForStmt:
		rewriteList(s.Exprs)
		rewriteBlock(s.Stmts)
		return withThreeValues(s)
	case *ast.FuncDefStmt:
		rewriteBlock(s.Func.Stmts)
	case *ast.ReturnStmt:
		rewriteList(s.Exprs)
	}
	return stmt
}

func rewriteList(list []ast.Expr) {
	for i := range list {
		rewrite(&list[i])
	}
}

func rewrite(places ...*ast.Expr) {
	for _, p := range places {
		if *p != nil {
			*p = rewriteExpression(*p)
		}
	}
}

func rewriteExpression(expr ast.Expr) ast.Expr {
	switch e := expr.(type) {
	case *ast.NumberExpr:
		return respell(e)
	case *ast.AttrGetExpr:
		rewrite(&e.Object, &e.Key)
	case *ast.TableExpr:
		for _, f := range e.Fields {
			rewrite(&f.Key, &f.Value)
			if f.Key != nil {
				single(f.Value)
			}
		}
	case *ast.FuncCallExpr:
		rewrite(&e.Func, &e.Receiver)
		rewriteList(e.Args)
	case *ast.LogicalOpExpr:
		rewrite(&e.Lhs, &e.Rhs)
	case *ast.RelationalOpExpr:
		rewrite(&e.Lhs, &e.Rhs)
	case *ast.StringConcatOpExpr:
		var parts []ast.Expr
		for link, ok := e, true; ok; link, ok = expr.(*ast.StringConcatOpExpr) {
			parts, expr = append(parts, link.Lhs), link.Rhs
		}
		return operator(e, "..", append(parts, expr)...)
	case *ast.ArithmeticOpExpr:
		if e.Operator == "%" || e.Operator == "^" {
			return operator(e, e.Operator, e.Lhs, e.Rhs)
		}
		rewrite(&e.Lhs, &e.Rhs)
	case *ast.UnaryLenOpExpr:
		return operator(e, "#", e.Expr)
	case *ast.UnaryMinusOpExpr:
		rewrite(&e.Expr)
	case *ast.UnaryNotOpExpr:
		rewrite(&e.Expr)
	case *ast.FunctionExpr:
		rewriteBlock(e.Stmts)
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

func operator(old ast.Expr, symbol string, operands ...ast.Expr) ast.Expr {
	rewriteList(operands)
	single(operands[len(operands)-1])
	name := at(old, &ast.StringExpr{Value: operatorConstant(symbol)})
	return at(old, &ast.FuncCallExpr{Func: name, Args: operands, AdjustRet: true})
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
	return at(s, &ast.DoBlockStmt{Stmts: []ast.Stmt{at(s, &held.LocalAssignStmt), s}})
}
