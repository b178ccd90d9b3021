package ui_test

import (
	"fmt"
	"math"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/ui"
)

// The model is a slice of runes, a caret and a mark.
func TestTextFieldAgainstAModel(t *testing.T) {
	for seed := range uint64(10) {
		text := "añb"
		r, rng := inWindow(t, func(u *ui.Context) { u.TextField("Name", &text) }), geom.NewRand(seed)
		r.click("Name")
		model, caret, mark := []rune(text), 3, 0
		replace := func(with string) {
			lo, hi := min(caret, mark), max(caret, mark)
			model = []rune(string(model[:lo]) + with + string(model[hi:]))
			caret = lo + utf8.RuneCountInString(with)
			mark = caret
		}
		for range 150 {
			switch rng.IntN(9) {
			case 0:
				r.holding(input.KeyShiftLeft, input.KeyLeft)
				caret = max(caret-1, 0)
			case 1:
				if r.tap(input.KeyRight); caret == mark {
					caret = min(caret+1, len(model))
				}
				caret, mark = max(caret, mark), max(caret, mark)
			case 2:
				if r.tap(input.KeyBackspace); caret == mark {
					caret = max(caret-1, 0)
				}
				replace("")
			case 3:
				if r.tap(input.KeyDelete); caret == mark {
					caret = min(caret+1, len(model))
				}
				replace("")
			case 4:
				r.tap(input.KeyHome)
				caret, mark = 0, 0
			default:
				char := []string{"x", "é", "한", " ", "🐟"}[rng.IntN(5)]
				r.write(char)
				replace(char)
			}
			if r.frames(1); text != string(model) {
				t.Fatalf("seed %d: the field has %q, want %q", seed, text, string(model))
			}
		}
	}
}

func TestTextFieldEndings(t *testing.T) {
	texts, finished := [2]string{"one two", "b"}, 0
	r := inWindow(t, func(u *ui.Context) {
		for i := range texts {
			if u.TextField(strconv.Itoa(i), &texts[i]) {
				finished++
			}
		}
	})
	r.click("0")
	r.write("lost")
	r.press(input.KeyEscape)
	want(t, "the texts after Escape", texts, [2]string{"one two", "b"})

	r.click("0")
	r.click("0") // puts the caret at the end, which is left of the middle
	r.holding(input.KeyControlLeft, input.KeyBackspace)
	r.write("2")
	r.tap(input.KeyTab)
	r.write("c")
	r.clickAt(r.find("0").Center())
	r.write("d")
	r.holding(input.KeyControlLeft, input.KeyA)
	r.frames(8)
	want(t, "the texts", texts, [2]string{"d", "c"})
	r.write("e")
	r.clickAt(geom.Vec2{X: 900})
	r.frames(4)
	want(t, "the texts after a click outside", texts, [2]string{"e", "c"})
	want(t, "finished edits", finished, 3)
}

func TestKeysGoBackToTheGameAfterTabbingThroughFields(t *testing.T) {
	var x, y float64
	r := inWindow(t, func(u *ui.Context) {
		u.Number("x", &x, 1)
		u.Number("y", &y, 1)
	})
	r.click("x")
	r.write("1")
	r.tap(input.KeyTab)
	r.write("2")
	r.press(input.KeyEnter)
	r.press(input.KeyRight)
	want(t, "the numbers", [2]float64{x, y}, [2]float64{1, 2})
	want(t, "ticks with an action", r.leaks, 1)
}

func TestNumbers(t *testing.T) {
	x, n := 1.0, 7
	r := inWindow(t, func(u *ui.Context) {
		u.Number("x", &x, 0.5)
		u.Integer("n", &n)
	})
	r.drag(r.find("x").Center(), geom.Vec2{X: 20})
	want(t, "x after a drag", x, 11)
	for _, bad := range []string{"abc", "NaN", "1e999", "1,5"} {
		r.click("x")
		r.write(bad)
		r.press(input.KeyEnter, input.KeyEscape)
		want(t, "x after "+bad, x, 11)
	}
	r.click("n")
	r.write("2.5")
	r.press(input.KeyEnter) // refused, and the typing goes on
	r.press(input.KeyBackspace, input.KeyBackspace, input.KeyEnter)
	want(t, "n", n, 2)
	want(t, "ticks with an action", r.leaks, 0)
}

func TestListOfAMillionRows(t *testing.T) {
	const n = 1_000_000
	selected, asked := -1, 0
	r := inMenu(t, func(u *ui.Context) {
		asked = 0
		u.List("Rows", 5, n, &selected, func(i int) (string, string) { asked++; return strconv.Itoa(i), "" })
	})
	box := r.find("Rows")
	r.click("Rows")
	want(t, "the middle row", selected, 2)
	r.Scroll(geom.Vec2{Y: 2})
	r.click("Rows")
	want(t, "the middle row after two notches", selected, 8)
	r.drag(geom.Vec2{X: box.Max.X - 3, Y: box.Min.Y + 5}, geom.Vec2{Y: 500})
	r.click("Rows")
	want(t, "the middle row at the end", selected, n-3)
	r.press(input.KeyDown, input.KeyDown, input.KeyDown)
	want(t, "the last row", selected, n-1)
	if asked > 6 {
		t.Errorf("%d rows were asked for", asked)
	}
}

func TestTreesAndTabs(t *testing.T) {
	tab, hits := 0, [2]int{}
	r := inMenu(t, func(u *ui.Context) {
		for i := range hits {
			u.Tree("Same", false, func() {
				if u.Button("Hit") {
					hits[i]++
				}
			})
		}
		u.Tabs("", &tab, "One", "Two")
	})
	r.press(input.KeyDown, input.KeyRight, input.KeyDown, input.KeyEnter, input.KeyUp, input.KeyLeft)
	want(t, "hits", hits, [2]int{0, 1})
	if _, shown := r.u.Find("Hit"); shown {
		t.Error("the tree did not close")
	}
	r.click("Two")
	want(t, "the tab", tab, 1)
}

func TestWindowMovesScrollsFoldsAndCloses(t *testing.T) {
	open := true
	r := newRig(t, func(u *ui.Context) {
		u.Window("Tool", ui.WindowOptions{Open: &open, MaxHeight: 200}, func() {
			for i := range 30 {
				u.Button(strconv.Itoa(i))
			}
		})
	})
	before := r.find("0")
	r.drag(geom.Vec2{X: 150, Y: 20}, geom.Vec2{X: 100, Y: 50})
	want(t, "the first button", r.find("0"), before.Move(geom.Vec2{X: 100, Y: 50}))
	r.Scroll(geom.Vec2{Y: 100})
	r.frames(2)
	r.find("29")
	r.press(input.KeyTab) // the focus scrolls into sight
	r.find("1")
	r.clickAt(geom.Vec2{X: 120, Y: 70})
	if r.frames(3); r.u.Covers(geom.Vec2{X: 200, Y: 150}) {
		t.Error("the window did not fold")
	}
	r.clickAt(geom.Vec2{X: 420, Y: 70})
	r.frames(3)
	want(t, "open", open, false)
}

func TestOddValuesDrawWithoutHarm(t *testing.T) {
	nan, inf := float32(math.NaN()), math.Inf(1)
	level, tab, row := nan, 9, 99
	r := inWindow(t, func(u *ui.Context) {
		u.Slider("", &level, 1, 1)
		u.Number("\xff\n"+strings.Repeat("long ", 200), &inf, 0)
		u.Plot("", []float32{nan, 1, float32(inf)}, 0, 0)
		u.Plot("", nil, 0, 0)
		u.Meter("", "", nan)
		u.Tabs("", &tab)
		u.List("", 0, -1, &row, nil)
		u.Row(5000, 0)
		u.Button("")
		u.Button("")
	})
	r.must(r.app.Draw())
	if level == level || tab != 9 || row != 99 {
		t.Errorf("showing the values changed them to %v, %v, %v", level, tab, row)
	}
}

func TestWidgetOutsideAWindowNamesTheMend(t *testing.T) {
	defer func() {
		if got := fmt.Sprint(recover()); !strings.Contains(got, "Button was called outside a window") {
			t.Errorf("got %s", got)
		}
	}()
	ui.NewContext(ui.Dark()).Button("Lost")
}

func TestSteadyFrameAllocatesNothing(t *testing.T) {
	r := newRig(t, new(gallery).show)
	r.SetPointer(geom.Vec2{X: 200, Y: 200})
	if n := testing.AllocsPerRun(20, func() { _ = r.app.Frame(time.Second / 60) }); n != 0 {
		t.Errorf("%v allocations a frame", n)
	}
}

func TestMemoryIsFlatWhenLabelsKeepChanging(t *testing.T) {
	n := 0
	r := newRig(t, func(u *ui.Context) {
		n++
		u.Window(strconv.Itoa(n), ui.WindowOptions{}, func() { u.Tree(strconv.Itoa(n), true, func() {}) })
	})
	heap := func() int64 {
		r.frames(8192)
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		return int64(m.HeapAlloc)
	}
	if first, second := heap(), heap(); second-first > 1<<20 {
		t.Errorf("the heap grew from %d to %d bytes", first, second)
	}
}

func TestAWindowFarDownTheScreenKeepsItsHeight(t *testing.T) {
	r := newRig(t, func(u *ui.Context) {
		u.Window("Low", ui.WindowOptions{Offset: geom.Vec2{Y: 260}}, func() {
			for i := range 4 {
				u.Button(strconv.Itoa(i))
			}
		})
	})
	want(t, "the last button's size", r.find("3").Size(), r.find("0").Size())
}
