package suggest

import "testing"

func TestHint(t *testing.T) {
	known := []string{"Velocity", "Position", "move"}
	for name, want := range map[string]string{
		"postion": ` (did you mean "Position"?)`,
		"mvoe":    ` (did you mean "move"?)`,
		"zzz":     " (known: Position, Velocity, move)",
	} {
		if got := Hint(name, known); got != want {
			t.Errorf("Hint(%q) = %q, want %q", name, got, want)
		}
	}
}
