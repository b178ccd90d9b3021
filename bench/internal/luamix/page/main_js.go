// Page is the half of the mix that runs in a browser. It asks its server what to do next, and
// with that sends what came of the last order: nanoseconds, a space and what was printed.
package main

import (
	"fmt"
	"syscall/js"

	"github.com/shoal/shoal/bench/internal/luamix/player"
)

func ask(answer string) (order string) {
	request := js.Global().Get("XMLHttpRequest").New()
	request.Call("open", "POST", "turn", false)
	request.Call("send", answer)
	return request.Get("responseText").String()
}

func main() {
	var game *player.Game
	var ns float64
	var printed string
	var err error
	for err == nil {
		// An order is a program to load, or is empty, to run that.
		if source := ask(fmt.Sprintf("%f %s", ns, printed)); source != "" {
			game, err = player.New(source, false)
		} else {
			ns, printed, err = game.Run()
		}
	}
	ask(err.Error())
}
