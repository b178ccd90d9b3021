// Package luaname gives the names that Go's fields have in Lua.
package luaname

import (
	"slices"
	"strings"
	"unicode"
)

// Of turns a Go name into a Lua one: FlipX into flip_x, GID into gid, and For,
// which would be a keyword, into for_.
func Of(name string) string {
	var out strings.Builder
	runes := []rune(strings.ReplaceAll(name, "VSync", "Vsync"))
	for i, r := range runes {
		if i > 0 && unicode.IsUpper(r) && (!unicode.IsUpper(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1])) {
			out.WriteByte('_')
		}
		out.WriteRune(unicode.ToLower(r))
	}
	if slices.Contains(strings.Fields(keywords), out.String()) {
		out.WriteByte('_')
	}
	return out.String()
}

const keywords = "and break do else elseif end false for function goto if in local nil not or repeat return then true until while"
