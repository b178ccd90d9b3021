package ui_test

import (
	"fmt"
	"log"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/ui"
)

func Example() {
	type Start struct{ Level int }

	setup := func(a *app.App) error {
		a.Add(app.Frame, "game.menu", func(s *app.Setup) func() {
			u, start := ui.ContextOf(s), input.SenderOf[Start](s)
			return func() {
				u.Menu("Harbour", func() {
					if u.Button("Start") {
						s.Fail(start.Send(Start{Level: 1}))
					}
					if u.Button("Quit") {
						s.Quit()
					}
				})
			}
		})
		a.Add(app.Tick, "game.start", func(s *app.Setup) func() {
			starts := input.CommandsOf[Start](s)
			return func() {
				for _, start := range starts.All() {
					fmt.Println("level", start.Level)
				}
			}
		})
		return a.Use(input.Play("keys.txt", []byte("0 ui_accept 1\n5 ui_move 0 1\n10 ui_accept 1")))
	}

	a, err := shoal.New(shoal.Game{Setup: setup}, app.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer a.Close()
	for !a.Done() {
		if err := a.Play(); err != nil {
			log.Fatal(err)
		}
	}
	// Output: level 1
}
