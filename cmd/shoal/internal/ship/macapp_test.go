package ship

import (
	"bytes"
	"encoding/binary"
	"encoding/xml"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"
)

func TestAnApplicationBundleHasTheGamesNameVersionAndIcon(t *testing.T) {
	const title = "Fish & <Chips>"
	o := Options{Target: "darwin", Out: filepath.Join(t.TempDir(), "Fish.app")}
	o.Identity = Identity{ID: "org.example.fish", Title: title, Version: "v1.2-beta", Icon: image.NewGray(image.Rect(0, 0, 8, 8))}
	if err := o.writeApp([]byte("program")); err != nil {
		t.Fatal(err)
	}
	read := func(name string) []byte {
		data, err := os.ReadFile(filepath.Join(o.Out, "Contents", name))
		if err != nil {
			t.Fatal(err)
		}
		return data
	}

	var plist struct {
		Keys   []string `xml:"dict>key"`
		Values []string `xml:"dict>string"`
	}
	if err := xml.Unmarshal(read("Info.plist"), &plist); err != nil {
		t.Fatal(err)
	}
	info := map[string]string{}
	for i, value := range plist.Values {
		info[plist.Keys[i]] = value
	}
	if info["CFBundleName"] != title || info["CFBundleShortVersionString"] != "1.2.0" || info["CFBundleIdentifier"] != o.ID {
		t.Errorf("it says %v", info)
	}
	if program := read("MacOS/" + info["CFBundleExecutable"]); string(program) != "program" {
		t.Errorf("the program is %q", program)
	}

	// Apple gives each type of block one size.
	sides := map[string]int{"ic11": 32, "ic12": 64, "ic07": 128, "ic08": 256, "ic09": 512, "ic10": 1024}
	icons := read("Resources/" + info["CFBundleIconFile"])
	if string(icons[:4]) != "icns" || int(binary.BigEndian.Uint32(icons[4:])) != len(icons) {
		t.Fatalf("the icon starts with %q", icons[:8])
	}
	for rest := icons[8:]; len(rest) > 0; rest = rest[binary.BigEndian.Uint32(rest[4:]):] {
		if picture, err := png.DecodeConfig(bytes.NewReader(rest[8:])); err != nil || picture.Width != sides[string(rest[:4])] {
			t.Errorf("block %s has %+v: %v", rest[:4], picture, err)
		}
		delete(sides, string(rest[:4]))
	}
	if len(sides) > 0 {
		t.Errorf("it lacks %v", sides)
	}
}
