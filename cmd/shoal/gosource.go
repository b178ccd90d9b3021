package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// goSource is the syntax of a Go game's main package. It tells what the game says of itself
// without compiling it.
type goSource struct {
	positions *token.FileSet
	nodes     []ast.Node          // of all files, in order
	values    map[string]ast.Expr // of the constants and variables at the top level
}

func parseGoSource(dir string) goSource {
	s := goSource{positions: token.NewFileSet(), values: map[string]ast.Expr{}}
	names, _ := fs.Glob(os.DirFS(dir), "*.go") // the pattern is well formed
	for _, name := range names {
		file, err := parser.ParseFile(s.positions, filepath.Join(dir, name), nil, parser.SkipObjectResolution)
		if err != nil || strings.HasSuffix(name, "_test.go") { // the compiler reports the error
			continue
		}
		s.nodes = slices.AppendSeq(s.nodes, ast.Preorder(file))
		for _, decl := range file.Decls {
			s.noteValues(decl)
		}
	}
	return s
}

func (s goSource) noteValues(decl ast.Decl) {
	group, ok := decl.(*ast.GenDecl)
	if !ok {
		return
	}
	for _, spec := range group.Specs {
		if spec, ok := spec.(*ast.ValueSpec); ok && len(spec.Values) == len(spec.Names) {
			for i, name := range spec.Names {
				s.values[name.Name] = spec.Values[i]
			}
		}
	}
}

func (s goSource) place(node ast.Node) string {
	at := s.positions.Position(node.Pos())
	return fmt.Sprintf("%s:%d", at.Filename, at.Line)
}

// gameField returns the first value that a shoal.Game{...} gives a field, or nil.
func (s goSource) gameField(name string) ast.Expr {
	for _, node := range s.nodes {
		literal, ok := node.(*ast.CompositeLit)
		if !ok || !selects(literal.Type, "Game") {
			continue
		}
		for _, element := range literal.Elts {
			if field, ok := element.(*ast.KeyValueExpr); ok && fmt.Sprint(field.Key) == name {
				return field.Value
			}
		}
	}
	return nil
}

// constant evaluates string literals, the top level's names for them, and sums of those.
func (s goSource) constant(x ast.Expr) (text string, known bool) {
	switch x := ast.Unparen(x).(type) {
	case *ast.BasicLit:
		text, err := strconv.Unquote(x.Value)
		return text, err == nil
	case *ast.Ident:
		// The name is unbound meanwhile, so that a cycle ends.
		value := s.values[x.Name]
		delete(s.values, x.Name)
		defer func() { s.values[x.Name] = value }()
		return s.constant(value)
	case *ast.BinaryExpr:
		left, leftKnown := s.constant(x.X)
		right, rightKnown := s.constant(x.Y)
		if leftKnown && rightKnown {
			return left + right, true
		}
	}
	return "", false
}

// assetDir returns the folder of a game whose Files is asset.Dir("folder"), and otherwise "".
func (s goSource) assetDir() string {
	call, ok := s.gameField("Files").(*ast.CallExpr)
	if !ok || !selects(call.Fun, "Dir") || len(call.Args) != 1 {
		return ""
	}
	dir, _ := s.constant(call.Args[0])
	return dir
}

// namelessGame returns the place of a call shoal.Main(shoal.Game{...}) that gives neither
// ID nor Title, unless the package sets a field Game, as that of save.Saves.
func (s goSource) namelessGame() (place string) {
	for _, node := range s.nodes {
		switch node := node.(type) {
		case *ast.AssignStmt:
			if slices.ContainsFunc(node.Lhs, func(x ast.Expr) bool { return selects(x, "Game") }) {
				return ""
			}
		case *ast.CallExpr:
			if selects(node.Fun, "Main") && len(node.Args) == 1 && isNameless(node.Args[0]) {
				place = s.place(node)
			}
		}
	}
	return place
}

func selects(x ast.Expr, name string) bool {
	selector, ok := x.(*ast.SelectorExpr)
	return ok && selector.Sel.Name == name
}

func isNameless(game ast.Expr) bool {
	literal, ok := game.(*ast.CompositeLit)
	return ok && selects(literal.Type, "Game") && !slices.ContainsFunc(literal.Elts, func(x ast.Expr) bool {
		field, ok := x.(*ast.KeyValueExpr)
		return !ok || slices.Contains([]string{"ID", "Title"}, fmt.Sprint(field.Key))
	})
}
