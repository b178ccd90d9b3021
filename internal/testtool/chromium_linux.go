package testtool

import (
	"os"
	"os/exec"
	"syscall"
	"testing"
)

// InsecureHost is a name that [Chromium] takes for the loopback, but without trusting it. A
// page there lacks what any page on plain http does.
const InsecureHost = "game.test"

// Chromium returns the command for a headless browser that reaches only the loopback, and
// keeps its profile in a folder. Once started, it lasts as long as the test.
func Chromium(t testing.TB, profile string, args ...string) *exec.Cmd {
	t.Helper()
	browser := exec.Command(Need(t, "chromium"),
		"--headless", "--mute-audio", "--autoplay-policy=document-user-activation-required", "--user-data-dir="+profile,
		"--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--disable-features=WebRtcHideLocalIpsWithMdns", // so that a data channel announces nothing on the network
		"--allow-loopback-in-peer-connection", "--no-proxy-server",
		"--host-resolver-rules=MAP "+InsecureHost+" 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	if os.Geteuid() == 0 {
		browser.Args = append(browser.Args, "--no-sandbox") // it does not start as root otherwise
	}
	browser.Args = append(browser.Args, args...)
	browser.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	t.Cleanup(func() {
		if browser.Process != nil {
			_ = syscall.Kill(-browser.Process.Pid, syscall.SIGKILL) // its own group
			_ = browser.Wait()
		}
	})
	return browser
}
