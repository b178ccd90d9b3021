//go:build shipped

package script

// tools is nothing in a game that "shoal build" has compiled, which links none of them.
type tools struct{}

func newTools(*host) (*tools, error) { return nil, nil }

func (*tools) attach(*program)     {}
func (*tools) endRun(*program)     {}
func (*tools) runConsole(*program) {}
func (*tools) takes(string) bool   { return false }
