package kage

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// GPUSource returns the shader as Ebitengine is to compile it, with the same lines. See
// library/gpu.kage for what that takes. With pieced, image 0 is cut into several textures.
//
// Each shape has its own area of the atlas, and Kage has no variables outside functions. So
// every function gains that area as its first argument.
func (s *Shader) GPUSource(v Variant, pieced bool) string {
	r := rewriter{Shader: s, renamed: map[string]bool{}, spread: map[*ast.CallExpr]bool{}, spreaders: map[*function]bool{}}
	r.findTopLevelNames()
	ast.Inspect(s.file, r.visit)

	// An edit inside the text that another replaces is dropped.
	slices.SortStableFunc(r.edits, func(a, b edit) int { return cmp.Or(a.from-b.from, a.to-b.to) })
	var out strings.Builder
	done := 0
	for _, e := range r.edits {
		if e.from >= done {
			out.WriteString(s.source[done:e.from] + e.text)
			done = e.to
		}
	}
	out.WriteString(s.source[done:])
	text := strings.ReplaceAll(out.String(), unitDirective, "//")
	return fmt.Sprintf("%s\n%s pixels\nconst shoalPieced = %t\n%s%s%s", text, unitDirective, pieced, s.commonLibrary(v), gpuLibrary, r.added.String())
}

// ownPrefix is put before the shader's constants and functions, since one named like a
// built-in function would hide that from the library.
const ownPrefix = "shoalOwn_"

// rewriter gathers the edits that suit a shader to the GPU.
type rewriter struct {
	*Shader
	edits   []edit
	renamed map[string]bool
	// In f(g()), where g has several results, f cannot be given one more argument. So g is
	// called through a spreader, which returns the area before g's results.
	spread    map[*ast.CallExpr]bool
	spreaders map[*function]bool
	added     strings.Builder
}

type edit struct {
	from, to int
	text     string
}

func (r *rewriter) replace(from, to token.Pos, text string) {
	file := r.files.File(from)
	r.edits = append(r.edits, edit{file.Offset(from), file.Offset(to), text})
}

func (r *rewriter) insert(at token.Pos, text string) { r.replace(at, at, text) }

func (r *rewriter) findTopLevelNames() {
	for _, d := range r.file.Decls {
		switch d := d.(type) {
		case *ast.FuncDecl:
			r.renamed[d.Name.Name] = d.Name.Name != entry
		case *ast.GenDecl:
			for _, spec := range d.Specs {
				if values, ok := spec.(*ast.ValueSpec); ok && d.Tok == token.CONST {
					for _, name := range values.Names {
						r.renamed[name.Name] = name.Name != "_"
					}
				}
			}
		}
	}
}

func (r *rewriter) nameOf(name string) string {
	if r.renamed[name] {
		return ownPrefix + name
	}
	return name
}

func (r *rewriter) visit(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.Ident:
		if r.renamed[n.Name] {
			r.replace(n.Pos(), n.End(), ownPrefix+n.Name)
		}
	case *ast.SelectorExpr:
		ast.Inspect(n.X, r.visit)
		return false
	case *ast.FuncDecl:
		if n.Name.Name == entry {
			r.rewriteEntry(n)
		} else {
			r.insert(n.Type.Params.Opening+1, "shoalArea vec4, ")
		}
	case *ast.CallExpr:
		if f := r.callees[n]; f != nil {
			r.rewriteCall(n, f)
		}
	}
	return true
}

// rewriteEntry makes Fragment take what the vertices carry, and unpack its own arguments.
func (r *rewriter) rewriteEntry(d *ast.FuncDecl) {
	params := d.Type.Params
	lines := r.lineOf(params.Closing) - r.lineOf(params.Opening)
	r.replace(params.Opening, params.Closing, "("+strings.Repeat("\n", lines)+"shoalDst vec4, shoalSrc vec2, shoalPacked vec4, shoalValues vec4")
	start := "shoalArea := shoalUnpackArea(shoalPacked); if shoalInOtherPiece(shoalArea, shoalSrc) { discard() }; "
	inputs := []string{"shoalPixel(shoalDst)", "shoalSource(shoalArea, shoalSrc-shoalArea.xy)", "shoalUnpackTint(shoalPacked)", "shoalValues"}
	for _, field := range params.List {
		for _, name := range field.Names {
			if !isBlank(name) {
				start += fmt.Sprintf("%s := %s; _ = %[1]s; ", r.nameOf(name.Name), inputs[0])
			}
			inputs = inputs[1:]
		}
	}
	r.insert(d.Body.Lbrace+1, start)
}

func (r *rewriter) rewriteCall(call *ast.CallExpr, f *function) {
	name := r.nameOf(f.decl.Name.Name)
	if r.spread[call] {
		name = r.spreaderOf(f, name)
	}
	r.replace(call.Fun.Pos(), call.Fun.End(), name)
	if len(call.Args) == 1 {
		inner, _ := ast.Unparen(call.Args[0]).(*ast.CallExpr)
		if g := r.callees[inner]; g != nil && len(g.results) > 1 {
			r.spread[inner] = true
			return
		}
	}
	r.insert(call.Lparen+1, "shoalArea, ")
}

// spreaderOf returns the name of the spreader of a function, and adds it if it is new.
func (r *rewriter) spreaderOf(f *function, name string) string {
	spreader := "shoalSpread_" + name
	if r.spreaders[f] {
		return spreader
	}
	r.spreaders[f] = true
	own := f.params
	if strings.HasPrefix(name, imagePrefix) {
		own = own[1:]
	}
	var params, args, types, results string
	for i, p := range own {
		params += fmt.Sprintf(", a%d %v", i, p.typ)
		args += fmt.Sprintf(", a%d", i)
	}
	for i, p := range f.results {
		types += fmt.Sprintf(", %v", p.typ)
		results += fmt.Sprintf(", r%d", i)
	}
	fmt.Fprintf(&r.added, "func %s(area vec4%s) (vec4%s) { %s := %s(area%s); return area%s }\n", spreader, params, types, results[2:], name, args, results)
	return spreader
}
