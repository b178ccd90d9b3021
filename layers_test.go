package shoal_test

import (
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/shoal/shoal"

// layers lists the packages from the lowest layer up, by their first folder.
func layers() []string {
	return []string{
		"geom graph event jobs asset noise",
		"ecs spatial nav draw tiled aseprite",
		"app online locale",
		"motion input audio lobby",
		"collision render save replay server",
		"tilemap scene ui physics",
		"gameplay behavior netplay",
		"window script inspector",
		"launch",
		".",
		"demos examples bench docs",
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

func layerOf(name string) int {
	return slices.IndexFunc(layers(), func(list string) bool { return slices.Contains(strings.Fields(list), name) })
}

// list returns, for each package of the module, a field of `go list`.
func list(t *testing.T, field string) map[string][]string {
	packages := map[string][]string{}
	for _, env := range [][]string{nil, {"GOOS=js", "GOARCH=wasm"}} { // some files are a browser's alone
		cmd := exec.Command("go", "list", "-e", "-f", `{{.ImportPath}} {{join .`+field+` " "}}`, "./...")
		cmd.Env = append(cmd.Environ(), env...)
		out, err := cmd.Output()
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(out)) {
			words := strings.Fields(line)
			packages[words[0]] = append(packages[words[0]], words[1:]...)
		}
	}
	if len(packages[module]) == 0 {
		t.Fatalf("go list gave %q", packages)
	}
	return packages
}

// An internal package has no layer: what it reaches counts against each of its users, so
// it can import nothing above any of them.
func TestPackagesReachOnlyLowerLayers(t *testing.T) {
	for path, deps := range list(t, "Deps") {
		name, _ := folder(path)
		if name == "internal" {
			continue
		}
		if layerOf(name) < 0 {
			t.Errorf("%s has no layer: add it to this test and to docs/architecture.md", path)
		}
		for _, dep := range deps {
			other, ours := folder(dep)
			games := layerOf(name) == layerOf("bench") && (other == "demos" || other == "examples") // benchmarks time the games
			if ours && other != name && other != "internal" && !games && layerOf(other) >= layerOf(name) {
				t.Errorf("%s reaches %s, which is not in a lower layer", path, dep)
			}
		}
	}
}

// A package that nothing but tests import is a test tool, and may stay at the top.
func TestWhatOnePackageAloneUsesLivesUnderIt(t *testing.T) {
	const top = module + "/internal/"
	users := map[string]map[string]bool{}
	for path, imports := range list(t, "Imports") {
		user, _ := folder(path)
		if user == "internal" {
			user = path
		}
		for _, dep := range imports {
			if strings.HasPrefix(dep, top) && !strings.HasPrefix(dep, top+"testtool") {
				if users[dep] == nil {
					users[dep] = map[string]bool{}
				}
				users[dep][user] = true
			}
		}
	}
	for path, set := range users {
		if len(set) == 1 {
			t.Errorf("only %s uses %s: move it there", slices.Collect(maps.Keys(set))[0], path)
		}
	}
}

func TestGamesUseOnlyThePublicAPI(t *testing.T) {
	for path, imports := range list(t, "Imports") {
		name, _ := folder(path)
		for _, dep := range imports {
			if other, ours := folder(dep); ours && other == "internal" && layerOf(name) == layerOf("demos") {
				t.Errorf("%s imports %s", path, dep)
			}
		}
	}
}

func TestOnlyOnePackageReachesEachHeavyDependency(t *testing.T) {
	for path, deps := range list(t, "Deps") {
		name, _ := folder(path)
		for library, owner := range map[string]string{"github.com/hajimehoshi/ebiten/v2": "window"} {
			allowed := name == owner || name == "internal" || name == "bench" || slices.Contains(deps, module+"/"+owner)
			if slices.Contains(deps, library) && !allowed {
				t.Errorf("%s reaches %s other than through %s", path, library, owner)
			}
		}
	}
}

func TestOnlyTheFleetImportsNATSAndNoPageLinksIt(t *testing.T) {
	for path, imports := range list(t, "Imports") {
		isNATS := func(dep string) bool { return strings.Contains(dep, "/nats-io/") }
		if want := path == module+"/server/fleet"; slices.ContainsFunc(imports, isNATS) != want {
			t.Errorf("%s imports NATS: %t, want %t", path, !want, want)
		}
	}
	page := exec.Command("go", "list", "-deps", "./demos/parcel")
	page.Env = append(page.Environ(), "GOOS=js", "GOARCH=wasm")
	deps, err := page.Output()
	if err != nil || !strings.Contains(string(deps), module+"/netplay\n") || strings.Contains(string(deps), "/nats-io/") {
		t.Errorf("a page of an online game reaches:\n%s%v", deps, err)
	}
}

func TestAGameThatNeverGoesOnlineLinksNoServer(t *testing.T) {
	deps := list(t, "Deps")
	for _, network := range []string{
		module + "/netplay", module + "/server", "github.com/prometheus/client_golang/prometheus", "github.com/coder/websocket",
	} {
		if slices.Contains(deps[module+"/examples/first"], network) {
			t.Errorf("examples/first reaches %s", network)
		}
		if !slices.Contains(deps[module+"/demos/parcel"], network) {
			t.Errorf("demos/parcel, which goes online, does not reach %s", network)
		}
	}
	if testing.Short() {
		return
	}
	program := filepath.Join(t.TempDir(), "first")
	if out, err := exec.Command("go", "build", "-o", program, "./examples/first").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	symbols, err := exec.Command("go", "tool", "nm", program).Output()
	if err != nil {
		t.Fatal(err)
	}
	for symbol, want := range map[string]bool{module + "/launch.Main": true, "net/http.(*Server)": false, "prometheus": false} {
		if strings.Contains(string(symbols), symbol) != want {
			t.Errorf("examples/first links %s: %t, want %t", symbol, !want, want)
		}
	}
}
