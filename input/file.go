package input

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal/shoal/geom"
)

// pointerAction is the name by which an input file moves a player's pointer.
const pointerAction = "pointer"

// inputFile is an input file. Its values are a function of the tick alone, so it
// follows a world that is restored to an earlier one.
type inputFile struct {
	lines   []fileLine // in order of tick, then of the file
	players int

	next    int // the first line that values does not yet hold
	values  map[fileKey]geom.Vec2
	emitted int // the first line not yet reported as an event
}

type fileKey struct {
	player int
	action *action // nil for the pointer
}

type fileLine struct {
	fileKey
	tick  uint64
	value geom.Vec2
}

func (m *Map) parseInputFile(name string, data []byte) (*inputFile, error) {
	s := &inputFile{values: map[fileKey]geom.Vec2{}}
	err := eachLine(name, data, func(words []string) error {
		line, err := m.parseInputLine(words)
		s.lines = append(s.lines, line)
		s.players = max(s.players, line.player+1)
		return err
	})
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(s.lines, func(a, b fileLine) int { return cmp.Compare(a.tick, b.tick) })
	return s, nil
}

func (m *Map) parseInputLine(words []string) (line fileLine, err error) {
	const form = "a line is TICK [pN] ACTION VALUE [VALUE], separated by spaces"
	line.tick, err = strconv.ParseUint(words[0], 10, 64)
	if err != nil {
		return line, fmt.Errorf("%q is not a tick number: %s", words[0], form)
	}
	n, words, err := cutPlayer(words[1:])
	if err != nil {
		return line, err
	}
	if len(words) == 0 {
		return line, errors.New("the action is missing: " + form)
	}
	line.player = max(n-1, 0)
	name := words[0]
	values := words[1:]
	if name != pointerAction {
		line.action, err = m.find(name, pointerAction)
		if err != nil {
			return line, err
		}
	}
	switch {
	case len(values) == 0:
		return line, fmt.Errorf("%q has no value: %s", name, form)
	case line.action == nil && len(values) != 2:
		return line, errors.New("the pointer takes two values, x and y")
	case line.action != nil && !line.action.axis && len(values) > 1:
		return line, fmt.Errorf("%q is a button and takes one value, not %d", name, len(values))
	case len(values) > 2:
		return line, fmt.Errorf("%q is an axis and takes one or two values, not %d", name, len(values))
	}
	line.value.X, err = parseValue(values[0])
	if err == nil && len(values) == 2 {
		line.value.Y, err = parseValue(values[1])
	}
	return line, err
}

func parseValue(word string) (float32, error) {
	v, err := strconv.ParseFloat(strings.Replace(word, "\u2212", "-", 1), 32)
	if err != nil || math.IsNaN(v) || math.IsInf(v, 0) {
		return 0, fmt.Errorf("%q is not a value: write a number such as 1, 0 or -0.5, and spaces between two", word)
	}
	if v == 0 {
		return 0, nil // -0 would hash as another value
	}
	return float32(v), nil
}

// seek makes values hold what the file says at a tick.
func (s *inputFile) seek(tick uint64) {
	if s.next > 0 && s.lines[s.next-1].tick > tick {
		s.next = 0
		clear(s.values)
	}
	for ; s.next < len(s.lines) && s.lines[s.next].tick <= tick; s.next++ {
		s.values[s.lines[s.next].fileKey] = s.lines[s.next].value
	}
}

// emitDue reports the lines that have come due as events, which is how they reach
// menus and other per-frame readers.
func (s *inputFile) emitDue(tick uint64, d *Devices) {
	s.seek(tick)
	s.emitted = min(s.emitted, s.next) // the world may have been rewound
	for ; s.emitted < s.next; s.emitted++ {
		if line := s.lines[s.emitted]; line.action != nil {
			d.emit(Event{Kind: Scripted, Action: line.action.name, Player: line.player, Amount: line.value})
		}
	}
}
