package ship

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing/fstest"

	"github.com/shoal/shoal/internal/sniff"
	"github.com/shoal/shoal/internal/tidy"
)

// unusedTags returns the build tags that leave out what a Lua game cannot come to need. Such
// a game runs only the scripts, and reads only the files, that are packed with it.
func unusedTags(files fstest.MapFS) (tags []string) {
	network := regexp.MustCompile(`\b(net|lobby)\b`)
	declared := regexp.MustCompile(`(?i)<\?xml[^>]*encoding\s*=\s*["']([^"']*)`)
	unicode := regexp.MustCompile(`(?i)^utf-(8|16.*)$`)
	var online, charsets bool
	for _, file := range files {
		head := file.Data[:min(len(file.Data), 4096)]
		for _, match := range declared.FindAllSubmatch(head, -1) {
			charsets = charsets || !unicode.Match(match[1])
		}
		// Any text may be a script, as Fennel's files are. It may be in UTF-16.
		if !online && sniff.MediumOf(file.Data) == sniff.Other {
			online = network.Match(tidy.Text(file.Data))
		}
	}
	if !online {
		tags = append(tags, "offline")
	}
	if !charsets {
		tags = append(tags, "unicodexml")
	}
	return tags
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
