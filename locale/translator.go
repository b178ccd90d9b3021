package locale

import (
	"fmt"
	"sync"

	"golang.org/x/text/language"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/ecs"
)

// Translator gives a game's messages in one of its languages. It reads the files when they are
// first needed, and again when its store reloads them. It is safe for several goroutines.
//
// It is outside the simulation, so ticks must not use it: they keep a [Message].
type Translator struct {
	store *asset.Store
	files *asset.Cache[*catalog]

	mu       sync.Mutex
	wanted   language.Tag
	version  uint64 // of the store, plus 1, when the rest was made; 0 if it must be made again
	catalog  *catalog
	err      error
	chain    []*messages
	fonts    []asset.ID
	resolved map[string]string // recent results of Resolve
	warned   map[string]bool   // the keys that were missing
}

// maxRemembered bounds each of a translator's maps.
const maxRemembered = 4096

// NewTranslator returns a translator of the messages among a store's files, in their base
// language: English, or without it the one that has the most.
func NewTranslator(store *asset.Store) *Translator {
	store.NewScope().Hold(store.ID(Folder)) // or a sweep would take the messages for unused
	return &Translator{store: store, files: asset.CacheOf(store, readCatalog), resolved: map[string]string{}, warned: map[string]bool{}}
}

// TranslatorOf returns the world's translator, and declares a write of it. It panics if
// render.Plugin has not been used.
func TranslatorOf(s ecs.Scope) *Translator {
	if !ecs.HasResource[Translator](s) {
		panic("locale: the world has no translator: use render.Plugin first")
	}
	return ecs.ResourceOf[Translator](s)
}

// lock takes the lock, and catches up with the files and the language.
func (t *Translator) lock() {
	t.mu.Lock()
	version := t.store.Version() + 1
	if version == t.version {
		return
	}
	now, err := t.files.Load(Folder)
	changed := now != t.catalog || t.version == 0
	t.version = version
	if !changed {
		return
	}
	t.catalog = now
	t.err = err
	t.chain = now.chain(t.wanted)
	t.fonts = nil
	for _, l := range t.chain {
		for _, font := range l.fonts {
			t.fonts = append(t.fonts, t.store.ID(font))
		}
	}
	clear(t.resolved)
	clear(t.warned)
}

// Err returns the fault of a file that could not be read. The other files are in use.
func (t *Translator) Err() error {
	t.lock()
	defer t.mu.Unlock()
	return t.err
}

// SetLanguage switches to the game's language that is nearest to a code such as "ko" or
// "pt-BR", or else to the base. With "" the code is that of the player's system. It fails, and
// changes nothing, for what is not the code of a language.
func (t *Translator) SetLanguage(code string) error {
	tag, err := language.Parse(code)
	if code == "" {
		tag = language.Make(systemLanguage())
	} else if err != nil {
		return fmt.Errorf("%q is not the code of a language, such as \"en\" or \"pt-BR\"", code)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if tag != t.wanted {
		t.wanted = tag
		t.version = 0
	}
	return nil
}

// Language is one of a game's languages.
type Language struct {
	Code string
	// Name is the file's "@name", or else the code.
	Name string
}

func (l *messages) language() Language { return Language{l.tag.String(), l.name} }

// Language returns the language in use. It is zero if the game has none.
func (t *Translator) Language() Language {
	t.lock()
	defer t.mu.Unlock()
	if len(t.chain) == 0 {
		return Language{}
	}
	return t.chain[0].language()
}

// Languages returns the game's languages, in order of code.
func (t *Translator) Languages() []Language {
	t.lock()
	defer t.mu.Unlock()
	list := make([]Language, len(t.catalog.languages))
	for i, l := range t.catalog.languages {
		list[i] = l.language()
	}
	return list
}

// Fonts returns the fallback fonts that the language's files name as "@fonts". Do not change the slice.
func (t *Translator) Fonts() []asset.ID {
	t.lock()
	defer t.mu.Unlock()
	return t.fonts
}

// Text returns the message of a key, filled as by [Format]. One that the language lacks comes
// from the base language. If that lacks it too, it is logged once, and the key stands in for it.
func (t *Translator) Text(key string, args ...Arg) string {
	t.lock()
	defer t.mu.Unlock()
	return t.text(key, args)
}

func (t *Translator) text(key string, args []Arg) string {
	for _, l := range t.chain {
		if e, ok := l.byKey[key]; ok {
			count, _ := valueOf(args, countName)
			return Format(e.pick(l.tag, count), args...)
		}
	}
	if !t.warned[key] && len(t.warned) < maxRemembered {
		t.warned[key] = true
		if t.err != nil {
			t.store.Logger().Warn("cannot read messages", "key", key, "error", t.err)
		} else {
			t.store.Logger().Warn("no message has this key", "key", key, "folder", Folder)
		}
	}
	return Format(key, args...)
}

// Resolve is [Translator.Text] for a [Message]. It does not allocate for a recent one.
func (t *Translator) Resolve(message string) string {
	t.lock()
	defer t.mu.Unlock()
	text, ok := t.resolved[message]
	if !ok {
		if len(t.resolved) >= maxRemembered {
			clear(t.resolved)
		}
		text = t.text(parseMessage(message))
		t.resolved[message] = text
	}
	return text
}
