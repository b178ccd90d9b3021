package ui_test

import (
	"strings"
	"testing"

	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/ui"
)

func typingInto(t *testing.T, text *string) *rig {
	r := inMenu(t, func(u *ui.Context) {
		u.Markup(func() { u.TextField("Name", text) })
		u.Button("Other")
	})
	r.press(input.KeyEnter)
	return r
}

func TestEditingGoesByGrapheme(t *testing.T) {
	for _, grapheme := range []string{"\U0001F1EF\U0001F1F5", "e\u0301", "👩\u200d👩\u200d👧", "\u1112\u1161\u11ab", "👍🏽", "\xff"} {
		text := strings.Repeat(grapheme, 4)
		r := typingInto(t, &text)
		r.press(input.KeyEnd, input.KeyBackspace, input.KeyHome, input.KeyDelete, input.KeyRight)
		r.write("-")
		r.frames(1)
		want(t, "the text", text, grapheme+"-"+grapheme)
	}
}

func TestAnInputMethodComposesAndCommits(t *testing.T) {
	text := "old"
	r := typingInto(t, &text)
	r.Compose("ㅎ")
	r.Compose("하")
	r.frames(1)
	want(t, "the text during a composition", text, "old")
	entry, asked := r.TextRequest()
	want(t, "the caret is in the field", asked && r.find("Name").Contains(entry.Caret.Center()), true)
	r.Commit("한")
	r.Compose("글")
	r.frames(1)
	want(t, "the text after a commit", text, "한")

	r.click("Other")
	want(t, "the text after a click elsewhere", text, "한글")
	_, asked = r.TextRequest()
	want(t, "the input method is on", asked, false)
}

func TestCopyCutAndPaste(t *testing.T) {
	text := "물고기"
	r := typingInto(t, &text)
	r.holding(input.KeyControlLeft, input.KeyX, input.KeyV, input.KeyV)
	r.holding(input.KeyShiftLeft, input.KeyLeft)
	r.holding(input.KeyMetaLeft, input.KeyC)
	r.frames(2)
	want(t, "the text and the clipboard", text+" "+r.Clipboard().Text(), "물고기물고기 기")

	r.Clipboard().SetText("two\r\nlines\n" + strings.Repeat("e\u0301", 1e5))
	r.holding(input.KeyControlLeft, input.KeyA, input.KeyV)
	r.frames(2)
	want(t, "a long paste", text, "two lines "+strings.Repeat("e\u0301", 1362))
}

func TestWhatIsTypedIsNeverMarkup(t *testing.T) {
	caretAfter := func(text string) float32 {
		entry, _ := typingInto(t, &text).TextRequest()
		return entry.Caret.Min.X
	}
	if caretAfter("[b]x[/b]") <= caretAfter("xxx") {
		t.Error("the tags take no room")
	}
}
