package asset_test

import (
	"fmt"
	"io/fs"
	"strings"
	"testing/fstest"

	"github.com/shoal/shoal/asset"
)

type dialogue struct{ lines []string }

func readDialogue(fsys fs.FS, name string) (*dialogue, error) {
	text, err := asset.ReadText(fsys, name)
	if err != nil {
		return nil, err
	}
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	for i, line := range lines {
		if !strings.Contains(line, ":") {
			return nil, asset.Errorf(name, i+1, "the line has no speaker")
		}
	}
	return &dialogue{lines}, nil
}

func Example() {
	store := asset.NewStore(fstest.MapFS{
		"talk/intro.txt": {Data: []byte("Pike: Who goes there?\r\nPerch: Only me.\r\n")},
		"talk/end.txt":   {Data: []byte("Pike: Goodbye.\nThe end\n")},
	})
	dialogues := asset.CacheOf(store, readDialogue)

	id := store.ID("talk/intro.txt") // keep this in a component
	intro, err := dialogues.Get(id)  // read now, and only once
	fmt.Println(intro.lines[1], err)

	_, err = dialogues.Load("talk/end.txt")
	fmt.Println(err)
	_, err = dialogues.Load("talk/intor.txt")
	fmt.Println(err)
	// Output:
	// Perch: Only me. <nil>
	// talk/end.txt:2: the line has no speaker
	// talk/intor.txt: file not found (did you mean "intro.txt"?)
}

func ExampleScope() {
	store := asset.NewStore(fstest.MapFS{"talk/cave.txt": {Data: []byte("Eel: Dark, is it not?")}})
	dialogues := asset.CacheOf(store, readDialogue)

	level := store.NewScope()
	level.Hold(store.ID("talk/cave.txt"))
	_, err := dialogues.Load("talk/cave.txt")
	fmt.Println(store.Len(), err)
	level.Close() // the level is over
	fmt.Println(store.Len())
	// Output:
	// 1 <nil>
	// 0
}
