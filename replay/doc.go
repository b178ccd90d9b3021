// Package replay records games, plays them back, and rewinds them.
//
// A recording holds a game's seed and the input of each tick, with hashes of the
// world at checkpoints. Since a tick depends on nothing else, that is enough to
// play it again exactly, on any CPU, and to notice where it comes out otherwise.
//
//   - Make one with [Record], or the run flag --record.
//   - Play it with [Decode] and [Play], or the command "replay".
//   - Keep one in memory, as a rollback client does in case of a desync: [Tape].
//   - Go back in a running game: [Timeline], which the inspector shows.
//
// The format is specified in docs/replays.md.
package replay

// Simulation numbers the engine's arithmetic and hashing. It rises with each
// release in which the same game and input may give another hash.
func Simulation() int { return 2 }
