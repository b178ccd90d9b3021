// Package lobby takes a player into a room of a server that runs many matches: by a code or a
// link, from a list, or by a quick match.
//
//   - Give a game's menus a lobby with [Plugin] and [Of], after netplay.Plugin. It joins each
//     match as it begins.
//   - Ask for a room: [Client.Open], [Client.Join], [Client.Quick], [Client.List].
//   - In one: [Client.Room], [Client.Link], [Client.SetReady], [Client.Rematch], [Client.Leave].
//   - Decide on the server who may play: [CheckTickets].
//   - Talk to a lobby with no game, as a bot does: [NewClient].
//
// A lobby is outside the simulation. It links no network code of its own, and no server.
package lobby
