package script

import (
	"fmt"
	"strings"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/locale"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

type textSpan struct {
	bind.InOrder
	// It is never read as markup.
	Text  string `lua:"string|number"`
	Color draw.Color
	// A picture before the text, named as in the tag.
	Icon                      string
	Bold, Italic, Wave, Shake bool
}

// maxFallbacks is what render.Fonts takes.
const maxFallbacks = 100

func (p *program) textAPI() []bind.Func {
	const values = "values?: table<string, string|number>"
	const settings = bind.Loading | outside
	fonts := render.FontsOf(p.world)
	translator := locale.TranslatorOf(p.world)
	return []bind.Func{
		def("shoal.text.translate(key: string, "+values+"): string", outside,
			"Returns a message of the folder locales in the player's language, with each {name} filled from the values.\n"+
				"The value count picks the plural form. A tick cannot know the language: it uses shoal.text.message.",
			p.filling(func(key string, args ...locale.Arg) string {
				p.Check(translator.Err())
				if len(args) == 0 {
					return translator.Resolve(key)
				}
				return translator.Text(key, args...)
			})),
		def("shoal.text.message(key: string, "+values+"): string", bind.Always,
			"Returns a key and its values as one string, in no language, for a Text with translate = true or for shoal.text.translate.",
			p.filling(locale.Message)),
		def("shoal.text.format(pattern: string, "+values+"): string", bind.Always,
			"Fills each {name} of a pattern. A value is never read as markup.", p.filling(locale.Format)),
		def("shoal.text.escape(text: string|number)", bind.Always, "Returns a text that shows as it is when it is joined to markup.", in1out1(render.Escape)),
		def("shoal.text.spans(spans)", bind.Always, `Returns the markup for a list such as {{"Hi, "}, {name, bold = true}}.`, spansMarkup),
		def("shoal.text.length(text: string|number, style?)", bind.Always, "Returns the reveal at which all of a text shows: its graphemes and icons.",
			in2out1(func(text string, style render.TextStyle) int {
				p.VM.Charge(10 * len(text))
				return fonts.Length(text, style)
			})),
		def("shoal.text.set_language(code?)", settings,
			`Switches to the game's language that is nearest to a code such as "ko", or with none to that of the player's system.`, translator.SetLanguage),
		def("shoal.text.language()", outside, "Returns the code and the name of the language in use.",
			func() (code, name string) {
				l := translator.Language()
				return l.Code, l.Name
			}),
		def("shoal.text.languages()", settings, "Returns the game's languages, in order of code.", translator.Languages),
		def("shoal.text.set_fallbacks(font, fallbacks)", settings, "Says where to look for the characters that a font lacks. The default font is nil.",
			func(font asset.ID, fallbacks []asset.ID) error {
				if len(fallbacks) > maxFallbacks {
					return fmt.Errorf("a font may have at most %d fallbacks", maxFallbacks)
				}
				fonts.SetFallbacks(font, fallbacks...)
				return nil
			}),
		def("shoal.text.set_bold(font, bold)", settings, "Says which font shows the bold text of another.", fonts.SetBold),
	}
}

// filling returns a function of Lua that takes a text and a table of values for its placeholders.
func (p *program) filling(fill func(text string, args ...locale.Arg) string) func(*vm.VM) int {
	var args []locale.Arg
	return func(l *vm.VM) int {
		l.StringArg(1)
		text := p.Text(l.Arg(1)) // a copy, as the translator may keep it
		args = args[:0]
		if table := l.Arg(2); bind.IsTable(table) {
			for name, v := range p.Pairs(table) {
				args = append(args, p.placeholderValue(name, v))
			}
		} else if table != vm.Nil {
			p.Check(bind.Wanted("a table of values, such as {count = 3}", table))
		}
		result := fill(text, args...)
		l.Charge(100 + len(result))
		return l.Return(l.String(result))
	}
}

func (p *program) placeholderValue(name, v vm.Value) locale.Arg {
	if !v.IsString() && !v.IsNumber() {
		p.Check(bind.Within(p.Describe(name), bind.Wanted("a string or a number", v)))
	}
	return locale.String(p.Describe(name), p.Describe(v))
}

func spansMarkup(spans []textSpan) string {
	var out strings.Builder
	for _, s := range spans {
		out.WriteString(render.Spans(render.Span{
			Text: s.Text, Icon: s.Icon, Color: s.Color,
			Bold: s.Bold, Italic: s.Italic, Wave: s.Wave, Shake: s.Shake,
		}))
	}
	return out.String()
}
