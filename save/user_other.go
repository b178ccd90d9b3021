//go:build !js

package save

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

func userStorage(game string) Storage {
	dir, err := dataFolder()
	if err != nil {
		return missing{fmt.Errorf("the user has no data folder: %w", err)}
	}
	return Folder(filepath.Join(dir, game, "saves"))
}

// bearsGoroutines reports whether a storage may be written beside the game's goroutine.
func bearsGoroutines(s Storage) bool {
	_, ok := s.(Folder)
	return ok
}

func dataFolder() (string, error) {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return os.UserConfigDir()
	}
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return dir, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share"), err
}

// missing is the storage of a system that has none, and says why.
type missing struct{ err error }

func (m missing) Read(string) ([]byte, error) { return nil, m.err }
func (m missing) Write(string, []byte) error  { return m.err }
func (m missing) Remove(string) error         { return m.err }
func (m missing) List() ([]string, error)     { return nil, m.err }
