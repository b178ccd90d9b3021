package script_test

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/script"
)

const (
	surfaceFile = "testdata/surface.txt"
	surfaceHead = `# All that a script can name, which every release keeps. Each line is a name, " = " and what it is.
# A type shows the fields that a table may give without their names.
# To add the new names:  go test ./script -update
# That never changes a line. Edit one by hand only so that every old script still runs, as for a new optional argument.
`
)

// surface has what each name is.
type surface map[string]string

func TestTheRecordedSurfaceIsKept(t *testing.T) {
	now, recorded := surface{}, surface{}
	now.addAnnotated(annotations(t, script.Options{}))
	now.addGlobals(t)
	now.addWords(t)
	text, err := os.ReadFile(surfaceFile)
	if err != nil && !*script.Updating {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if name, what, ok := strings.Cut(strings.TrimSpace(line), " = "); ok && line[0] != '#' {
			recorded[name] = what
		}
	}
	for _, name := range slices.Sorted(maps.Keys(recorded)) {
		if what, ok := now[name]; !ok {
			t.Errorf("%s is gone", name)
		} else if what != recorded[name] {
			t.Errorf("%s has changed; see the top of %s\nwas %s\nnow %s", name, surfaceFile, recorded[name], what)
		}
	}
	out := surfaceHead
	for _, name := range slices.Sorted(maps.Keys(now)) {
		if _, ok := recorded[name]; !ok {
			if recorded[name] = now[name]; !*script.Updating {
				t.Errorf("%s is new; to promise it, run: go test ./script -update", name)
			}
		}
		out += name + " = " + recorded[name] + "\n"
	}
	if *script.Updating && !t.Failed() {
		if err := os.WriteFile(surfaceFile, []byte(out), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// addAnnotated adds the functions, values, events and fields, with their types.
func (s surface) addAnnotated(text string) {
	for block := range strings.SplitSeq(text, "\n\n") {
		var class, unnamed, typ, results, when string
		var params []string
		for line := range strings.Lines(block) {
			line, _, _ = strings.Cut(strings.TrimSpace(line), " # ")
			keyword, rest, _ := strings.Cut(line, " ")
			name, what, _ := strings.Cut(rest, " ")
			switch keyword {
			case "---@class":
				class = strings.TrimPrefix(rest, "shoal.")
				if class != strings.ToLower(class) { // and so is not a table of functions
					s["type "+class] = "{" + unnamed + "}"
				}
			case "---Needs":
				unnamed = strings.TrimSuffix(strings.TrimPrefix(rest, "no name: "), ".")
			case "---@field":
				s["field "+class+"."+strings.TrimSuffix(name, "?")] = what
			case "---@param":
				params = append(params, name+": "+what)
			case "---@return":
				results = ": " + rest
			case "---From:":
				when = strings.TrimSuffix(rest, ".")
			case "---@type":
				typ = rest
			case "---@overload":
				if m := regexp.MustCompile(`^fun\((event|name): "(\w+)"(?:, handler: (.*)\)|\): (.*))$`).FindStringSubmatch(rest); m != nil {
					s[strings.Replace(m[1], "name", "resource", 1)+" "+m[2]] = m[3] + m[4]
				}
			case "function":
				name, _, _ = strings.Cut(rest, "(")
				s["function "+name] = fmt.Sprintf("(%s)%s, from %s", strings.Join(params, ", "), results, when)
			default:
				if rest == "= nil" {
					s["value "+keyword] = typ
				}
			}
		}
	}
}

// addGlobals adds Lua's own libraries as a script finds them. It sees that the rest of
// what is found is annotated, and that each function and value that is annotated is found.
func (s surface) addGlobals(t *testing.T) {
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
	for name := range s {
		if kind, path, _ := strings.Cut(name, " "); kind == "function" || kind == "value" {
			main += "assert(" + strings.Replace(path, "Entity:", "e.", 1) + ")\n"
		}
	}
	for line := range strings.Lines(start(t, main+"end)").play(1).out.String()) {
		path, kind, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if !strings.HasPrefix(path, "shoal.") {
			s["global "+path] = kind
		} else if s["function "+path] == "" {
			t.Errorf("the annotations lack %s", path)
		}
	}
}

// addWords adds the strings that mean something to the engine, each if a script can use it.
func (s surface) addWords(t *testing.T) {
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
			s[kind.name+" "+word] = "word"
		}
	}
}
