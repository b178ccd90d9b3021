package script

import (
	"regexp"
	"strings"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/internal/tidy"
	"github.com/shoal/shoal/script/internal/lua/syntax"
)

// stringsOf returns the strings in a script's text. One that goes to a function of the engine's
// has the full name as its receiver, even if the script calls that by a short one.
func (p *program) stringsOf(file string) []syntax.Mention {
	data, _ := asset.ReadFile(p.files.store.FS(), file) // checkSyntax reports that
	text := string(tidy.Text(data))
	aliases := aliasesIn(text)
	mentions := syntax.Mentions(text)
	for i, s := range mentions {
		head, _, _ := strings.Cut(s.Receiver, ".")
		if full, ok := aliases[head]; ok && !s.Assigned {
			mentions[i].Receiver = full + s.Receiver[len(head):]
		}
	}
	return mentions
}

var (
	// assignment has the names of a statement, and its values up to any bracket or string.
	assignment = regexp.MustCompile(`(?m)^(?:[ \t]*local\s+)?(\w[\w, ]*)=([^\n;({\["']*.?)`)
	engineName = regexp.MustCompile(`^\s*(shoal(?:\.\w+)+)\s*(?:;|--|$)`)
)

// aliasesIn returns the short names that a script gives to parts of the engine, as in
// "local ui, t = shoal.ui, shoal.text.translate". It goes by the text, and knows no scopes.
func aliasesIn(text string) map[string]string {
	aliases := map[string]string{}
	for _, statement := range assignment.FindAllStringSubmatch(text, -1) {
		names := strings.Split(statement[1], ",")
		values := strings.Split(statement[2], ",")
		for i := range min(len(names), len(values)) {
			if value := engineName.FindStringSubmatch(values[i]); value != nil {
				aliases[strings.TrimSpace(names[i])] = value[1]
			}
		}
	}
	return aliases
}
