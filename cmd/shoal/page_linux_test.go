//go:build browser

package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/shoal/shoal/internal/atomicfile"
	"github.com/shoal/shoal/internal/testtool"
)

// tab is a page in headless Chromium, which is driven through the DevTools protocol
// on a pair of pipes. Its keys come from the browser, as a keyboard's do.
type tab struct {
	t        *testing.T
	to, from *os.File
	answers  *bufio.Reader
	target   string
	session  string
	calls    int
}

type object = map[string]any

func newTab(t *testing.T) *tab { return newTabWith(t, "{}") }

// newTabWith starts a browser with a new profile, which has the preferences that are given in JSON.
func newTabWith(t *testing.T, preferences string) *tab {
	profile := t.TempDir()
	must(t, atomicfile.Write(filepath.Join(profile, "Default", "Preferences"), []byte(preferences), 0o600))
	browser := testtool.Chromium(t, profile, "--remote-debugging-pipe", "--use-angle=swiftshader", "--enable-unsafe-swiftshader")
	itsIn, to, err := os.Pipe()
	must(t, err)
	from, itsOut, err := os.Pipe()
	must(t, err)
	browser.ExtraFiles = []*os.File{itsIn, itsOut}
	must(t, browser.Start())
	_, _ = itsIn.Close(), itsOut.Close()
	t.Cleanup(func() { _, _ = to.Close(), from.Close() })
	b := &tab{t: t, to: to, from: from, answers: bufio.NewReader(from)}
	b.target = b.call("Target.createTarget", object{"url": "about:blank"}).TargetID
	b.session = b.call("Target.attachToTarget", object{"targetId": b.target, "flatten": true}).SessionID
	b.call("Emulation.setDeviceMetricsOverride", object{"width": 640, "height": 360, "deviceScaleFactor": 1, "mobile": false})
	return b
}

// answer has the fields of all the results that are used.
type answer struct {
	TargetID, SessionID  string
	Data                 []byte
	Result               struct{ Value any }
	WindowID             int
	InstallabilityErrors []object
}

func (b *tab) call(method string, params object) answer {
	b.t.Helper()
	result, refusal := b.try(method, params)
	if refusal != nil {
		b.t.Fatalf("%s: %v", method, refusal)
	}
	return result
}

func (b *tab) try(method string, params object) (result answer, refusal any) {
	b.t.Helper()
	b.calls++
	request := object{"id": b.calls, "method": method, "params": params}
	if b.session != "" {
		request["sessionId"] = b.session
	}
	data, err := json.Marshal(request)
	must(b.t, err)
	_, err = b.to.Write(append(data, 0))
	must(b.t, err)
	must(b.t, b.from.SetReadDeadline(time.Now().Add(2*time.Minute)))
	for {
		data, err := b.answers.ReadBytes(0)
		must(b.t, err)
		var reply struct {
			ID     int
			Result answer
			Error  any
		}
		must(b.t, json.Unmarshal(data[:len(data)-1], &reply))
		if reply.ID == b.calls {
			return reply.Result, reply.Error
		}
	}
}

func (b *tab) open(url string) {
	b.evaluate("window.old = true")
	b.call("Page.navigate", object{"url": url})
	b.awaitTrue(`!window.old && document.readyState !== "loading"`)
}

func (b *tab) reload() {
	b.evaluate("window.old = true")
	b.call("Page.reload", object{})
	b.awaitTrue(`!window.old && document.readyState !== "loading"`)
}

// evaluate waits for a promise, and gives nil between two pages.
func (b *tab) evaluate(script string) any {
	got, _ := b.try("Runtime.evaluate", object{"expression": script, "awaitPromise": true})
	return got.Result.Value
}

func (b *tab) key(event, name string) {
	b.call("Input.dispatchKeyEvent", object{"type": event, "code": name, "key": name})
}

func (b *tab) click(x, y int) {
	for _, event := range []string{"mousePressed", "mouseReleased"} {
		b.call("Input.dispatchMouseEvent", object{"type": event, "x": x, "y": y, "button": "left", "clickCount": 1})
	}
}

// look returns what the page shows, and keeps it for -artifacts.
func (b *tab) look(name string) image.Image {
	data := b.call("Page.captureScreenshot", object{}).Data
	must(b.t, os.WriteFile(filepath.Join(b.t.ArtifactDir(), name+".png"), data, 0o644))
	picture, err := png.Decode(bytes.NewReader(data))
	must(b.t, err)
	return picture
}

func (b *tab) await(what string, holds func() bool) {
	b.t.Helper()
	for start := time.Now(); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			b.t.Fatalf("waited in vain for %s; the page says: %v\nand has printed:\n%s", what, b.evaluate("document.body.innerText"), b.printed())
		}
	}
}

func (b *tab) awaitTrue(script string) {
	b.t.Helper()
	b.await(script, func() bool { return b.evaluate(script) == true })
}

func (b *tab) awaitColour(name string, x int, want color.RGBA) {
	b.t.Helper()
	b.await("the picture "+name, func() bool { return color.RGBAModel.Convert(b.look(name).At(x, 180)) == want })
}

func (b *tab) awaitText(text string) {
	b.t.Helper()
	b.awaitTrue(fmt.Sprintf("document.body.innerText.includes(%q)", text))
}

// printed returns the lines that a page with [consoleSpy] has printed since it was loaded.
func (b *tab) printed() string {
	text, _ := b.evaluate("window.printed").(string)
	return text
}

func (b *tab) awaitPrinted(text string) {
	b.t.Helper()
	b.await("it to print "+text, func() bool { return strings.Contains(b.printed(), text) })
}

// consoleSpy keeps what a page prints, and what its frames do.
const consoleSpy = `<script>
window.printed = "";
addEventListener("message", event => printed += event.data + "\n");
console.log = console.warn = (...parts) => top.postMessage(parts.join(" "), "*");
addEventListener("error", event => console.log("uncaught:", event.message));
</script>`
