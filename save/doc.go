// Package save writes a whole world to a file, and reads it back: in another
// process, on another CPU, or in a later version of the game.
//
//   - [Plugin] provides the resource [Saves].
//   - From a system: [Saves.SaveLater] and [Saves.LoadLater], answered by an [Outcome].
//   - Between ticks: [Saves.Save] and [Saves.Load], or [Saves.Encode] and [Saves.Decode].
//   - After a rename or a change of meaning: [Saves.Migrate] and [Old].
//   - What a load found no place for: [Saves.Unused].
//   - Somewhere other than the user's data folder: [Storage].
//   - For volumes, bindings and best scores: [SettingsOf].
//   - To read a world yourself: [Dump].
//
// Values are stored by the stable names of their types, and the names of their
// fields, exported or not. A field tagged `ecs:"-"` is not stored, and is zero
// after a load. The format is specified in docs/saves.md.
package save
