package tiled_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/tiled"
)

func TestAnEncodedMapDoesNotHoldTheFolderOfAnOutsideFile(t *testing.T) {
	const source = `<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
		<objectgroup><object id="1" x="1" y="2"/></objectgroup></map>`
	var encoded [2][]byte
	for i := range encoded {
		file := filepath.Join(t.TempDir(), "pond.tmx")
		if err := os.WriteFile(file, []byte(source), 0o600); err != nil {
			t.Fatal(err)
		}
		m, err := tiled.Read(asset.Dir("."), file)
		if err != nil {
			t.Fatal(err)
		}
		encoded[i], err = tiled.Encode(asset.Dir("."), m)
		if err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(encoded[0], encoded[1]) {
		t.Error("one map in two folders is encoded in two ways")
	}
}
