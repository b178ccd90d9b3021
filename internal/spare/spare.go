// Package spare decides when a buffer that a burst has made large is worth giving back.
package spare

const (
	// small is the capacity, in elements, up to which a buffer is always kept.
	small = 1 << 16
	// Patience is how many uses in a row must leave most of a buffer idle. It outlasts the
	// frames between two ticks, so that steady work never allocates.
	Patience = 600
)

// Watch follows the uses of one buffer. The zero value is ready.
type Watch struct{ quiet int }

// IsWasted notes a use of so many elements of a capacity. It reports whether the buffer is
// large, and less than a quarter of it has been used [Patience] times in a row.
func (w *Watch) IsWasted(used, capacity int) bool {
	if capacity <= small || used >= capacity/4 {
		w.quiet = 0
		return false
	}
	w.quiet = (w.quiet + 1) % Patience
	return w.quiet == 0
}
