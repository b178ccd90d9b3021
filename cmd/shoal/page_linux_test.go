//go:build browser

package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/shoal/shoal/internal/testtool"
)

// tab is a page in headless Chromium, which is driven through the DevTools protocol
// on a pair of pipes. Its keys come from the browser, as a keyboard's do.
type tab struct {
	t        *testing.T
	to, from *os.File
	answers  *bufio.Reader
	session  string
	calls    int
}

type object = map[string]any

func newTab(t *testing.T) *tab {
	browser := exec.Command(testtool.Need(t, "chromium"),
		"--headless", "--remote-debugging-pipe", "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--mute-audio",
		"--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--user-data-dir="+t.TempDir())
	if os.Geteuid() == 0 {
		browser.Args = append(browser.Args, "--no-sandbox") // it does not start as root otherwise
	}
	itsIn, to, err := os.Pipe()
	must(t, err)
	from, itsOut, err := os.Pipe()
	must(t, err)
	browser.ExtraFiles, browser.SysProcAttr = []*os.File{itsIn, itsOut}, &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	must(t, browser.Start())
	_, _ = itsIn.Close(), itsOut.Close()
	t.Cleanup(func() {
		_ = syscall.Kill(-browser.Process.Pid, syscall.SIGKILL) // its own group
		_, _, _ = browser.Wait(), to.Close(), from.Close()
	})
	b := &tab{t: t, to: to, from: from, answers: bufio.NewReader(from)}
	target := b.call("Target.createTarget", object{"url": "about:blank"}).TargetID
	b.session = b.call("Target.attachToTarget", object{"targetId": target, "flatten": true}).SessionID
	b.call("Emulation.setDeviceMetricsOverride", object{"width": 640, "height": 360, "deviceScaleFactor": 1, "mobile": false})
	return b
}

// answer has the fields of all the results that are used.
type answer struct {
	TargetID, SessionID string
	Data                []byte
	Result              struct{ Value any }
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

// evaluate gives nil between two pages.
func (b *tab) evaluate(script string) any {
	got, _ := b.try("Runtime.evaluate", object{"expression": script})
	return got.Result.Value
}

func (b *tab) key(event, name string) {
	b.call("Input.dispatchKeyEvent", object{"type": event, "code": name, "key": name})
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
		if time.Since(start) > 100*time.Second {
			b.t.Fatalf("waited in vain for %s; the page says: %v", what, b.evaluate("document.body.innerText"))
		}
	}
}

func (b *tab) awaitTrue(script string) {
	b.t.Helper()
	b.await(script, func() bool { return b.evaluate(script) == true })
}
