package input_test

import (
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
)

func TestBindingsHaveFriendlyNames(t *testing.T) {
	a := app.New(app.Config{Workers: 1})
	defer a.Close()
	if err := a.Use(input.Button("use", "Ctrl+ShiftRight MouseLeft PadSouth Numpad5 Equal F11"), input.Axis("turn", "Q/PageUp")); err != nil {
		t.Fatal(err)
	}
	m, d := ecs.ResourceOf[input.Map](a.World()), ecs.ResourceOf[input.Devices](a.World())
	d.SetLayout(func(key input.Control) string {
		return map[input.Control]string{input.KeyW: "z", input.KeyA: "q", input.KeyQ: "a"}[key]
	})
	use := input.Slot{Action: "use"}
	check := func(got, want string) {
		t.Helper()
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	check(m.Describe(use), "Ctrl+Right Shift, Left Click, A Button, Numpad 5, =, F11")
	check(m.Describe(input.Slot{Action: "move"}), "ZQSD, Arrow Keys, Left Stick, D-pad, Drag")
	check(m.Describe(input.Slot{Action: "turn"}), "A/Page Up")
	check(m.Prompt(use), "Ctrl+Right Shift")

	pad := input.PadState{Name: "DualSense Wireless Controller"}
	pad.Buttons[3] = 1
	d.SetPads([]input.PadState{pad})
	check(m.Prompt(use), "Cross")
	d.SetButton(input.KeyK, true)
	check(m.Prompt(use), "Ctrl+Right Shift")
	if err := m.Rebind(use, ""); err != nil {
		t.Fatal(err)
	}
	check(m.Describe(use)+m.Prompt(use), "")
}
