package shoal_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
)

func TestTheZeroGameRunsAtTheGamesTickRate(t *testing.T) {
	a, err := shoal.New(shoal.Game{TickRate: 4}, app.Config{Audit: true})
	if err != nil {
		t.Fatal(err)
	}
	defer a.Close()
	if err := errors.Join(a.Play(), a.Draw()); err != nil {
		t.Fatal(err)
	}
	if got := *ecs.ReadResource[app.Clock](a.World()); got != (app.Clock{Tick: 1, Step: 0.25}) {
		t.Errorf("clock %+v", got)
	}
}

func TestAMistakeInTheSetUpIsAnErrorWithItsLine(t *testing.T) {
	closed := false
	_, err := shoal.New(shoal.Game{Setup: func(a *app.App) error {
		a.OnClose(func() { closed = true })
		ecs.BundleOf[int](a.World())
		return nil
	}}, app.Config{})
	if err == nil || !strings.Contains(err.Error(), "at shoal_test.go:") || !strings.Contains(err.Error(), "bundle int is not a struct") || !closed {
		t.Errorf("error %v; closed %v", err, closed)
	}
}

func TestANegativeTickRateIsAnError(t *testing.T) {
	if _, err := shoal.New(shoal.Game{TickRate: -1}, app.Config{}); err == nil || !strings.Contains(err.Error(), "TickRate is -1") {
		t.Errorf("error %v", err)
	}
}

func TestANameThatIsNotUTF8IsAnError(t *testing.T) {
	for _, game := range []shoal.Game{{Title: "Caf\xe9"}, {ID: "Caf\xe9", Title: "Café"}} {
		if _, err := shoal.New(game, app.Config{}); err == nil || !strings.Contains(err.Error(), `"Caf\xe9", is not UTF-8`) {
			t.Errorf("error %v", err)
		}
	}
}
