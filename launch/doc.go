// Package launch turns a [Game] into a running program: it adds the default plugins,
// reads the run flags, and runs the loop, in a window or headless, to its report.
//
// A game need not import it, since shoal.Main and shoal.New call [Main] and [New]. A
// program that holds several games, as the shoal command does, gives each of its own
// commands the run flags with [AddFlags], and adds a [ReplayCommand].
//
// The flags --serve and --join work through package online, so only a game that uses
// a multiplayer plugin links a server.
package launch
