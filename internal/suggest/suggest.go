// Package suggest finds the name that somebody probably meant.
package suggest

import (
	"fmt"
	"slices"
	"strings"
)

// maxListed is how many known names a hint lists.
const maxListed = 12

// Hint returns the tail of an error message about an unknown name: the nearest
// known name if one is close, else a list of the first few, else nothing.
func Hint(name string, known []string) string {
	if len(known) == 0 {
		return ""
	}
	if nearest := Nearest(name, known); nearest != "" {
		return fmt.Sprintf(" (did you mean %q?)", nearest)
	}
	known = slices.Sorted(slices.Values(known))
	if len(known) > maxListed {
		known = append(known[:maxListed], "...")
	}
	return " (known: " + strings.Join(known, ", ") + ")"
}

// Nearest returns the known name that is the fewest edits from name, ignoring case, or ""
// if none is close. Of several, it returns the first in alphabetical order.
func Nearest(name string, known []string) string {
	wanted := []rune(strings.ToLower(name))
	nearest := ""
	limit := len(wanted)/3 + 2 // allows one edit, and one more for each three letters
	for _, k := range slices.Sorted(slices.Values(known)) {
		if d := distance(wanted, []rune(strings.ToLower(k))); d < limit {
			nearest = k
			limit = d
		}
	}
	return nearest
}

// distance counts the insertions, deletions, changes and swaps of neighbours
// that turn a into b: the optimal string alignment distance.
func distance(a, b []rune) int {
	// row[j] is the distance from the letters of a so far to b[:j]. old and older are the
	// two rows before it.
	older := make([]int, len(b)+1)
	old := make([]int, len(b)+1)
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range b {
			change := old[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, old[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
