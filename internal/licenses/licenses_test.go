package licenses

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "write modules.txt afresh")

// linked returns the packages of the command on every system.
func linked(t *testing.T) (packages []Package) {
	for _, target := range []string{"linux/amd64", "linux/arm64", "windows/amd64", "darwin/arm64", "js/wasm"} {
		system, arch, _ := strings.Cut(target, "/")
		list := exec.CommandContext(t.Context(), "go", "list", "-deps", "-json=ImportPath,Dir,Module", "../../cmd/shoal")
		list.Env, list.Stderr = append(os.Environ(), "GOOS="+system, "GOARCH="+arch, "CGO_ENABLED=0"), t.Output()
		out, err := list.Output()
		for decoder := json.NewDecoder(bytes.NewReader(out)); err == nil && decoder.More(); {
			packages = append(packages, Package{})
			err = decoder.Decode(&packages[len(packages)-1])
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return packages
}

func TestTheNoticesAreComplete(t *testing.T) {
	packages := linked(t)
	text, unlicensed, err := collect(packages)
	if err != nil {
		t.Fatal(err)
	}
	for _, module := range unlicensed {
		if module != "github.com/shoal/shoal" {
			t.Errorf("%s has no licence", module)
		}
	}
	if *update {
		if err := os.WriteFile("modules.txt", []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if text != strings.ReplaceAll(modules, "\r\n", "\n") {
		t.Error("modules.txt is out of date: run go test ./internal/licenses -update")
	}

	// The fonts' licences are not those of their modules.
	dirOf := func(path string) string {
		return packages[slices.IndexFunc(packages, func(p Package) bool { return p.ImportPath == path })].Dir
	}
	quoted := []string{read(t, dirOf("golang.org/x/image/font/gofont/goregular"), "../ttfs/README")}
	pixels := read(t, dirOf("github.com/hajimehoshi/bitmapfont/v4"), "README.md")
	for _, pattern := range []string{"(?s)License\n\n```\n(.*?)```", `(?m)^ \* .*?\[(.*?)\]`} {
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(pixels, -1) {
			quoted = append(quoted, strings.Replace(match[1], "Gulmuri", "Galmuri", 1)) // as the font spells it
		}
	}
	if len(quoted) < 10 {
		t.Errorf("found only these sources and licences of fonts: %q", quoted)
	}
	for _, text := range quoted {
		if !strings.Contains(squeezed(Engine()), squeezed(text)) {
			t.Errorf("fixed.txt lacks:\n%s", text)
		}
	}
}

func squeezed(text string) string { return strings.Join(strings.Fields(text), " ") }

func read(t *testing.T, dir, name string) string {
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestOnlyTheNoticesOverLinkedPackagesAreCollected(t *testing.T) {
	root := t.TempDir()
	for name, text := range map[string]string{
		"LICENSE": "above the modules", "a/LICENSE.md": "shared terms", "a/used/COPYING": "inner terms", "a/unused/LICENSE": "unused terms",
		"a/license.go": "package a", "b/NOTICE": "shared terms", "c/c.go": "",
	} {
		name = filepath.Join(root, name)
		if os.MkdirAll(filepath.Dir(name), 0o755) != nil || os.WriteFile(name, []byte(text), 0o644) != nil {
			t.Fatal("cannot write", name)
		}
	}
	in := func(module, path string) Package {
		return Package{"x.test/" + path, filepath.Join(root, path), &struct{ Path string }{"x.test/" + module}}
	}
	text, unlicensed, err := collect([]Package{{ImportPath: "fmt"}, in("a", "a/used"), in("b", "b"), in("c", "c")})
	const want = "x.test/a/LICENSE.md x.test/b/NOTICE shared terms x.test/a/used/COPYING inner terms"
	if got := squeezed(strings.ReplaceAll(text, "=", "")); got != want || !slices.Equal(unlicensed, []string{"x.test/c"}) || err != nil {
		t.Errorf("%q; unlicensed %v; %v", got, unlicensed, err)
	}
}
