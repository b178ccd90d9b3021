// Package licenses has the notices that must go with a program that contains Shoal:
// those of Go, of the built-in fonts, and of each module that is linked.
package licenses

import (
	_ "embed"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const opening = "This program contains the work of others, under these licences.\n"

var (
	// fixed has what no module's licence file gives.
	//go:embed fixed.txt
	fixed string
	// modules is written by "go test ./internal/licenses -update".
	//go:embed modules.txt
	modules string
)

// Engine returns the notices for all that the shoal command links, on any system.
func Engine() string { return opening + fixed + modules }

// Package is what "go list -json" says of a package.
type Package struct {
	ImportPath, Dir string
	Module          *struct{ Path string } // nil in the standard library
}

// Collect returns the notices for a program that is made of the packages, and the
// modules that have none.
func Collect(packages []Package) (text string, unlicensed []string, err error) {
	text, unlicensed, err = collect(packages)
	return opening + fixed + text, unlicensed, err
}

func collect(packages []Package) (text string, unlicensed []string, err error) {
	isNotice := regexp.MustCompile(`(?i)^((un)?licen[cs]e|copying|copyright|notice|patents)(-[\w.-]+|\.md|\.txt|\.rst|\.markdown)?$`)
	notices := map[string]string{} // the text of each file, by its import path
	licensed := map[string]bool{}  // by module
	for path, at := range folders(packages) {
		entries, err := os.ReadDir(at.dir)
		if err != nil {
			return "", nil, err
		}
		found := licensed[at.module]
		for _, entry := range entries {
			if !entry.IsDir() && isNotice.MatchString(entry.Name()) && filepath.Ext(entry.Name()) != ".go" {
				data, err := os.ReadFile(filepath.Join(at.dir, entry.Name()))
				if err != nil {
					return "", nil, err
				}
				notice := strings.ReplaceAll(string(data), "\r\n", "\n")
				notices[path+"/"+entry.Name()] = strings.Trim(notice, "\n")
				found = true
			}
		}
		licensed[at.module] = found
	}
	maps.DeleteFunc(licensed, func(_ string, found bool) bool { return found })
	return format(notices), slices.Sorted(maps.Keys(licensed)), nil
}

type folder struct{ module, dir string }

// folders returns, by import path, the folder of each package and those above it in
// its module.
func folders(packages []Package) map[string]folder {
	all := map[string]folder{}
	for _, p := range packages {
		for path, dir := p.ImportPath, p.Dir; p.Module != nil; dir = filepath.Dir(dir) {
			all[path] = folder{p.Module.Path, dir}
			if len(path) <= len(p.Module.Path) {
				break
			}
			path = path[:max(strings.LastIndexByte(path, '/'), 0)]
		}
	}
	return all
}

// format gives each text once, under the names of all the files that hold it.
func format(notices map[string]string) string {
	var texts []string
	names := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(notices)) {
		text := notices[name]
		if names[text] == "" {
			texts = append(texts, text)
		}
		names[text] += name + "\n"
	}
	var out strings.Builder
	rule := strings.Repeat("=", 78) + "\n"
	for _, text := range texts {
		out.WriteString("\n" + rule + names[text] + rule + "\n" + text + "\n")
	}
	return out.String()
}
