package input_test

import (
	"fmt"
	"log"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
)

func Example() {
	a := app.New(app.Config{})
	defer a.Close()
	a.Add(app.Tick, "game.steer", func(s *app.Setup) func() {
		move, fire := input.ActionOf(s, "move"), input.ActionOf(s, "fire")
		return func() { fmt.Println(move.Axis(), fire.Pressed()) }
	})
	err := a.Use(
		input.Button("fire", "Space MouseLeft PadSouth"),
		input.Play("moves.txt", []byte("1 move -1 0\n1 fire 1")),
	)
	if err != nil {
		log.Fatal(err)
	}
	if err := a.Step(3); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {0 0} false
	// {-1 0} true
	// {-1 0} false
}

func ExampleSenderOf() {
	type Buy struct{ Item string }

	a := app.New(app.Config{})
	defer a.Close()
	if err := a.Use(input.Plugin); err != nil {
		log.Fatal(err)
	}
	a.Add(app.Frame, "game.shop", func(s *app.Setup) func() {
		buy := input.SenderOf[Buy](s)
		return func() { s.Fail(buy.Send(Buy{Item: "rope"})) }
	})
	a.Add(app.Tick, "game.buy", func(s *app.Setup) func() {
		buys := input.CommandsOf[Buy](s)
		return func() {
			for player, buy := range buys.All() {
				fmt.Println("player", player, "buys", buy.Item)
			}
		}
	})
	for range 2 {
		if err := a.Play(); err != nil {
			log.Fatal(err)
		}
	}
	// Output: player 0 buys rope
}

func ExampleContext() {
	a := app.New(app.Config{})
	defer a.Close()
	err := a.Use(
		input.Button("jump", "Space"),
		input.Button("brake", ""),
		input.Context("car", "brake Space LeftTrigger"),
	)
	if err != nil {
		log.Fatal(err)
	}
	a.Add(app.Startup, "game.board", func(s *app.Setup) func() {
		stack := ecs.ResourceOf[input.Stack](s)
		return func() { stack.Push(input.Layer{Context: "car"}) }
	})
	a.Add(app.Tick, "game.drive", func(s *app.Setup) func() {
		jump, brake := input.ActionOf(s, "jump"), input.ActionOf(s, "brake")
		return func() { fmt.Println("jump", jump.Down(), "brake", brake.Down()) }
	})
	ecs.ResourceOf[input.Devices](a.World()).SetButton(input.KeySpace, true)
	if err := a.Play(); err != nil {
		log.Fatal(err)
	}
	// Output: jump false brake true
}

func ExampleMap_Decode() {
	a := app.New(app.Config{})
	defer a.Close()
	if err := a.Use(input.Button("fire", "Space")); err != nil {
		log.Fatal(err)
	}
	m := ecs.ResourceOf[input.Map](a.World())
	fmt.Println(m.Decode("keys.txt", []byte("move IJKL\nfire Entre")))
	fmt.Println(m.Decode("keys.txt", []byte("move IJKL\nfire Enter")))
	fmt.Printf("%s", m.Encode())
	// Output:
	// keys.txt:2: unknown key "Entre" (did you mean "Enter"?)
	// <nil>
	// move IJKL
	// fire Enter
}
