package shoal_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// files returns the text of each file of the repository with the extension.
func files(t *testing.T, extension string) map[string]string {
	texts := map[string]string{}
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != extension {
			return err
		}
		data, err := os.ReadFile(path)
		texts[path] = string(data)
		return err
	})
	if err != nil || len(texts) == 0 {
		t.Fatalf("%d %s files, %v", len(texts), extension, err)
	}
	return texts
}

func squeezed(code string) string { return strings.Join(strings.Fields(code), "") }

// Each block of Go in the docs is quoted from a file that is compiled. A line
// "// ..." stands for anything.
func TestGoInTheDocsIsQuotedFromCompiledCode(t *testing.T) {
	var all strings.Builder
	for _, source := range files(t, ".go") {
		all.WriteString(squeezed(source))
	}
	block, gap := regexp.MustCompile("(?s)```go\r?\n(.*?)```"), regexp.MustCompile(`(?m)^\s*// \.\.\.\s*$`)
	for page, text := range files(t, ".md") {
		for _, match := range block.FindAllStringSubmatch(text, -1) {
			for _, quoted := range gap.Split(match[1], -1) {
				if !strings.Contains(all.String(), squeezed(quoted)) {
					t.Errorf("%s: no Go file holds\n%s", page, quoted)
				}
			}
		}
	}
}

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	code, link := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`"), regexp.MustCompile(`\]\(([^)#:\s]+)(#[^)]*)?\)`)
	for page, text := range files(t, ".md") {
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(text, ""), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), match[1])); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, match[1])
			}
		}
	}
}
