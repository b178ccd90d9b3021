package locale

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/nicksnyder/go-i18n/v2/i18n"
	"golang.org/x/text/feature/plural"
	"golang.org/x/text/language"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/internal/tidy"
)

// Folder is where a game's messages are, among its files.
const Folder = "locales"

// The keys that describe a language, and are no messages.
const (
	nameKey  = "@name"
	fontsKey = "@fonts"
)

// The limits of one file.
const (
	maxFileBytes = 32 << 20
	maxDepth     = 32
)

// catalog is the messages of all of a game's languages. It never changes.
type catalog struct {
	languages []*messages // in order of code
}

// messages is those of one language.
type messages struct {
	tag   language.Tag
	file  string // the first of its files
	name  string
	fonts []string
	byKey map[string]entry
}

type entry struct {
	*forms
	file string
}

// readCatalog reads the folder of messages, which need not exist. It is an [asset.Loader].
func readCatalog(fsys fs.FS, folder string) (*catalog, error) {
	c, faults := readFolder(fsys, folder)
	return c, cmp.Or(faults...)
}

// readFolder returns what it could read, and the fault of each file that it could not.
func readFolder(fsys fs.FS, folder string) (c *catalog, faults []error) {
	if dir, err := fsys.Open(folder); err == nil { // so that a store watches for new files
		_ = dir.Close()
	}
	c = new(catalog)
	entries, _ := fs.ReadDir(fsys, folder)
	for _, e := range entries {
		if e.IsDir() || strings.HasPrefix(e.Name(), ".") {
			continue
		}
		file := path.Join(folder, e.Name())
		var err error
		switch tidy.Ext(file) {
		case ".json":
			err = c.read(fsys, file)
		case ".toml", ".yaml", ".yml", ".po":
			if !slices.ContainsFunc(entries, isJSON) {
				err = asset.Errorf(file, 0, "messages must be JSON, as in %s/en.json", folder)
			}
		}
		if err != nil {
			faults = append(faults, err)
		}
	}
	slices.SortFunc(c.languages, func(a, b *messages) int { return cmp.Compare(a.tag.String(), b.tag.String()) })
	return c, faults
}

func isJSON(e fs.DirEntry) bool { return tidy.Ext(e.Name()) == ".json" }

// read adds the messages of a file named as "ko.json" or "dialogue.pt-BR.json".
func (c *catalog) read(fsys fs.FS, file string) error {
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	tag, err := language.Parse(stem[strings.LastIndexByte(stem, '.')+1:])
	if err != nil {
		return asset.Errorf(file, 0, "its name must end in a language's code, as in en.json or menus.pt-BR.json")
	}
	list, err := readMessages(fsys, file)
	if err != nil {
		return err
	}
	l := c.exact(tag)
	if l == nil {
		l = &messages{tag: tag, file: file, name: tag.String(), byKey: map[string]entry{}}
		c.languages = append(c.languages, l)
	}
	for _, m := range list {
		if err := l.add(file, m); err != nil {
			return &asset.Error{File: file, Err: err}
		}
	}
	return nil
}

// readMessages returns the messages of a file, in order of key.
func readMessages(fsys fs.FS, file string) ([]*i18n.Message, error) {
	text, err := asset.ReadText(fsys, file)
	if err != nil {
		return nil, err
	}
	if len(text) > maxFileBytes {
		return nil, asset.Errorf(file, 0, "is larger than the limit of %d MiB: split it, as in part2.en.json", maxFileBytes>>20)
	}
	if !utf8.Valid(text) {
		return nil, asset.Errorf(file, 0, "is not UTF-8: save it as that")
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, nil
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage))); ok {
		return nil, asset.Errorf(file, tidy.LineAt(text, syntax.Offset-1), "this is not JSON: %v", syntax)
	}
	tokens := json.NewDecoder(bytes.NewReader(text))
	if err := checkValue(tokens, 0); err != nil {
		return nil, &asset.Error{File: file, Line: tidy.LineAt(text, tokens.InputOffset()), Err: err}
	}
	list, err := i18n.ParseMessageBytes(text, json.Unmarshal)
	if err != nil && strings.Contains(err.Error(), "reserved keys") {
		err = fmt.Errorf(`%w: those are the fields of one message, so write such a key in full, as "sword.description"`, err)
	}
	if err != nil {
		return nil, &asset.Error{File: file, Err: err}
	}
	slices.SortFunc(list, func(a, b *i18n.Message) int { return cmp.Compare(a.ID, b.ID) })
	return list, nil
}

// checkValue reads a value of well-formed JSON, for the faults that decoding would pass over
// or give no line for.
func checkValue(tokens *json.Decoder, depth int) error {
	token, err := tokens.Token()
	opening, nested := token.(json.Delim)
	_, isText := token.(string)
	switch {
	case err != nil || isText || token == nil:
		return err
	case !nested:
		return fmt.Errorf("%v is not a message: put it in quotes", token)
	case depth == maxDepth:
		return fmt.Errorf("it nests past the limit of %d levels", maxDepth)
	}
	seen := map[json.Token]bool{}
	for tokens.More() {
		if opening == '{' {
			key, _ := tokens.Token()
			if seen[key] {
				return fmt.Errorf("the key %q is given twice", key)
			}
			seen[key] = true
		}
		if err := checkValue(tokens, depth+1); err != nil {
			return err
		}
	}
	_, err = tokens.Token()
	return err
}

func (l *messages) add(file string, m *i18n.Message) error {
	f := formsOf(m)
	earlier, taken := l.byKey[m.ID]
	switch {
	case m.ID == nameKey:
		l.name = m.Other
	case m.ID == fontsKey:
		for font := range strings.SplitSeq(m.Other, ",") {
			if font = strings.TrimSpace(font); font != "" {
				l.fonts = append(l.fonts, font)
			}
		}
	case m.ID == "" || strings.HasSuffix(m.ID, "."):
		return fmt.Errorf("the message %.40q has no key: give each line of a list one", m.Other)
	case *f == forms{}: // not translated yet
	case taken:
		return fmt.Errorf("the key %q is also in %s", m.ID, earlier.file)
	case f[plural.Other] == "":
		// Some languages have no "other" for whole numbers, so their files may leave it out.
		f[plural.Other] = cmp.Or(m.Many, m.Few, m.Two, m.One, m.Zero)
		fallthrough
	default:
		l.byKey[m.ID] = entry{f, file}
	}
	return nil
}

func (c *catalog) exact(tag language.Tag) *messages {
	for _, l := range c.languages {
		if l.tag == tag {
			return l
		}
	}
	return nil
}

// base returns the language that the others fall back on: English, or without it the one
// with the most messages. It is nil if there are none.
func (c *catalog) base() *messages {
	if english := c.exact(language.English); english != nil || len(c.languages) == 0 {
		return english
	}
	return slices.MaxFunc(c.languages, func(a, b *messages) int { return cmp.Compare(len(a.byKey), len(b.byKey)) })
}

// chain returns where a reader of a language looks for a message, in order: the nearest of the
// game's languages, those that it is a variety of, and the base.
func (c *catalog) chain(wanted language.Tag) (chain []*messages) {
	if len(c.languages) == 0 {
		return nil
	}
	nearest := c.exact(wanted)
	if nearest == nil && wanted != language.Und {
		tags := make([]language.Tag, len(c.languages))
		for i, l := range c.languages {
			tags[i] = l.tag
		}
		if _, i, confidence := language.NewMatcher(tags).Match(wanted); confidence != language.No {
			nearest = c.languages[i]
		}
	}
	if nearest != nil {
		chain = c.withParents(nearest)
	}
	return append(chain, c.base())
}

// withParents returns a language and then those that it is a variety of, as "pt" for "pt-BR".
func (c *catalog) withParents(l *messages) (list []*messages) {
	for tag := l.tag; tag != language.Und; tag = tag.Parent() {
		if parent := c.exact(tag); parent != nil {
			list = append(list, parent)
		}
	}
	return list
}
