package lobby

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Limits on what describes a room.
const (
	maxProperties = 16
	maxTextRunes  = 64 // of a code, a title, and a property's name or value
)

// Options describe a room to open, or the kind that a quick match looks for. The zero value works.
type Options struct {
	// Title is what a list of rooms shows.
	Title string `json:"title,omitempty"`
	// Private keeps the room out of lists and quick matches, and gives it a longer code.
	Private bool `json:"private,omitempty"`
	// Size is the most players in it. Zero means as many as the game allows.
	Size int `json:"size,omitempty"`
	// MinPlayers is how many a match waits for. Zero means 1, or for a quick match its Size.
	MinPlayers int `json:"min_players,omitempty"`
	// ReadyCheck makes the first match wait until every player is ready, as a rematch does.
	ReadyCheck bool `json:"ready_check,omitempty"`
	// Properties are the game's own, such as the mode and the map.
	Properties map[string]string `json:"properties,omitempty"`
}

// Check returns what is wrong with the options, for a game of up to so many players.
func (o Options) Check(players int) error {
	size := players
	if o.Size != 0 {
		size = o.Size
	}
	switch {
	case size < 1 || size > players:
		return fmt.Errorf("a room of this game is for 1 to %d players, not %d", players, size)
	case o.MinPlayers < 0 || o.MinPlayers > size:
		return fmt.Errorf("a room for %d players cannot wait for %d", size, o.MinPlayers)
	case len(o.Properties) > maxProperties:
		return fmt.Errorf("a room has up to %d properties, not %d", maxProperties, len(o.Properties))
	}
	texts := []string{o.Title}
	for name, value := range o.Properties {
		texts = append(texts, name, value)
	}
	for _, text := range texts {
		if !isPlain(text) {
			return fmt.Errorf("%.80q will not do as a title or a property: give one line of up to %d characters", text, maxTextRunes)
		}
	}
	return nil
}

// isControl reports whether a character can control a terminal or the direction of writing.
func isControl(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}

// isPlain reports whether a text is one short line.
func isPlain(text string) bool {
	return utf8.ValidString(text) && utf8.RuneCountInString(text) <= maxTextRunes && !strings.ContainsFunc(text, isControl)
}

// plainText returns what a server has said as one line.
func plainText(text string) string { return strings.Join(strings.FieldsFunc(text, isControl), " ") }

// CleanCode returns a room's code or name in the one form that servers keep. Letter case and
// the spaces round it do not count.
func CleanCode(text string) (string, error) {
	code := strings.ToUpper(norm.NFKC.String(strings.TrimSpace(text)))
	if code == "" || !isPlain(code) {
		return "", fmt.Errorf("%.80q is not a room's code or name, which is one line of 1 to %d characters", text, maxTextRunes)
	}
	return code, nil
}

// Listing is a room as those outside it see it.
type Listing struct {
	// Code is what to join it by.
	Code string `json:"code"`
	// Options are those that it was opened with, with Size and MinPlayers filled in.
	Options Options `json:"options"`
	// Players is how many are in it.
	Players int `json:"players"`
	// Playing says that a match is under way.
	Playing bool `json:"playing"`
}

// Room is a room as those in it see it.
type Room struct {
	Listing
	// Members are its players, in the order that they came.
	Members []Member `json:"members"`
	// Matches counts those that have begun in it.
	Matches int `json:"matches"`
}

// Member is a player in a room.
type Member struct {
	// Name is plain text of up to 24 characters.
	Name string `json:"name"`
	// Ready says that the player wants the next match to begin.
	Ready bool `json:"ready"`
	// Away says that the connection is lost.
	Away bool `json:"away"`
	// You marks the player on this machine.
	You bool `json:"you"`
}
