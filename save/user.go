package save

// UserStorage returns the usual place for the saves of a game: the folder
// GAME/saves in $XDG_DATA_HOME (or ~/.local/share), in %AppData% on Windows, and in
// ~/Library/Application Support on macOS. In a browser it is the page's IndexedDB.
func UserStorage(game string) Storage { return userStorage(fileName(game)) }
