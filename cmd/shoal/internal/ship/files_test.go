package ship

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/shoal/shoal/internal/atomicfile"
)

// collect returns the names that a build takes from some files, and all that it says.
func collect(t *testing.T, o Options, files map[string]string) (packed, said string) {
	var log strings.Builder
	o.Dir = t.TempDir()
	o.Progress = &log
	for name, text := range files {
		if err := atomicfile.Write(filepath.Join(o.Dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	g, err := o.collectFiles()
	if err != nil {
		return "", err.Error()
	}
	return strings.Join(slices.Sorted(maps.Keys(g.files)), " "), log.String()
}

func TestABuildLeavesOutAndNamesWhatPlayersShouldNotGet(t *testing.T) {
	private := map[string]string{
		"server.env": "", "prod.env.local": "", "credentials.json": "", "client_secret_1.json": "", "secrets.yaml": "", "token.txt": "", ".netrc": "",
		"sign.PFX": "", "release.keystore": "", "id_ed25519": "", "java": "\xfe\xed\xfe\xed",
		"signing.asc": "-----BEGIN PGP PRIVATE KEY BLOCK-----", "putty": "PuTTY-User-Key-File-3: ssh-ed25519",
		"deploy.sh": "export SHOAL_TOKEN=fake", "run.bat": "\xff\xfes\x00e\x00t\x00 \x00T\x00O\x00K\x00E\x00N\x00=\x00a\x00",
		"notes.md": "use ghp_" + strings.Repeat("a", 36), "server.json": `{"apiKey": "made0up1for2this3test"}`,
		"saves/one.save": "", "copy": "\x89SHLS\r\n\x1a", "bug": "\x89SHLR\r\n\x1a",
		"art/hero.aseprite": "", "art/title.psd": "", "art/title.kra": "PK\x03\x04", "dist/v1.zip": "", "dist/v1.tar.gz": "", "tool": "\x7fELF",
	}
	files := map[string]string{
		"art/key.png": "\x89PNG\x00", "art/token.png": "", "main.lua": "TOKEN=1", "secret.tmx": "", "secrets.lua": "",
		"talk.json": `{"password": "swordfish", "secret": "behind_the_waterfall"}`, "tls.crt": "-----BEGIN CERTIFICATE-----",
	}
	want := strings.Join(slices.Sorted(maps.Keys(files)), " ")
	maps.Copy(files, private)
	packed, said := collect(t, Options{}, files)
	if packed != want {
		t.Errorf("it packed %s", packed)
	}
	for name := range private {
		if !strings.Contains(said, " "+name) {
			t.Errorf("it says nothing of %s", name)
		}
	}
}

func TestAFileThatTheGameNamesIsPackedOrStopsTheBuild(t *testing.T) {
	files := map[string]string{
		"main.go":             "package main\n\nvar demo, key = `attract.replay`, \"net/api.key\"",
		"main_test.go":        "package main\n\nvar bug = \"bug.replay\"",
		"data/attract.replay": "", "bug.replay": "", "net/api.key": "", ".mods/a.psd": "", "notes/plan.txt": "",
	}
	for _, c := range []struct {
		options      Options
		packed, said string
	}{
		{Options{}, "", "main.go names net/api.key, which is a key"},
		{Options{Exclude: []string{"*.key", "notes/"}}, "data/attract.replay", "since main.go names it"},
		{Options{Include: []string{`net\api.key`, ".mods"}}, ".mods/a.psd data/attract.replay net/api.key notes/plan.txt", "left out bug.replay"},
		{Options{Include: []string{"net", "*.replay"}}, "bug.replay data/attract.replay net/api.key notes/plan.txt", ".mods"},
		{Options{Include: []string{"api.kye"}}, "", "--include api.kye matches no file"},
		{Options{Exclude: []string{"api.kye"}}, "", "--exclude api.kye matches no file"},
	} {
		if packed, said := collect(t, c.options, files); packed != c.packed || !strings.Contains(said, c.said) {
			t.Errorf("%+v packed %q, and said %s", c.options, packed, said)
		}
	}
}

func TestAnAsepriteDocumentIsPackedIfTheGameMayUseIt(t *testing.T) {
	packed, _ := collect(t, Options{}, map[string]string{
		"main.lua":    `local hero, walk = "art/hero.aseprite", "art/" .. name .. "_walk.ase"`,
		"maps/a.ldtk": `{"relPath": "../art/tiles.aseprite"}`, "maps/b.tsx": `<image source="r&amp;d.ase"/>`, "foes.csv": "bat,art/bat.ase\n",
		"art/old.json":      `{"frames": {"old.aseprite": {"spriteSourceSize": {}}}}`,
		"art/hero.aseprite": "", "art/cat_walk.ase": "", "art/tiles.aseprite": "", "maps/r&d.ase": "", "art/bat.ase": "", "art/old.aseprite": "", "art/sketch.ase": "",
	})
	if want := "art/bat.ase art/cat_walk.ase art/hero.aseprite art/old.json art/tiles.aseprite foes.csv main.lua maps/a.ldtk maps/b.tsx maps/r&d.ase"; packed != want {
		t.Errorf("it packed %s", packed)
	}
}

func TestADocumentIsPackedIfTheGameNamesOnlyAPartOfIt(t *testing.T) {
	packed, _ := collect(t, Options{}, map[string]string{
		"main.lua": `local walk, odd = name .. "_walk.ase#frames", "%s.aseprite/"`,
		"foes.csv": "bat,bat.ase#frames\n",
		"bat.ase":  "", "cat_walk.ase": "", "sketch.ase": "",
	})
	if want := "bat.ase cat_walk.ase foes.csv main.lua"; packed != want {
		t.Errorf("it packed %s", packed)
	}
	packed, _ = collect(t, Options{}, map[string]string{"main.lua": `local hero = "hero.ase#frames"`, "hero.ase": ""})
	if want := "hero.ase main.lua"; packed != want {
		t.Errorf("it packed %s", packed)
	}
}
