package input

import (
	"errors"
	"fmt"
	"maps"
	"strings"
)

// Bindings returns a slot's list as [Map.Rebind] reads it. A player with no list
// of their own gets the shared one.
func (m *Map) Bindings(s Slot) string {
	list, _ := m.listFor(s)
	return formatBindings(list)
}

// listFor returns a slot's bindings, and whether they are the player's own.
func (m *Map) listFor(s Slot) (list []binding, own bool) {
	list, own = m.bound[s]
	if !own {
		s.P = 0
		list = m.bound[s]
	}
	return list, own
}

// Rebind replaces a slot's list, such as "Space MouseLeft" or "WASD LeftStick".
// An empty list unbinds the action. After an error nothing has changed.
func (m *Map) Rebind(s Slot, list string) error {
	bindings, err := m.parseSlot(s, list)
	if err != nil {
		return err
	}
	m.bound[s] = bindings
	m.stale = true
	return nil
}

func (m *Map) parseSlot(s Slot, list string) ([]binding, error) {
	if s.P < 0 || s.P > MaxPlayers {
		return nil, fmt.Errorf("there is no player p%d: they run from p1 to p%d", s.P, MaxPlayers)
	}
	if err := m.checkContext(s.Context); err != nil {
		return nil, err
	}
	a, err := m.find(s.Action)
	if err != nil {
		return nil, err
	}
	return parseBindings(list, a)
}

// Reset puts back the bindings that the game declared.
func (m *Map) Reset() {
	m.bound = maps.Clone(m.defaults)
	m.stale = true
}

// Decode reads a file of bindings, as [Map.Encode] writes it. A line is
// "[pN] ACTION BINDING...", and "[NAME]" starts the lines of a context. Slots
// that it leaves out stay as they are. An error gives the file's name and the
// line, and after one nothing has changed.
func (m *Map) Decode(name string, data []byte) error {
	lists, err := m.parseBindingsFile(name, data, "")
	if err != nil {
		return err
	}
	maps.Copy(m.bound, lists)
	m.stale = true
	return nil
}

func (m *Map) parseBindingsFile(name string, data []byte, context string) (map[Slot][]binding, error) {
	lists := map[Slot][]binding{}
	return lists, eachLine(name, data, func(words []string) error {
		if line := strings.Join(words, ""); line[0] == '[' && line[len(line)-1] == ']' {
			context = line[1 : len(line)-1]
			return m.checkContext(context)
		}
		p, words, err := cutPlayer(words)
		if err != nil {
			return err
		}
		if len(words) == 0 {
			return errors.New("the action is missing: a line is [pN] ACTION BINDING")
		}
		s := Slot{Action: words[0], Context: context, P: p}
		list, err := m.parseSlot(s, strings.Join(words[1:], " "))
		lists[s] = append(lists[s], list...)
		return err
	})
}

// Encode returns all bindings as a text file for [Map.Decode].
func (m *Map) Encode() []byte {
	var out []byte
	for _, context := range append([]string{""}, m.contexts...) {
		if context != "" {
			out = fmt.Appendf(out, "\n[%s]\n", context)
		}
		for p := range MaxPlayers + 1 {
			for _, a := range m.actions {
				list, ok := m.bound[Slot{Action: a.name, Context: context, P: p}]
				if !ok {
					continue
				}
				if p > 0 {
					out = fmt.Appendf(out, "p%d ", p)
				}
				out = fmt.Appendln(out, strings.TrimSpace(a.name+" "+formatBindings(list)))
			}
		}
	}
	return out
}
