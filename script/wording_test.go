package script

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/internal/luaname"
	"github.com/shoal/shoal/internal/schema"
)

// luaPhrases rewords what a comment says of things that only Go has.
var luaPhrases = strings.NewReplacer(
	"he plugin", "he engine", "the zero Entity", "nil",
	"Its zero value is", "By default it is", "The zero value finds", "By default it finds",
	"is an id in Images", "names a picture", "is an id in Sounds, or zero for none", "names a sound", "is an id in Sounds", "names a sound",
	"is an id in Sheets", "names a sheet", "is an id in Maps", "names a map",
	"is the id in Images of a NewTarget", "names a picture", "With zero the", "With none the",
	"keeps App.Frame from", "keeps a frame from", " App.Play ignores it.", "",
	"those of PlayOptions", "as in shoal.sound.play", "given to Define", "given to shoal.behavior.tree",
	"Wander and GoHome", `"wander" and "home"`, "it is All", `it is "all"`, "means All", `means "all"`, "it is Default", `it is "default"`,
	" The events of a tick are in the order of Contacts, those of Contacts.AppendRigid first.", "",
	"the ray's Dir", "the ray's direction", "after Space.Cast", "after a cast", " Mesh.Key gives one.", "",
	"phase PreTick", `phase "pre_tick"`, "is a Wall", "is a wall",
	" A grid is plain data, so it can be a component; a copy made with = shares its cells. The zero value has none.", "",
	" Goroutines may share a grid while none changes it.", "",
	"when Options.Linger has passed", "when the time to linger has passed", " Start from Defaults.", "",
	"moves the View", "moves the view", "is an index into Output.Monitors", "is the number of a monitor",
	" Zero is no tint; draw.White.Fade(x) fades.", ` White is no tint, and "#ffffff80" fades it by half.`,
	"made by Spawn or Make", "made by shoal.map.spawn", "as draw.Smooth", `as "smooth"`, "a draw.Color", "a colour",
	" Start from Dark or Light and change what you like.", "", "Context.Scale", "shoal.ui.style.scale",
)

var (
	// goName matches a word with a capital, with any package before it and any fields after.
	goName = regexp.MustCompile(`\b(?:[a-z]+\.)?([A-Z]\w*)((?:\.[A-Z]\w*)*)`)
	// ofField is what follows a word that begins a sentence, if that is a field and not English.
	ofField = regexp.MustCompile(`^(,| is\b| are\b| and\b| or\b)`)
)

// wording turns the comments of the source into a script's terms.
type wording struct {
	types       []reflect.Type
	annotations string // with no comments
}

func hasField(t reflect.Type, name string) bool {
	if t.Kind() != reflect.Struct {
		return false
	}
	_, ok := t.FieldByName(name)
	return ok
}

// class returns Lua's name for the type of a Go name, or "". One of owner's package comes first.
func (w wording) class(owner reflect.Type, name string) (found string) {
	for _, t := range w.types {
		if t.Name() == name && (found == "" || t.PkgPath() == owner.PkgPath()) {
			found = shortName(schema.Of(t))
		}
	}
	if found != "" && !strings.Contains(w.annotations, "---@class shoal."+found+"\n") {
		return name
	}
	return found
}

// reword translates a comment on a type, or on one of its fields.
func (w wording) reword(owner reflect.Type, onField bool, text string) string {
	var out strings.Builder
	done := 0
	for _, m := range goName.FindAllStringSubmatchIndex(text, -1) {
		word, class := text[m[2]:m[3]], w.class(owner, text[m[2]:m[3]])
		startsSentence := m[0] == 0 || strings.HasSuffix(text[:m[0]], ". ")
		qualified := m[2] > m[0] || m[5] > m[4]
		out.WriteString(text[done:m[0]])
		done = m[1]
		switch own := hasField(owner, word); {
		case class != "" && (qualified || m[0] == 0 && !onField || !own && !startsSentence):
			out.WriteString(class)
		case startsSentence && m[0] > 0 && !ofField.MatchString(text[done:]) && (len(word) < 4 || !own):
			out.WriteString(word)
		case own || !startsSentence && slices.ContainsFunc(w.types, func(t reflect.Type) bool { return hasField(t, word) }):
			out.WriteString("`" + luaname.Of(word) + "`")
		default:
			out.WriteString(word)
		}
		for _, field := range strings.Split(text[m[4]:m[5]], ".")[1:] {
			out.WriteString("." + luaname.Of(field))
		}
	}
	return out.String() + text[done:]
}

func TestTheAnnotationsHaveNoNamesOfGos(t *testing.T) {
	a, err := shoal.New(shoal.Game{}, app.Config{Workers: 1})
	if err != nil {
		t.Fatal(err)
	}
	defer a.Close()
	text, err := Annotations(a, Options{})
	if err != nil {
		t.Fatal(err)
	}
	proper := strings.Fields("Lua Tiled LDtk Aseprite JSON CSV HUD UTF HMAC SHA256")
	code := regexp.MustCompile("`[^`]*`|\"[^\"]*\"|{[^}]*}")
	foreign := regexp.MustCompile(`(?i)\b(plugins?|goroutines?|structs?|zero value)\b`)
	for line := range strings.Lines(text) {
		prose, isComment := strings.CutPrefix(line, "---")
		if strings.HasPrefix(prose, "@") {
			_, prose, _ = strings.Cut(prose, " # ")
		}
		if !isComment {
			continue
		}
		prose, _, _ = strings.Cut(code.ReplaceAllString(prose, "code"), "Default: ")
		bad := foreign.FindString(prose)
		for _, m := range goName.FindAllStringSubmatchIndex(prose, -1) {
			word := prose[m[0]:m[1]]
			english := (m[0] == 0 || strings.HasSuffix(prose[:m[0]], ". ")) && word[1:] == strings.ToLower(word[1:])
			if !english && !slices.Contains(proper, word) && !strings.Contains(text, "---@class shoal."+word+"\n") {
				bad = word
			}
		}
		if bad != "" {
			t.Errorf("%s means nothing in Lua: reword it, at its source or in luaPhrases\n%s", bad, line)
		}
	}
}
