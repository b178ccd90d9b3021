package locale_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/nicksnyder/go-i18n/v2/i18n"
	"golang.org/x/text/language"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/locale"
)

// folder has files of messages, as pairs of name and text.
func folder(pairs ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for i := 0; i < len(pairs); i += 2 {
		files["locales/"+pairs[i]] = &fstest.MapFile{Data: []byte(pairs[i+1])}
	}
	return files
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func Example() {
	store := asset.NewStore(folder(
		"en.json", `{"coins": {"one": "{name} has a coin", "other": "{name} has {count} coins"}}`,
		"ko.json", `{"coins": "{name}: 동전 {count}개"}`))
	translator := locale.NewTranslator(store)

	fmt.Println(translator.Text("coins", locale.String("name", "Mina"), locale.Count(1)))
	if err := translator.SetLanguage("ko"); err != nil {
		panic(err)
	}
	fmt.Println(translator.Resolve(locale.Message("coins", locale.String("name", "A&B=C"), locale.Count(3))))
	// Output:
	// Mina has a coin
	// A&B=C: 동전 3개
}

// The oracle is go-i18n's own localizer, whose rules come from another edition of CLDR.
func TestPluralFormsAndTemplatesAgreeWithGoI18n(t *testing.T) {
	const file = `{"n": {"one": "one {{.PluralCount}}", "two": "two", "few": "few", "many": "many", "other": "other {{ .PluralCount }}"}}`
	for _, code := range strings.Fields("en ko ja zh-Hant fr de es it pt pt-PT ru uk pl cs ar tr cy ga lt ro sl") {
		translator := locale.NewTranslator(asset.NewStore(folder(code+".json", file)))
		bundle := i18n.NewBundle(language.MustParse(code))
		bundle.MustParseMessageFileBytes([]byte(file), code+".json")
		oracle := i18n.NewLocalizer(bundle, code)
		counts := []string{"1.5", "0.5", "1.0", "-1", "12000021"}
		for n := range 125 {
			counts = append(counts, fmt.Sprint(n))
		}
		for _, count := range counts {
			want, _ := oracle.Localize(&i18n.LocalizeConfig{MessageID: "n", PluralCount: count}) // "other" stands in for "zero"
			if got := translator.Text("n", locale.String("count", count)); got != want {
				t.Errorf("%s, %s: got %q, want %q", code, count, got, want)
			}
		}
	}
}

func TestFormat(t *testing.T) {
	args := []locale.Arg{locale.String("a", "{b}"), locale.Number("b", 2.5), locale.String("이름", "민아")}
	for pattern, want := range map[string]string{
		"{a}{b}":           "{b}2.5",
		"{c} {} { {a b} }": "{c} {} { {a b} }",
		"{이름}님 {{.b}}":     "민아님 2.5",
	} {
		if got := locale.Format(pattern, args...); got != want {
			t.Errorf("%q gives %q, want %q", pattern, got, want)
		}
	}
}

func TestAMessageComesFromTheNearestLanguageThatHasIt(t *testing.T) {
	translator := locale.NewTranslator(asset.NewStore(folder(
		"en.json", `{"a": "en", "menu": {"b": "en", "c": "en"}}`,
		"pt.json", `{"@name": "Português", "@fonts": "a.ttf, b.ttf", "a": "pt", "menu.b": "pt", "menu.c": ""}`,
		"more.pt_BR.JSON", "\ufeff{\r\n\"a\": \"br\"}",
		"ko.json", `{"a": "ko"}`, "README.md", "")))
	for code, want := range map[string]string{"pt-BR": "br pt en x", "pt": "pt pt en x", "ko-KR": "ko en en x", "fi": "en en en x"} {
		must(t, translator.SetLanguage(code))
		if got := strings.Join([]string{translator.Text("a"), translator.Resolve("menu.b"), translator.Text("menu.c"), translator.Text("x")}, " "); got != want {
			t.Errorf("%s: got %q, want %q", code, got, want)
		}
	}
	must(t, translator.SetLanguage("pt-BR"))
	if got := fmt.Sprint(translator.Languages(), len(translator.Fonts())); got != "[{en en} {ko ko} {pt Português} {pt-BR pt-BR}] 2" {
		t.Error(got)
	}
	if err := translator.SetLanguage("Portuguese"); err == nil || translator.Language().Code != "pt-BR" {
		t.Errorf("a name was taken for a code: %v", err)
	}
	if runtime.GOOS == "linux" {
		t.Setenv("LC_ALL", "ko_KR.UTF-8")
		if must(t, translator.SetLanguage("")); translator.Language().Code != "ko" {
			t.Errorf("the system's language is %v", translator.Language())
		}
	}
}

func TestMessagesReloadAndNewLanguagesAppear(t *testing.T) {
	dir := t.TempDir()
	must(t, os.Mkdir(filepath.Join(dir, "locales"), 0o755))
	write := func(name, text string) {
		must(t, os.WriteFile(filepath.Join(dir, "locales", name), []byte(text), 0o644))
	}
	write("en.json", `{"a": "first"}`)
	store := asset.NewStore(asset.Dir(dir))
	defer store.Close()
	must(t, store.Watch())
	translator := locale.NewTranslator(store)
	must(t, translator.SetLanguage("ko"))
	await := func(want string) {
		t.Helper()
		for deadline := time.Now().Add(time.Minute); translator.Resolve("a") != want; time.Sleep(5 * time.Millisecond) {
			if store.Reload(); time.Now().After(deadline) {
				t.Fatalf("the text is still %q, not %q", translator.Resolve("a"), want)
			}
		}
	}
	await("first")
	write("en.json", `{"a": "second"}`)
	await("second")
	write("ko.json", `{"a": "셋째"}`)
	await("셋째")
}

func TestABadFileIsNamedWithItsCause(t *testing.T) {
	for _, c := range [][3]string{
		{"en.json", "{\n\"a\": \"x\",\n}", "en.json:3: this is not JSON"},
		{"en.json", "{\"a\": \"x\",\n\"a\": \"y\"}", `en.json:2: the key "a" is given twice`},
		{"en.json", `{"a.b": "x", "a": {"b": "y"}}`, `en.json: the key "a.b" is also in`},
		{"en.json", `{"a": 3}`, "en.json:1: 3 is not a message"},
		{"en.json", `{"a": ["x", "y"]}`, "has no key"},
		{"en.json", `{"sword": {"name": "x", "description": "y"}}`, `write such a key in full`},
		{"en.json", "{\"a\": \"caf\xe9\"}", "en.json: is not UTF-8"},
		{"en.json", strings.Repeat(`{"a":`, 50) + `""` + strings.Repeat("}", 50), "past the limit of 32 levels"},
		{"english.json", "{}", "english.json: its name must end in a language's code"},
		{"en.toml", "", "en.toml: messages must be JSON"},
	} {
		if err := locale.NewTranslator(asset.NewStore(folder(c[0], c[1]))).Err(); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("got %v, want %s", err, c[2])
		}
	}
}

func accept(string) error { return nil }

func TestCheckListsWhatEachLanguageLacks(t *testing.T) {
	report := locale.Check(folder(
		"en.json", `{"hi": "Hi, {name}", "bye": "Bye", "coins": {"one": "a coin", "other": "{count} coins"}}`,
		"en-GB.json", `{"bye": "Cheerio"}`,
		"ru.json", `{"hi": "{nmae}", "coins": {"one": "a", "few": "b", "other": "c"}}`), accept, accept)
	want := `locales/ru.json: "coins": not translated in the plural form "many", as for a count of 0
locales/ru.json: "hi": locales/en.json has no placeholder {nmae} (did you mean "name"?)
locales/ru.json: "bye": not translated: it is in locales/en.json`
	if got := errors.Join(report.Faults...); got == nil || got.Error() != want {
		t.Errorf("got\n%v", got)
	}
	if err := report.Key("coin"); report.Key("hi") != nil || err == nil || !strings.Contains(err.Error(), `did you mean "coins"`) {
		t.Error(err)
	}
}

func FuzzMessages(f *testing.F) {
	f.Add(`{"a": {"one": "{count", "other": "{{.b}} [{c}]"}, "d": [{"id": "e", "translation": "f"}], "@fonts": ","}`, "1.50")
	f.Fuzz(func(t *testing.T, text, count string) {
		files := folder("en.json", text, "ru.json", `{"a": "x"}`)
		for _, err := range locale.Check(files, accept, accept).Faults {
			if !strings.HasPrefix(err.Error(), "locales/") {
				t.Error(err)
			}
		}
		translator := locale.NewTranslator(asset.NewStore(files))
		arg := locale.String("count", count)
		if direct, kept := translator.Text("a", arg), translator.Resolve(locale.Message("a", arg)); direct != kept {
			t.Errorf("%q is %q by way of a message", direct, kept)
		}
	})
}
