package ship

import (
	"encoding/json"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shoal/shoal/internal/bundle"
)

func TestASiteHasAManifestAndKeepsAnEditedPage(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	var log strings.Builder
	o := Options{Dir: t.TempDir(), Out: t.TempDir(), Target: Web, Progress: &log}
	build := func(title string) {
		o.Title = title
		packed, err := bundle.Pack(bundle.Contents{Title: title})
		must(err)
		must(o.writeSite(program{code: []byte(title)}, packed))
	}
	read := func(name string) string {
		data, err := os.ReadFile(filepath.Join(o.Out, name))
		must(err)
		return string(data)
	}

	build("Old")
	start := read(startFile)
	const title = `"Tom" & </title>`
	build(title)
	if page := read(pageFile); !strings.Contains(page, "<title>&#34;Tom&#34; &amp; &lt;/title&gt;</title>") {
		t.Errorf("the page is:\n%s", page)
	}
	if read(startFile) != start {
		t.Errorf("%s changed, and a browser may have kept the old one", startFile)
	}

	var m manifest
	must(json.Unmarshal([]byte(read(manifestFile)), &m))
	if m.Name != title || len(m.Icons) != 2 {
		t.Errorf("the manifest is %+v", m)
	}
	for _, icon := range m.Icons {
		name, _, _ := strings.Cut(icon.Src, "?")
		picture, err := png.DecodeConfig(strings.NewReader(read(name)))
		must(err)
		if size := fmt.Sprintf("%dx%d", picture.Width, picture.Height); size != icon.Sizes {
			t.Errorf("%+v is of size %s", icon, size)
		}
	}

	must(os.WriteFile(filepath.Join(o.Out, pageFile), []byte("mine"), 0o666))
	build("New")
	if read(pageFile) != "mine" || !strings.Contains(log.String(), "kept index.html") {
		t.Errorf("the edited page is now %q, and the builds said:\n%s", read(pageFile), &log)
	}
}
