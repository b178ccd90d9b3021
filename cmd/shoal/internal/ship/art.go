package ship

import (
	"bytes"
	"encoding/json"
	"html"
	"strings"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/internal/filekind"
	"github.com/shoal/shoal/internal/tidy"
)

// An Aseprite document may be an asset, or only the source of one. These functions find out which.

func isReadableArt(name string) bool {
	format := filekind.Of(name)
	return format.Is(filekind.Layered) && !format.Is(filekind.Foreign)
}

// noteArt keeps the documents that a map, a tileset or a file of data names.
func (g *collector) noteArt(file string, data []byte) {
	text := tidy.Text(data)
	if bytes.Contains(text, []byte(`"spriteSourceSize"`)) { // an export names its frames after its source
		return
	}
	separators := "\"\n"
	if tidy.Ext(file) == ".csv" {
		separators += ",;\t"
	}
	for field := range bytes.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		if bytes.IndexByte(field, '.') < 0 {
			continue
		}
		name, _ := filekind.Split(strings.TrimSpace(string(field)))
		if isReadableArt(name) {
			for _, spelling := range []string{name, html.UnescapeString(name), unescapeJSON(name)} {
				g.named[asset.IDOf(spelling)] = file
				g.named[asset.IDOf(asset.Resolve(file, spelling))] = file
			}
		}
	}
}

// unescapeJSON returns what the inside of a JSON string stands for.
func unescapeJSON(text string) string {
	_ = json.Unmarshal([]byte(`"`+text+`"`), &text) // anything else stays as it is
	return text
}

// noteComputedArt keeps the ends of names that some code puts together, as in
// "art/" .. name .. ".aseprite" or "art/%s_walk.aseprite".
func (g *collector) noteComputedArt(file string, code []byte) {
	for field := range bytes.FieldsFuncSeq(code, func(r rune) bool { return strings.ContainsRune("\"'`\n", r) }) {
		name, _ := filekind.Split(string(field))
		if !isReadableArt(name) {
			continue
		}
		if strings.Contains(name, "%") {
			name = tidy.Ext(name)
		}
		if strings.ContainsRune("._-/", rune(name[0])) {
			g.artEndings[strings.ToLower(name)] = file
		}
	}
}

// codeBuildingName returns the file of code that may put a document's name together, or "".
func (g *collector) codeBuildingName(name string) string {
	for i := range name {
		if code := g.artEndings[strings.ToLower(name[i:])]; code != "" {
			return code
		}
	}
	return ""
}
