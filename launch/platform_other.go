//go:build !js

package launch

import (
	"crypto/rand"
	"os"
	"path/filepath"

	"github.com/shoal/shoal/internal/atomicfile"
)

func setPageTitle(string) {}

func pageSetting(string) string { return "" }

func pageAddress() string { return "" }

// playerSecret returns a secret that lasts across runs, if it can be kept.
func playerSecret() string {
	secret := rand.Text()
	dir, err := os.UserCacheDir()
	if err != nil {
		return secret
	}
	file := filepath.Join(dir, "shoal", "player")
	if kept, err := os.ReadFile(file); err == nil && len(kept) == len(secret) {
		return string(kept)
	}
	_ = atomicfile.Write(file, []byte(secret), 0o600) // without it, the next run is a new player
	return secret
}
