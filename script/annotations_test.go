package script_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/internal/testtool"
	"github.com/shoal/shoal/script"
)

func annotations(t *testing.T, options script.Options) string {
	t.Helper()
	text, err := script.Annotations(plainApp(t, shoal.Game{}), options)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestAnnotationsDescribeWhatAGameExposes(t *testing.T) {
	text := annotations(t, script.Options{Expose: []script.Binding{
		script.Component[Fuel](), script.Event[Docked](), script.Resource[Weather](),
		script.Function("game.ask(who, times?)", "Asks.", func(string, int) (bool, error) { return true, nil }),
	}})
	start(t, `assert(loadfile("api.lua"))`, "api.lua", text)
	wanted := []string{
		"---Asks.\n---\n---From: a tick.\n---@param who string\n---@param times? integer\n---@return boolean\nfunction game.ask(who, times) end\n",
		"---@class shoal.Fuel\n---@field litres? number\n", "---@field Fuel shoal.Fuel|number|boolean\n",
		"---@field rest? number # `rest` is how long it stops at each point.\n",
		"---@field Docked? fun(self: shoal.Entity, event: shoal.Docked)\n", `---@overload fun(name: "Weather"): shoal.Weather` + "\n",
	}
	for _, line := range regexp.MustCompile(`(?m)^---@.*`).FindAllString(text, -1) {
		line, _, _ = strings.Cut(line, " # ")
		for _, class := range regexp.MustCompile(`shoal\.[A-Z]\w*`).FindAllString(line, -1) {
			if !strings.Contains(text, "---@alias "+class+" ") {
				wanted = append(wanted, "---@class "+class+"\n")
			}
		}
	}
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("the annotations lack %q", want)
		}
	}
}

// mistakes has one on each line, which an editor should point out.
const mistakes = `shoal.spwan {}
shoal.spawn { Sprite = { blend = "ad" } }
shoal.system("s", { phase = "update" }, print)
shoal.draw.circle(1, 2)
shoal.script("s", { Died = function(_, event) print(event.kiler) end })
shoal.on("loaded", function(event) print(event.slto) end)
`

func TestTheLanguageServerPassesTheGamesAndFindsMistakes(t *testing.T) {
	t.Parallel()
	server, dir := testtool.Need(t, "lua-language-server"), t.TempDir()
	files := map[string]string{
		"shoal.lua": annotations(t, script.Options{}), "mistakes.lua": mistakes,
		// The games know that what they find is there.
		".luarc.json": `{"runtime.version": "Lua 5.1", "diagnostics.disable": ["need-check-nil"]}`,
	}
	for _, pattern := range []string{"../demos/*/*.lua", "../examples/tutorial/*/*.lua", "../cmd/shoal/starter/lua/*.lua", "testdata/*.lua"} {
		paths, _ := filepath.Glob(pattern)
		if len(paths) == 0 {
			t.Fatalf("no file is %s", pattern)
		}
		for _, path := range paths {
			files[filepath.Base(filepath.Dir(path))+"-"+filepath.Base(path)] = readFile(t, path)
		}
	}
	for i, program := range slices.Concat(luaBlocks(t, "../docs/lua.md"), luaBlocks(t, "../docs/sequences.md"), luaBlocks(t, "../docs/data.md")) {
		files[fmt.Sprint("manual-", i+1, ".lua")] = program
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	work := t.TempDir()
	report := filepath.Join(work, "report.json")
	out, _ := exec.CommandContext(t.Context(), server, "--check", dir, "--check_format=json", "--check_out_path", report, // it fails, for the mistakes
		"--logpath", work, "--metapath", work).CombinedOutput()
	var found map[string][]struct {
		Message string
		Range   struct{ Start struct{ Line int } }
	}
	if err := json.Unmarshal([]byte(readFile(t, report)), &found); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	caught := map[int]bool{}
	for file, problems := range found {
		for _, p := range problems {
			if filepath.Base(file) == "mistakes.lua" {
				caught[p.Range.Start.Line] = true
			} else {
				t.Errorf("%s:%d: %s", filepath.Base(file), p.Range.Start.Line+1, p.Message)
			}
		}
	}
	for i, line := range strings.Split(strings.TrimSpace(mistakes), "\n") {
		if !caught[i] {
			t.Errorf("it finds nothing wrong with %s", line)
		}
	}
}
