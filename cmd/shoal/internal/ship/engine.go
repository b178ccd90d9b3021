package ship

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
)

// Module is the path of Shoal's module.
const Module = "github.com/shoal/shoal"

// Release returns the version that the running command was installed at. One built
// from a checkout has no sum, and nobody else can be expected to find it.
func Release() (version string, ok bool) {
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Path != Module || info.Main.Sum == "" {
		return "", false
	}
	return info.Main.Version, true
}

// Source is a folder of Shoal's source.
type Source struct {
	Dir string // absolute
	// Requirements is its go.mod after the first line, and Sums its go.sum.
	Requirements, Sums string
}

// ReadSource reads the folder that --engine names.
func ReadSource(dir string) (Source, error) {
	full, err := filepath.Abs(dir)
	if err != nil {
		return Source{}, err
	}
	module, _ := os.ReadFile(filepath.Join(full, "go.mod"))
	rest, ok := strings.CutPrefix(strings.ReplaceAll(string(module), "\r\n", "\n"), "module "+Module+"\n")
	sums, err := os.ReadFile(filepath.Join(full, "go.sum"))
	if !ok || err != nil {
		return Source{}, fmt.Errorf("--engine %s: this is not the source of Shoal, with its go.mod and go.sum", dir)
	}
	return Source{full, rest, string(sums)}, nil
}
