package input

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/internal/tidy"
)

// eachLine calls read with the words of each line of a text file that has any,
// and puts the file's name and the line's number before an error.
func eachLine(name string, data []byte, read func(words []string) error) error {
	for i, line := range strings.Split(string(tidy.Text(data)), "\n") {
		if err := readLine(line, read); err != nil {
			return asset.Errorf(name, i+1, "%w", err)
		}
	}
	return nil
}

func readLine(line string, read func(words []string) error) error {
	const longest = 4096
	if strings.ContainsRune(line, 0) {
		return errors.New("this is not a text file: save it as UTF-8")
	}
	line, _, _ = strings.Cut(line, "#")
	line, _, _ = strings.Cut(line, "//")
	words := strings.FieldsFunc(line, isBlank)
	switch {
	case len(words) == 0:
		return nil
	case len(line) > longest:
		return fmt.Errorf("the line is longer than %d bytes", longest)
	}
	return read(words)
}

// isBlank also takes in the invisible marks that pasting and joining files leave
// behind, and the end-of-file mark of old Windows tools.
func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' || r == '\x1a' }

// isPlayerWord reports whether word has the form pN.
func isPlayerWord(word string) bool {
	return len(word) > 1 && (word[0] == 'p' || word[0] == 'P') && strings.Trim(word[1:], "0123456789") == ""
}

// cutPlayer takes a leading pN off words. N counts from 1, and is 0 if absent.
func cutPlayer(words []string) (n int, rest []string, err error) {
	if len(words) == 0 || !isPlayerWord(words[0]) {
		return 0, words, nil
	}
	n, err = strconv.Atoi(words[0][1:])
	if err != nil || n < 1 || n > MaxPlayers {
		return 0, nil, fmt.Errorf("there is no player %s: they run from p1 to p%d", words[0], MaxPlayers)
	}
	return n, words[1:], nil
}
