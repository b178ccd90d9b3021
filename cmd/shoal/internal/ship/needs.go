package ship

import (
	"bytes"
	"regexp"
	"testing/fstest"

	"github.com/shoal/shoal/internal/sniff"
	"github.com/shoal/shoal/internal/tidy"
)

// needs is the parts of the engine that a Lua game may come to use. Such a game runs only the
// scripts, and reads only the files, that are packed with it. In doubt, a part is needed.
type needs struct {
	network, inspector bool
	// The rest are readers: see package linked. Charsets is for XML that is not in Unicode.
	fonts, images, sounds, maps, charsets bool
}

// tags returns the build tags that leave out the other parts.
func (n needs) tags() (tags []string) {
	for _, part := range []struct {
		needed bool
		tag    string
	}{
		{n.network, "offline"}, {n.inspector, "noinspector"}, {n.fonts, "nofonts"}, {n.images, "noimages"},
		{n.sounds, "nosounds"}, {n.maps, "nomaps"}, {n.charsets, "unicodexml"},
	} {
		if !part.needed {
			tags = append(tags, part.tag)
		}
	}
	return tags
}

// needsOf goes by what files hold, as the readers do, and not by their names.
func (o Options) needsOf(files fstest.MapFS) needs {
	n := needs{inspector: o.Inspector}
	c := newClues()
	for _, file := range files {
		switch sniff.MediumOf(file.Data) {
		case sniff.Font:
			n.fonts = true
		case sniff.Image:
			n.images = n.images || !bytes.HasPrefix(file.Data, []byte("\x89PNG"))
		case sniff.Sound:
			n.sounds = n.sounds || !isPlainWAV(file.Data)
		default:
			n.noteText(c, tidy.Text(file.Data))
			if bytes.IndexByte(file.Data, 0) >= 0 { // it may be a BMP, or an MP3 with no tag
				n.images = true
				n.sounds = true
			}
		}
		n.charsets = n.charsets || c.declaresCharset(file.Data)
	}
	n.images = n.images || n.maps // which may hold their own
	return n
}

// clues are the patterns by which a file asks for a part.
type clues struct{ network, maps, encoding, unicode *regexp.Regexp }

func newClues() clues {
	return clues{
		network:  regexp.MustCompile(`\b(net|lobby)\b`),
		maps:     regexp.MustCompile(`<(map|tileset)\b|"(tilewidth|jsonVersion|maps|patterns)"`),
		encoding: regexp.MustCompile(`(?i)<\?xml[^>]*encoding\s*=\s*["']([^"']*)`),
		unicode:  regexp.MustCompile(`(?i)^utf-(8|16.*)$`),
	}
}

// noteText notes what a text asks for. Any text may be a script, as Fennel's files are.
func (n *needs) noteText(c clues, text []byte) {
	n.network = n.network || c.network.Match(text)
	n.inspector = n.inspector || bytes.Contains(bytes.ToLower(text), []byte("inspector"))
	isMarkup := bytes.IndexAny(bytes.TrimSpace(text), "<{") == 0
	n.maps = n.maps || isMarkup && c.maps.Match(text)
}

func (c clues) declaresCharset(data []byte) bool {
	for _, match := range c.encoding.FindAllSubmatch(data[:min(len(data), 4096)], -1) {
		if !c.unicode.Match(match[1]) {
			return true
		}
	}
	return false
}

// isPlainWAV reports whether a sound is a WAV of integers or floats. One may hold an MP3.
func isPlainWAV(data []byte) bool {
	if !bytes.HasPrefix(data, []byte("RIFF")) {
		return false
	}
	// A format chunk has its size, and then its encoding. Joined files have one each.
	for _, chunk := range bytes.Split(data, []byte("fmt "))[1:] {
		if len(chunk) < 6 || string(chunk[4:6]) != "\x01\x00" && string(chunk[4:6]) != "\x03\x00" {
			return false
		}
	}
	return true
}
