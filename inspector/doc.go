// Package inspector is the panel that F1 opens in any game. It lists entities and
// edits their fields, picks them by click, spawns prefabs, shows storage, time per
// system and draw calls, outlines colliders and indexes, and pauses and steps. For
// a game with scripts it has a profile, the variables and a console of Lua.
//
// [Plugin] is one of the default plugins. [Outlines] adds a game's own index to
// it, and the resource [Inspector] opens it from code.
//
// Every edit reaches the world as a command in a tick's input, so a recording
// holds it. Looking changes nothing: open or closed, the hash is the same.
package inspector
