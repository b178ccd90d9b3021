// Package asset finds, decodes, keeps and reloads a game's files.
//
// A [Store] serves one file system: a folder ([Dir]), an embed.FS or a zip
// archive ([OpenZip]). [CacheOf] gives its values of one type, by name or by
// [ID]. An ID is a plain number made from the name, so components hold ids and
// the store holds the pictures, sheets, fonts and sounds.
//
//   - To reload files as they are saved: [Store.Watch] and [Store.Reload].
//   - To free memory: [Scope] and [Store.Sweep].
//   - To load a file once for many stores: [Shared].
//   - To write a reader for another format: [Loader], [ReadFile], [ReadText],
//     [Resolve] and [Error].
//
// A name may use either slash, any letter case in its extension, and composed
// or decomposed Unicode. All such spellings are one asset. A part of a file, such
// as a level of an LDtk project, is named as in "world.ldtk#Cave".
package asset
