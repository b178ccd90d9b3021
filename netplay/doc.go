// Package netplay lets one game run alone, as a server, or as a client of one. The
// server runs the rules. A client sends its player's input, and is sent the state
// near that player. In the mode [Rollback] every machine runs the whole game instead,
// only input travels, and nothing is declared.
//
//   - Install it with [Plugin]. Then the flags --serve and --join work.
//   - Host, join, leave and kick from a menu: [Connector].
//   - Say where a system runs: [OnServer], [OnClient], [Predicted].
//   - Give players something to steer: [Joined], [Left], [Owner], [Avatar], [Roster].
//   - Share state: [Replicated], [Component], [Resource], [PerPlayer], [OnChange].
//   - Share what has no Go type or no fixed layout: [DynamicComponent], [Flattener].
//   - Tell clients what happened with a [Message], and let them ask with a [Command].
//   - Bound the compensation for lag, or say where datagrams go: [Options].
//   - See how the connection does: [Session].
//   - Connect by hand, as in a test: [Serve], [Join], [Loopback], [Link], [DatagramConn], [WebSocket], [Dial].
//
// The gameplay kit needs no declarations: its actors are replicated unless they are [Private].
// Clients start from the server's seed, follow the server's scenes, and wait while it is paused.
//
// An app is still driven by one goroutine. The network is read just before each
// tick and written just after it, and never waits.
package netplay
