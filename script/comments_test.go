package script

import (
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
)

var update = flag.Bool("update", false, "write comments.txt afresh")

func TestTheCommentsAreThoseOfTheSource(t *testing.T) {
	a, err := shoal.New(shoal.Game{}, app.Config{Workers: 1})
	if err != nil {
		t.Fatal(err)
	}
	defer a.Close()
	source, used := map[string]map[string]string{}, map[string]bool{}
	type comment struct {
		typ         reflect.Type
		field, text string
	}
	var found []comment
	var lua wording
	lua.annotations, err = annotate(a, Options{}, func(typ reflect.Type, field string) string {
		if !slices.Contains(lua.types, typ) {
			lua.types = append(lua.types, typ)
		}
		dir := ".." + strings.TrimPrefix(typ.PkgPath(), "github.com/shoal/shoal")
		if source[dir] == nil {
			source[dir] = commentsIn(t, dir)
		}
		if text := source[dir][typ.Name()+"."+field]; text != "" {
			found = append(found, comment{typ, field, text})
		}
		return ""
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range found {
		used[commentKey(c.typ, c.field)+" "+lua.reword(c.typ, c.field != "", c.text)+"\n"] = true
	}
	want := strings.Join(slices.Sorted(maps.Keys(used)), "")
	if *update {
		if err := os.WriteFile("comments.txt", []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if strings.ReplaceAll(comments, "\r\n", "\n") != want {
		t.Error("comments.txt is out of date; run: go test ./script -update")
	}
}

// commentsIn returns the first paragraph on each field of a package's structs, under
// "Type.Field", and that on each exported struct, under "Type.".
func commentsIn(t *testing.T, dir string) map[string]string {
	found := map[string]string{}
	link := regexp.MustCompile(`\[\*?(?:[a-z]+\.)?([A-Z][\w.]*)\]`)
	add := func(key string, groups ...*ast.CommentGroup) {
		for _, group := range groups {
			if text, _, _ := strings.Cut(group.Text(), "\n\n"); text != "" {
				found[key] = luaPhrases.Replace(link.ReplaceAllString(strings.Join(strings.Fields(text), " "), "$1"))
			}
		}
	}
	paths, _ := filepath.Glob(dir + "/*.go")
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue // a type in a test may share its name with one of the package
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		var decl *ast.GenDecl
		var name string
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				return false
			case *ast.GenDecl:
				decl = node
			case *ast.TypeSpec:
				if name = node.Name.Name + "."; node.Name.IsExported() {
					add(name, decl.Doc, node.Doc)
				}
			case *ast.Field:
				for _, field := range node.Names {
					add(name+field.Name, node.Comment, node.Doc)
				}
				return false
			}
			return true
		})
	}
	return found
}
