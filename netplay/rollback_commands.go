package netplay

import (
	"encoding/json"
	"fmt"

	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/scene"
)

// isServerOnly reports whether a command is one that only a server may put in a tick, such as
// a change of seats, an edit by the inspector or the outcome of a save.
func (m *match) isServerOnly(c input.Command) bool {
	return c.Type == seating{}.StableName() || m.bindings.IsNotice(c)
}

// checkCommand returns the JSON of a player's command as it goes into a tick of a rollback
// match, where commands need no declaration. It fails for one that no player may send.
func (m *match) checkCommand(c input.Command) (string, error) {
	name := sanitize(c.Type, 80)
	switch {
	case m.isServerOnly(c) || len(c.Type) > maxCommandName:
		return "", fmt.Errorf("a player cannot send the command %s", name)
	case len(c.JSON) > maxCommandBytes:
		return "", fmt.Errorf("the command %s is over the limit of %d KiB: send it in parts", name, maxCommandBytes>>10)
	}
	text, ok := cleanJSON(c.JSON)
	if !ok {
		return "", fmt.Errorf("the command %s is not JSON", name)
	}

	// A scene that does not exist would fail the tick, and so end the match for all.
	var request scene.Request
	if c.Type == request.StableName() && m.app.Has(scene.Change) && json.Unmarshal([]byte(text), &request) == nil {
		if err := scene.DirectorOf(m.world).Check(request); err != nil {
			return "", fmt.Errorf("the command %s: %s", name, sanitize(err.Error(), maxReasonRunes))
		}
	}
	return text, nil
}
