package ship

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
)

// uninlined returns the flags that turn off inlining in libraries which run as a game starts, or
// never. That makes them smaller.
func (n needs) uninlined() (flags []string) {
	const ebiten = "github.com/hajimehoshi/ebiten/v2/internal/"
	cold := []string{
		"go/...", "text/template/...", "encoding/gob", "runtime/pprof", "golang.org/x/image/tiff",
		"github.com/spf13/...", "github.com/jezek/xgb/...", ebiten + "shader...", ebiten + "glfw",
	}
	if !n.fonts { // or else it would slow the shaper
		cold = append(cold, "github.com/go-text/typesetting/font/opentype/tables")
	}
	for _, pattern := range cold {
		flags = append(flags, "-gcflags="+pattern+"=-l")
	}
	return flags
}

// dropUnusedMethods lets the linker leave out methods that nothing calls, a tenth of the
// program. It keeps them all while package text/template, which Ebitengine uses, can look one
// up by any name. No template in a Lua game's program calls a method, so an overlay gives
// that lookup a constant name. Where that cannot be done, the program is only larger.
func (c *compiler) dropUnusedMethods() error {
	out, err := c.run("env", "GOROOT", "GOMODCACHE")
	if err != nil {
		return err
	}
	root, cache, _ := strings.Cut(strings.TrimSpace(string(out)), "\n")
	original := filepath.Join(root, "src", "text", "template", "exec.go")
	source, err := os.ReadFile(original)
	if err != nil || strings.HasPrefix(root, cache) { // Go allows no overlay of a toolchain that it has downloaded
		return nil //nolint:nilerr // as above
	}

	changed := filepath.Join(c.scratch, "exec.go")
	source = bytes.Replace(source, []byte("MethodByName(fieldName)"), []byte(`MethodByName("_")`), 1)
	if err := os.WriteFile(changed, source, 0o666); err != nil {
		return err
	}
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": {original: changed}})
	if err != nil {
		return err
	}
	file := filepath.Join(c.scratch, "overlay.json")
	c.flags = append(c.flags, "-overlay="+file)
	return os.WriteFile(file, overlay, 0o666)
}
