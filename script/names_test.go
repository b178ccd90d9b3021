package script_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/script"
)

// Each annotated function and value exists, and all that a script finds under shoal is annotated.
func TestTheAnnotationsMatchTheGlobals(t *testing.T) {
	main := `local function list(path, t)
		for name, v in pairs(t) do
			if type(v) == "table" and pcall(setmetatable, v, getmetatable(v)) and v ~= _G and v ~= package.loaded then
				list(path .. name .. ".", v)
			else
				print(path .. name, type(v))
			end
		end
	end
	list("", _G)
	shoal.on("start", function() local e = shoal.spawn{}` + "\n"
	annotated := map[string]bool{}
	declaration := regexp.MustCompile(`(?m)^(?:function ([\w.:]+)\(|([\w.]+) = nil)`)
	for _, m := range declaration.FindAllStringSubmatch(annotations(t, script.Options{}), -1) {
		path := m[1] + m[2]
		annotated[path] = true
		main += "assert(" + strings.Replace(path, "Entity:", "e.", 1) + ")\n"
	}
	for line := range strings.Lines(start(t, main+"end)").play(1).out.String()) {
		path, _, _ := strings.Cut(line, "\t")
		if strings.HasPrefix(path, "shoal.") && !annotated[path] {
			t.Errorf("the annotations lack %s", path)
		}
	}
}

func TestAScriptCanUseEachBuiltInName(t *testing.T) {
	inTree := func(node string) string {
		return `shoal.behavior.tree("t", ` + node + `)` + onStart(`shoal.spawn{Agent = "t", Position = {}, Velocity = {}, Sight = {}, Walker = {}}`)
	}
	for _, kind := range []struct{ name, words, main string }{
		{"action", "move ui_move ui_accept ui_back", inPhase("frame", `shoal.input.down("WORD")`)},
		{"ease", "linear in out smooth back elastic bounce", onStart(`shoal.spawn{Rotation = 0, Tween = {field = "Rotation.angle", seconds = 1, ease = "WORD"}}`)},
		{"font", "bold mono pixel", inPhase("hud", `shoal.draw.measure("", {font = "WORD"})`)},
		{"layer", "default all", onStart(`shoal.spawn{Collider = {mask = "WORD"}}`)},
		{"node", "wait chance sees chase flee wander home", inTree(`"WORD"`)},
		{"node", "sequence selector parallel not optional repeat retry cooldown timeout", inTree(`{"WORD", "wait"}`)},
		{"node", "if", inTree(`{"WORD", "wait", "wait"}`)},
		{"key", "x y width height min max", onStart(`shoal.spawn{Sprite = {src = {WORD = 1}}}`)},
		{"key", "r g b a", onStart(`shoal.spawn{Sprite = {tint = {WORD = 1}}}`)},
	} {
		for word := range strings.FieldsSeq(kind.words) {
			g, err := load(t, shoal.Game{Files: folder(strings.ReplaceAll(kind.main, "WORD", word))}, app.Config{Workers: 1}, script.Options{})
			if err == nil {
				err = g.Play()
			}
			if err == nil {
				err = g.Draw()
			}
			if err != nil {
				t.Errorf("%s %s: %v", kind.name, word, err)
			}
		}
	}
}
