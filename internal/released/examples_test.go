//go:build released

package released

import (
	"fmt"
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strings"
)

// exampleFunctions gives each Example function a package of its own, with only the
// declarations that it needs. So one can be left out alone, and the tests beside it,
// which may use names that were never promised, are not built.
func (tr *tree) exampleFunctions() (programs []program) {
	positions := token.NewFileSet()
	packages := map[string][]*ast.File{} // the external test package of each folder
	var dirs []string
	for _, name := range tr.find("_test.go") {
		file, err := parser.ParseFile(positions, name, tr.read(name), parser.ParseComments)
		must(tr.t, err)
		if dir := path.Dir(name); strings.HasSuffix(file.Name.Name, "_test") {
			packages[dir] = append(packages[dir], file)
			dirs = append(dirs, dir)
		}
	}
	slices.Sort(dirs)

	for _, dir := range slices.Compact(dirs) {
		files := packages[dir]
		for _, example := range doc.Examples(files...) {
			p := program{entry: "Example" + example.Name, output: example.Output}
			p.name = strings.TrimSuffix(files[0].Name.Name, "_test") + "." + p.entry
			p.dir = "functions/" + p.name
			needed := reachable(files, p.entry)
			for i, file := range files {
				if source := tr.extract(positions, file, needed); source != "" {
					tr.write(fmt.Sprintf("%s/%d.go", p.dir, i), source)
				}
			}
			// As under go test, an example that states no output is only compiled.
			if example.Output == "" && !example.EmptyOutput {
				tr.write(p.dir+"/entry.go", "package "+files[0].Name.Name+"\nfunc Entry() {}\n")
				p.entry = "Entry"
			}
			programs = append(programs, p)
		}
	}
	return programs
}

// reachable returns the declarations that the function entry refers to, directly or not.
func reachable(files []*ast.File, entry string) map[ast.Decl]bool {
	byName := map[string][]ast.Decl{}
	for _, file := range files {
		for _, decl := range file.Decls {
			for _, name := range declared(decl) {
				byName[name] = append(byName[name], decl)
			}
		}
	}
	needed := map[ast.Decl]bool{}
	for queue := []string{entry}; len(queue) > 0; queue = queue[1:] {
		for _, decl := range byName[queue[0]] {
			if !needed[decl] {
				needed[decl] = true
				queue = append(queue, referenced(decl)...)
			}
		}
	}
	return needed
}

// declared returns the names that bring a declaration in. A method comes with its type.
func declared(decl ast.Decl) (names []string) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if decl.Recv != nil {
			return referenced(decl.Recv.List[0].Type)[:1]
		}
		return []string{decl.Name.Name}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				names = append(names, spec.Name.Name)
			case *ast.ValueSpec:
				for _, name := range spec.Names {
					names = append(names, name.Name)
				}
			}
		}
	}
	return names
}

// referenced returns the identifiers in a node, except those after a dot.
func referenced(node ast.Node) (names []string) {
	ast.Inspect(node, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			names = append(names, referenced(node.X)...)
			return false
		case *ast.Ident:
			names = append(names, node.Name)
		}
		return true
	})
	return names
}

// extract returns a file with only the needed declarations and the imports that they use,
// or "" if it has none. Compile errors give the lines of the released file.
func (tr *tree) extract(positions *token.FileSet, file *ast.File, needed map[ast.Decl]bool) string {
	name := positions.File(file.Package).Name()
	source := tr.read(name)
	var code strings.Builder
	var used []string
	for _, decl := range file.Decls {
		if needed[decl] {
			start, end := positions.Position(decl.Pos()), positions.Position(decl.End())
			fmt.Fprintf(&code, "//line %s:%d\n%s\n", tr.path(name), start.Line, source[start.Offset:end.Offset])
			used = append(used, referenced(decl)...)
		}
	}
	if code.Len() == 0 {
		return ""
	}
	// A page may quote across declarations, with the comments between them.
	if strings.Contains(path.Base(name), "example") {
		tr.covered.WriteString(source)
	} else {
		tr.covered.WriteString(code.String())
	}

	header := "package " + file.Name.Name + "\n"
	for _, spec := range file.Imports {
		local := path.Base(strings.Trim(spec.Path.Value, `"`))
		if spec.Name != nil {
			local = spec.Name.Name
		}
		if slices.Contains(used, local) {
			header += "import " + local + " " + spec.Path.Value + "\n"
		}
	}
	return header + code.String()
}
