// Command page is the client of TestABrowserPlaysOnADataChannel. It prints a line once it has sent
// many commands and had many updates as datagrams, and another once it has done so without.
package main

import (
	"fmt"
	"os"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/netplay"
)

// The server counts each poke in the score.
type (
	poke  struct{}
	score struct{ Points int }
)

func (poke) StableName() string { return "poke" }

func main() {
	if err := play(os.Args[1]); err != nil {
		fmt.Println(err)
	}
}

func play(address string) error {
	a := app.New(app.Config{})
	dial := func() netplay.Conn { return netplay.Dial(address) }
	err := a.Use(netplay.Plugin(netplay.Options{}), netplay.Command[poke](), netplay.Resource[score](), netplay.Join(dial, netplay.JoinOptions{Patience: time.Minute}))
	if err != nil {
		return err
	}
	session := ecs.ReadResource[netplay.Session](a.World())
	points := &ecs.ReadResource[score](a.World()).Points
	for _, datagrams := range []bool{true, false} {
		for since := *points; *points < since+60; time.Sleep(time.Second / 60) {
			if session.Datagrams != datagrams {
				since = *points
			} else if err := input.SenderOf[poke](a.World()).Send(poke{}); err != nil {
				return err
			}
			if err := a.Play(); err != nil {
				return err
			}
		}
		fmt.Println("datagrams:", datagrams)
	}
	return nil
}
