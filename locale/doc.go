// Package locale translates a game's words into its player's language.
//
// Messages are in the folder "locales", a JSON file for each language, in the format of
// go-i18n. A [Translator] picks the plural form and fills the placeholders.
//
//   - To get the world's translator, which render.Plugin provides: [TranslatorOf].
//   - To keep a message in the world, in no language: [Message].
//   - To fill placeholders with no file: [Format].
//   - To find what translations lack: [Check].
//
// The language is outside the simulation, so that it changes no hash. Ticks deal in keys,
// and frames translate them.
package locale
