package script_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/goitalic"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/locale"
	"github.com/shoal/shoal/netplay"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/script"
)

func messageFiles() []string {
	return []string{
		"locales/en.json", `{"coins": {"one": "[b]{name}[/b] has a coin", "other": "{name} has {count} coins"}, "frames": "Frames"}`,
		"locales/ko.json", `{"@name": "한국어", "coins": "{name}: 동전 {count}개", "frames": "액자"}`,
	}
}

func (g game) textPicture() []byte {
	g.t.Helper()
	picture, err := render.Screenshot(g.App)
	g.must(err)
	return picture.Pix
}

func TestAScriptTranslatesAndSwitchesLanguageInPlay(t *testing.T) {
	start(t, `local text = shoal.text
shoal.system("menu", {phase = "frame"}, function()
  print(text.translate("coins", {name = "Mina", count = 1}), text.translate(text.message("coins", {name = "Jo", count = 2.5})), text.language())
  text.set_language(text.languages()[2].code)
end)`, messageFiles()...).play(2).printed("[b]Mina[/b] has a coin Jo has 2.5 coins en en", "Mina: 동전 1개 Jo: 동전 2.5개 ko 한국어")
}

func TestThePlayersLanguageChangesThePictureAndNoHash(t *testing.T) {
	main := onStart(`shoal.spawn {Position = {20, 20}, Text = {value = shoal.text.message("coins", {name = "Mina", count = 2}), translate = true, screen = true}}`) +
		`shoal.system("hud", {phase = "hud"}, function() shown = shoal.text.translate("frames") end)`
	english, korean := start(t, main, messageFiles()...), start(t, main, messageFiles()...)
	korean.must(locale.TranslatorOf(korean.World()).SetLanguage("ko"))
	plain := start(t, onStart(`shoal.spawn {Position = {20, 20}, Text = {value = "Mina: 동전 2개", screen = true}}`))
	if want := plain.play(2).textPicture(); !bytes.Equal(korean.play(2).textPicture(), want) || bytes.Equal(english.play(2).textPicture(), want) {
		t.Error("the Text is not in the language")
	}
	if english.play(2).World().Hash() != korean.play(2).World().Hash() {
		t.Error("the hashes differ")
	}
	for _, call := range []string{`translate("coins")`, `language()`, `set_language("ko")`} {
		g, err := load(t, shoal.Game{Files: folder(onStart("shoal.text."+call), messageFiles()...)}, app.Config{Workers: 1}, script.Options{})
		if err == nil {
			err = g.Play()
		}
		if err == nil || !strings.Contains(err.Error(), "main.lua:1: shoal.text.") {
			t.Errorf("%s in a tick: %v", call, err)
		}
	}
}

func TestRichTextLooksTheSameHoweverAScriptMakesIt(t *testing.T) {
	hud := func(arguments string) string {
		return `shoal.system("hud", {phase = "hud"}, function() shoal.draw.text(` + arguments + `) end)`
	}
	want := start(t, hud(`"[b][color=#f00][[i]", 9, 9, {markup = true}`)).play(1).textPicture()
	for _, main := range []string{
		hud(`"[i]", 9, 9, {font = "bold", color = "#f00"}`),
		hud(`shoal.text.spans {{"[i]", color = "#f00", bold = true}, {"more"}}, 9, 9, {markup = true, reveal = 3}`),
		hud(`"[b][color=red]" .. shoal.text.escape("[i]"), 9, 9, {markup = true}`),
		hud(`shoal.text.format("[b][color=red]{1}", {"[i]"}), 9, 9, {markup = true}`),
		onStart(`local e = shoal.spawn {Position = {9, 9}, Text = {value = "[b][color=red][[i] more", screen = true, style = {markup = true, reveal = 0}}}
			e.Text.style.reveal = e.Text.style.reveal + shoal.text.length("[b]abc", e.Text.style)`),
	} {
		if !bytes.Equal(start(t, main).play(1).textPicture(), want) {
			t.Errorf("another picture from %s", main)
		}
	}
	if !bytes.Equal(start(t, hud(`"abc", 9, 9, {reveal = 0}`)).play(1).textPicture(), start(t, "").play(1).textPicture()) {
		t.Error("a reveal of 0 shows something")
	}
}

func TestALanguageBringsItsFallbackFonts(t *testing.T) {
	start(t, `shoal.system("measure", {phase = "frame"}, function()
  local function italic() return shoal.draw.measure("fish", {font = "digits.fnt"}) == shoal.draw.measure("fish", {font = "italic.ttf"}) end
  print(italic())
  shoal.text.set_language("it")
  print(italic())
  shoal.text.set_language("en")
  shoal.text.set_fallbacks("digits.fnt", {"italic.ttf"})
  print(italic())
end)`, "locales/en.json", "{}", "locales/it.json", `{"@fonts": "italic.ttf"}`, "italic.ttf", string(goitalic.TTF),
		"digits.fnt", "common lineHeight=8\npage file=tiles.png\nchar id=48 x=0 y=0 width=4 height=4 xadvance=4").play(1).printed("false", "true", "true")
}

func TestCheckListsMissingKeysIconsAndBadFonts(t *testing.T) {
	files := folder(`local t = shoal.text.translate
function menu(kind) return t("coin"), t "frames", t("item." .. kind), shoal.text.message("gone"), "[icon=tile.png]" end`,
		append(messageFiles(), "locales/fr.json", `{"@fonts": "serif.ttf", "frames": "[icon=tiles.png:0,0,99,9]"}`, "a.fnt", "common lineHeight=x")...)
	var got strings.Builder
	for _, fault := range script.Check(plainApp(t, shoal.Game{Files: files}), script.Options{}) {
		fmt.Fprintln(&got, fault, fault.Untranslated())
	}
	want := `a.fnt:1: lineHeight of "common" is "x", not a number within ±32768 false
locales/fr.json: "@fonts": serif.ttf: file not found false
locales/fr.json: "frames": [icon=tiles.png:0,0,99,9]: the icon's box is empty, or not within its image false
locales/fr.json: "coins": not translated: it is in locales/en.json true
main.lua:2: no file in locales has the key "coin" (did you mean "coins"?) false
main.lua:2: no file in locales has the key "gone" (known: coins, frames) false
main.lua:2: [icon=tile.png]: tile.png: file not found (did you mean "tiles.png"?) false
`
	if got.String() != want {
		t.Errorf("got\n%s", &got)
	}
}

func TestATypewriterIsSavedAndEachClientReadsItInItsOwnLanguage(t *testing.T) {
	const main = `shoal.net.enable {game = "signs"}
shoal.net.replicate("Text")
shoal.text.set_fallbacks(nil, {"pixel"})
shoal.on("start", function()
  local message = shoal.text.message("coins", {name = "[b]", count = 2})
  for y, reveal in ipairs {math.huge, 3} do
    shoal.spawn {Position = {9, 30 * y}, Text = {value = message, translate = true, screen = true, style = {markup = true, reveal = reveal}}}:replicate()
  end
end)`
	plain := func(whole string) []byte {
		return start(t, onStart(`for y, value in ipairs {"`+whole+`", "[b]"} do shoal.spawn {Position = {9, 30 * y}, Text = {value = value, screen = true}} end`)).play(1).textPicture()
	}
	english, korean := plain("[b] has 2 coins"), plain("[b]: 동전 2개")

	hub := new(netplay.Loopback)
	server, client := start(t, main, messageFiles()...), start(t, main, messageFiles()...)
	server.must(server.Use(netplay.Serve(hub, netplay.ServeOptions{Dedicated: true})))
	client.must(client.Use(netplay.Join(hub.Dial, netplay.JoinOptions{Name: "Ann"})))
	client.must(locale.TranslatorOf(client.World()).SetLanguage("ko"))
	for range 60 {
		server.play(1)
		client.play(1)
	}
	if !bytes.Equal(server.textPicture(), english) || !bytes.Equal(client.textPicture(), korean) {
		t.Error("the server and its client do not each show their own language")
	}

	dir := t.TempDir()
	saver := start(t, main, messageFiles()...).savingTo(dir).play(2)
	saver.must(saver.saves().Save("sign"))
	loader := start(t, strings.Replace(main, "count = 2", "count = 7", 1), messageFiles()...).savingTo(dir).play(1)
	loader.must(locale.TranslatorOf(loader.World()).SetLanguage("ko"))
	loader.must(loader.saves().Load("sign"))
	if !bytes.Equal(loader.play(2).textPicture(), korean) {
		t.Error("a save made in English does not show in Korean")
	}
}
