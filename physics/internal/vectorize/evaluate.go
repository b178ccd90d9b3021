package main

import (
	"fmt"
	"go/ast"
	exact "go/constant"
	"go/token"
	"go/types"
	"math"
	"slices"
)

// value is what an expression stands for: an *op for a number or a condition, parts, a
// place, a pointer, an index, theLane, or a bool that is known in advance.
type value any

type (
	parts   []value // the fields of a struct, the elements of an array, or a call's results
	pointer struct{ place }
	index   int64
	theLane struct{}
)

// evaluator runs Go on symbols, and so builds a program.
type evaluator struct {
	*source
	*program
	locals map[types.Object]value
	// mask has the lanes that have taken every if around the statement in hand. It is nil
	// for all of them.
	mask     *op
	declared map[types.Object]*op // the mask under which each local was declared
}

// vectorize returns the program of a kernel, and its type of batch.
func (s *source) vectorize(f *ast.FuncDecl) (*program, *types.Named) {
	p := &program{known: map[opKey]*op{}, stored: map[int64]*op{}}
	e := &evaluator{source: s, program: p, locals: map[types.Object]value{}, declared: map[types.Object]*op{}}
	params := s.info.Defs[f.Name].(*types.Func).Signature().Params()
	tables := params.At(0).Type().(*types.Pointer).Elem()
	batch := params.At(1).Type().(*types.Pointer).Elem()
	e.inline(f, parts{pointer{place{space: inTables, typ: tables}}, pointer{place{space: inBatch, typ: batch}}, theLane{}})
	p.finish()
	return p, batch.(*types.Named)
}

func (e *evaluator) unsupported(n ast.Node) string {
	return fmt.Sprintf("vectorize: %v: a kernel cannot hold this %T", e.fset.Position(n.Pos()), n)
}

// inline runs a function, whose receiver is the first of args, and returns its results.
func (e *evaluator) inline(f *ast.FuncDecl, args parts) value {
	fields := f.Type.Params.List
	if f.Recv != nil {
		fields = slices.Concat(f.Recv.List, fields)
	}
	for _, field := range fields {
		for _, name := range field.Names {
			e.define(name, args[0])
			args = args[1:]
		}
	}
	for i, statement := range f.Body.List {
		if last, ok := statement.(*ast.ReturnStmt); ok && i == len(f.Body.List)-1 {
			results := e.values(last.Results)
			if len(results) == 1 {
				return results[0]
			}
			return results
		}
		e.run(statement)
	}
	return nil
}

func (e *evaluator) define(name *ast.Ident, v value) {
	e.locals[e.info.Defs[name]] = v
	e.declared[e.info.Defs[name]] = e.mask
}

func (e *evaluator) run(statement ast.Stmt) {
	switch s := statement.(type) {
	case nil:
	case *ast.BlockStmt:
		for _, inner := range s.List {
			e.run(inner)
		}
	case *ast.ExprStmt:
		e.value(s.X)
	case *ast.DeclStmt:
		if s.Decl.(*ast.GenDecl).Tok != token.CONST {
			panic(e.unsupported(s))
		}
	case *ast.AssignStmt:
		e.runAssignment(s)
	case *ast.IfStmt:
		e.run(s.Init)
		e.runIf(s)
	case *ast.RangeStmt:
		count, _ := exact.Int64Val(e.info.Types[s.X].Value)
		for i := range count {
			if s.Key != nil {
				e.define(s.Key.(*ast.Ident), index(i))
			}
			e.run(s.Body)
		}
	default:
		panic(e.unsupported(s))
	}
}

// runIf runs both branches, each under its own mask, unless the condition is known.
func (e *evaluator) runIf(s *ast.IfStmt) {
	switch condition := e.value(s.Cond); condition {
	case true:
		e.run(s.Body)
	case false:
		e.run(s.Else)
	default:
		e.runUnder(condition.(*op), s.Body)
		e.runUnder(e.not(condition.(*op)), s.Else)
	}
}

func (e *evaluator) runUnder(mask *op, s ast.Stmt) {
	outer := e.mask
	e.mask = mask
	if outer != nil {
		e.mask = e.apply("VANDPS", outer, mask)
	}
	e.run(s)
	e.mask = outer
}

func (e *evaluator) runAssignment(s *ast.AssignStmt) {
	results := e.values(s.Rhs)
	if len(results) < len(s.Lhs) {
		results = results[0].(parts)
	}
	for i, target := range s.Lhs {
		name, isName := target.(*ast.Ident)
		switch {
		case isName && (name.Name == "_" || e.info.Defs[name] != nil):
			e.define(name, results[i])
		case s.Tok == token.ASSIGN || s.Tok == token.DEFINE:
			e.assign(target, results[i])
		default:
			operator := s.Tok - token.ADD_ASSIGN + token.ADD
			e.assign(target, e.binary(operator, e.value(target), results[i], target))
		}
	}
}

func (e *evaluator) assign(target ast.Expr, v value) {
	if at, inMemory := e.reference(target).(place); inMemory {
		if e.mask != nil {
			v = e.choose(e.mask, v, e.fetch(at))
		}
		e.put(at, v)
		return
	}
	// A part of a local is set by making the whole anew.
	whole, part, isPart := e.split(target)
	if isPart {
		changed := slices.Clone(e.value(whole).(parts))
		changed[part.(index)] = v
		e.assign(whole, changed)
		return
	}
	local := e.info.Uses[target.(*ast.Ident)]
	if e.mask != e.declared[local] {
		v = e.choose(e.mask, v, e.locals[local])
	}
	e.locals[local] = v
}

// choose is blend for values of any type.
func (e *evaluator) choose(mask *op, yes, no value) value {
	list, ok := yes.(parts)
	if !ok {
		return e.blend(mask, yes.(*op), no.(*op))
	}
	chosen := make(parts, len(list))
	for i := range list {
		chosen[i] = e.choose(mask, list[i], no.(parts)[i])
	}
	return chosen
}

// partsOf returns the places of the fields or elements at a place. A number has none.
func partsOf(at place) (list []place) {
	add := func(typ types.Type, offset int64) {
		list = append(list, place{at.space, at.offset + offset, typ, at.table, at.rows})
	}
	switch t := at.typ.Underlying().(type) {
	case *types.Struct:
		for i, offset := range sizes.Offsetsof(slices.Collect(t.Fields())) {
			add(t.Field(i).Type(), offset)
		}
	case *types.Array:
		for i := range t.Len() {
			add(t.Elem(), i*sizes.Sizeof(t.Elem()))
		}
	}
	return list
}

func (e *evaluator) fetch(at place) value {
	var list parts
	for _, part := range partsOf(at) {
		list = append(list, e.fetch(part))
	}
	if list == nil {
		return e.read(at)
	}
	return list
}

func (e *evaluator) put(at place, v value) {
	if x, ok := v.(*op); ok {
		e.write(at, x)
	}
	for i, part := range partsOf(at) {
		e.put(part, v.(parts)[i])
	}
}

func (e *evaluator) values(list []ast.Expr) (values parts) {
	for _, x := range list {
		values = append(values, e.value(x))
	}
	return values
}

func (e *evaluator) value(x ast.Expr) value {
	v := e.reference(x)
	if at, ok := v.(place); ok {
		return e.fetch(at)
	}
	return v
}

// split takes a.b or a[b] apart.
func (e *evaluator) split(x ast.Expr) (whole ast.Expr, part value, ok bool) {
	switch x := x.(type) {
	case *ast.SelectorExpr:
		return x.X, fieldIndex(e.info.TypeOf(x.X), x.Sel.Name), true
	case *ast.IndexExpr:
		return x.X, e.value(x.Index), true
	}
	return nil, nil, false
}

func fieldIndex(t types.Type, name string) index {
	if p, ok := t.(*types.Pointer); ok {
		t = p.Elem()
	}
	fields := slices.Collect(t.Underlying().(*types.Struct).Fields())
	return index(slices.IndexFunc(fields, func(f *types.Var) bool { return f.Name() == name }))
}

// reference evaluates an expression, but leaves what is in memory as a place.
func (e *evaluator) reference(x ast.Expr) value {
	if known := e.info.Types[x]; known.Value != nil {
		return e.literal(known)
	}
	if whole, part, ok := e.split(x); ok {
		return e.partOf(e.reference(whole), part)
	}
	switch x := x.(type) {
	case *ast.Ident:
		return e.locals[e.info.Uses[x]]
	case *ast.ParenExpr:
		return e.reference(x.X)
	case *ast.StarExpr:
		return e.value(x.X).(pointer).place
	case *ast.BinaryExpr:
		return e.binary(x.Op, e.value(x.X), e.value(x.Y), x.X)
	case *ast.CallExpr:
		return e.call(x)
	case *ast.CompositeLit:
		return e.composite(x)
	case *ast.UnaryExpr:
		switch x.Op {
		case token.AND:
			return pointer{e.reference(x.X).(place)}
		case token.SUB:
			return e.apply("VXORPS", e.value(x.X).(*op), e.bits(1<<31))
		case token.NOT:
			return e.not(e.value(x.X).(*op))
		}
	}
	panic(e.unsupported(x))
}

func (e *evaluator) literal(known types.TypeAndValue) value {
	whole, _ := exact.Int64Val(exact.ToInt(known.Value))
	switch known.Type.Underlying().(*types.Basic).Kind() {
	case types.Bool, types.UntypedBool:
		return exact.BoolVal(known.Value)
	case types.Int:
		return index(whole)
	case types.Int32:
		return e.bits(uint32(whole))
	}
	x, _ := exact.Float32Val(known.Value)
	return e.float(x)
}

func (e *evaluator) partOf(whole, part value) value {
	if list, ok := whole.(parts); ok {
		return list[part.(index)]
	}
	if p, ok := whole.(pointer); ok {
		whole = p.place
	}
	at := whole.(place)
	switch part := part.(type) {
	case theLane:
		return partsOf(at)[0] // a vector is moved by the address of its first lane
	case *op:
		row := at.typ.Underlying().(*types.Slice).Elem()
		offsets := e.apply("VPMULLD", part, e.bits(uint32(sizes.Sizeof(row))))
		return place{space: inRow, typ: row, table: at.offset, rows: offsets}
	}
	return partsOf(at)[part.(index)]
}

func (e *evaluator) composite(x *ast.CompositeLit) value {
	typ := e.info.TypeOf(x)
	list := e.zero(place{typ: typ}).(parts)
	for i, element := range x.Elts {
		if keyed, ok := element.(*ast.KeyValueExpr); ok {
			list[fieldIndex(typ, keyed.Key.(*ast.Ident).Name)] = e.value(keyed.Value)
		} else {
			list[i] = e.value(element)
		}
	}
	return list
}

func (e *evaluator) zero(at place) value {
	var list parts
	for _, part := range partsOf(at) {
		list = append(list, e.zero(part))
	}
	if list == nil {
		return e.bits(0)
	}
	return list
}

// binary applies an operator. left is the expression of a, which gives the type.
func (e *evaluator) binary(operator token.Token, a, b value, left ast.Expr) value {
	x, y := a.(*op), b.(*op)
	if e.info.TypeOf(left).Underlying() == types.Typ[types.Int32] {
		if operator != token.EQL {
			panic(e.unsupported(left))
		}
		return e.apply("VPCMPEQD", x, y)
	}
	instructions := map[token.Token]string{
		token.ADD: "VADDPS", token.SUB: "VSUBPS", token.MUL: "VMULPS", token.QUO: "VDIVPS", token.LAND: "VANDPS", token.LOR: "VORPS",
	}
	predicates := map[token.Token]int64{token.EQL: 0, token.LSS: 1, token.LEQ: 2, token.GEQ: 13, token.GTR: 14}
	if name, ok := instructions[operator]; ok {
		return e.apply(name, x, y)
	}
	if predicate, ok := predicates[operator]; ok {
		return e.applyWith("VCMPPS", predicate, x, y)
	}
	panic(e.unsupported(left))
}

func (e *evaluator) call(x *ast.CallExpr) value {
	if e.info.Types[x.Fun].IsType() {
		if !types.Identical(e.info.TypeOf(x).Underlying(), e.info.TypeOf(x.Args[0]).Underlying()) {
			panic(e.unsupported(x))
		}
		return e.value(x.Args[0]) // float32(a*b): each instruction rounds anyway
	}

	// Find the function's name, and its arguments with any receiver first.
	var args parts
	name, _ := x.Fun.(*ast.Ident)
	if instance, ok := x.Fun.(*ast.IndexExpr); ok {
		name = instance.X.(*ast.Ident)
	}
	if selector, ok := x.Fun.(*ast.SelectorExpr); ok {
		name = selector.Sel
		if receiver := e.info.Uses[name].(*types.Func).Signature().Recv(); receiver != nil {
			args = parts{e.receiver(selector.X, receiver.Type())}
		}
	}
	args = append(args, e.values(x.Args)...)

	// The functions that are one instruction, or none.
	switch name.Name {
	case "lesser":
		return e.apply("VMINPS", args[0].(*op), args[1].(*op))
	case "greater":
		return e.apply("VMAXPS", args[0].(*op), args[1].(*op))
	case "pick":
		return e.choose(args[0].(*op), args[1], args[2])
	case "Abs":
		return e.apply("VANDPS", args[0].(*op), e.bits(math.MaxInt32))
	case "Sqrt":
		return e.apply("VSQRTPS", args[0].(*op), nil)
	case "isMovable", "has":
		return true
	case "following":
		return (args[0].(index) + 1) % 8
	}
	f := e.functions[e.info.Uses[name]]
	if f == nil {
		panic(e.unsupported(x))
	}
	return e.inline(f, args)
}

// receiver evaluates the receiver of a method, and takes its address if the method wants that.
func (e *evaluator) receiver(x ast.Expr, wanted types.Type) value {
	_, wantsPointer := wanted.(*types.Pointer)
	if at, ok := e.reference(x).(place); ok && wantsPointer {
		return pointer{at}
	}
	return e.value(x)
}
