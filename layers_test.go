package shoal_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/shoal/shoal"

// floors lists the packages from the lowest floor up, by their first folder.
func floors() []string {
	return []string{
		"geom graph event jobs asset",
		"ecs spatial nav draw tiled aseprite",
		"app",
		"motion input audio",
		"collision render save replay",
		"tilemap scene ui",
		"gameplay behavior netplay",
		"window script inspector",
		".",
		"demos examples bench",
		"cmd",
	}
}

// folder returns the first folder of one of the module's packages.
func folder(path string) (name string, ours bool) {
	if path == module {
		return ".", true
	}
	path, ours = strings.CutPrefix(path, module+"/")
	name, _, _ = strings.Cut(path, "/")
	return name, ours
}

func floorOf(name string) int {
	return slices.IndexFunc(floors(), func(list string) bool { return slices.Contains(strings.Fields(list), name) })
}

// list returns, for each package of the module, a field of `go list`.
func list(t *testing.T, field string) map[string][]string {
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .`+field+` " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	packages := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		words := strings.Fields(line)
		packages[words[0]] = words[1:]
	}
	if len(packages[module]) == 0 {
		t.Fatalf("go list gave %q", out)
	}
	return packages
}

// An internal package has no floor: what it reaches counts against its importers.
func TestPackagesReachOnlyLowerFloors(t *testing.T) {
	for path, deps := range list(t, "Deps") {
		name, _ := folder(path)
		if name == "internal" {
			continue
		}
		if floorOf(name) < 0 {
			t.Errorf("%s has no floor: add it to this test and to docs/architecture.md", path)
		}
		for _, dep := range deps {
			other, ours := folder(dep)
			games := floorOf(name) == floorOf("bench") && (other == "demos" || other == "examples") // benchmarks time the games
			if ours && other != name && other != "internal" && !games && floorOf(other) >= floorOf(name) {
				t.Errorf("%s reaches %s, which is not on a lower floor", path, dep)
			}
		}
	}
}

func TestGamesUseOnlyThePublicAPI(t *testing.T) {
	for path, imports := range list(t, "Imports") {
		name, _ := folder(path)
		for _, dep := range imports {
			if other, ours := folder(dep); ours && other == "internal" && floorOf(name) == floorOf("demos") {
				t.Errorf("%s imports %s", path, dep)
			}
		}
	}
}

func TestOnlyOnePackageReachesEachHeavyDependency(t *testing.T) {
	for path, deps := range list(t, "Deps") {
		name, _ := folder(path)
		for library, owner := range map[string]string{"github.com/hajimehoshi/ebiten/v2": "window", "github.com/yuin/gopher-lua": "script"} {
			allowed := name == owner || name == "internal" || name == "bench" || slices.Contains(deps, module+"/"+owner)
			if slices.Contains(deps, library) && !allowed {
				t.Errorf("%s reaches %s other than through %s", path, library, owner)
			}
		}
	}
}
