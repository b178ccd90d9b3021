package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"mime"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/shoal/shoal/internal/launch"
)

var recordSurface = flag.Bool("record-surface", false, "add what is new to "+surfaceFile)

const surfaceFile = "testdata/surface.txt"

// surface is a set of facts that people's scripts and monitors may rely on.
type surface map[string]bool

func (s surface) add(words ...any) { s[strings.TrimSpace(fmt.Sprintln(words...))] = true }

func (s surface) addCommand(cmd *cobra.Command) {
	path := cmd.CommandPath()
	for n := range 4 {
		if cmd.ValidateArgs(slices.Repeat([]string{"x"}, n)) == nil {
			s.add("command", path, "takes", n)
		}
	}
	for _, word := range cmd.ValidArgs {
		s.add("command", path, "knows", strings.Fields(word)[0])
	}
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		s.add("flag", path, "--"+f.Name, "is", f.Value.Type())
		if offer, ok := cmd.GetFlagCompletionFunc(f.Name); ok {
			if words, kind := offer(cmd, nil, ""); kind == cobra.ShellCompDirectiveNoFileComp {
				for _, word := range words {
					s.add("flag", path, "--"+f.Name, "knows", word)
				}
			}
		}
	})
	for _, sub := range cmd.Commands() {
		s.addCommand(sub)
	}
}

func (s surface) addReport(path string, value any) {
	object, ok := value.(map[string]any)
	if !ok {
		s.add("report", path, "is", strings.Replace(fmt.Sprintf("%T", value), "float64", "number", 1))
	}
	for key, inner := range object {
		s.addReport(path+"."+key, inner)
	}
}

// addServer asks a real server. A mux cannot list its routes, so the source names them.
func (s surface) addServer(t *testing.T) {
	m := startMatch(t, "", http.DefaultClient)
	source, err := os.ReadFile("../../internal/launch/serve.go")
	must(t, err)
	for _, route := range regexp.MustCompile(`Handle(?:Func)?\("GET (/[^"{]*)`).FindAllStringSubmatch(string(source), -1) {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http"+strings.TrimPrefix(m.address, "ws")+route[1], nil)
		must(t, err)
		request.Header = http.Header{
			"Connection": {"Upgrade"}, "Upgrade": {"websocket"}, "Sec-Websocket-Version": {"13"}, "Sec-Websocket-Key": {"AAAAAAAAAAAAAAAAAAAAAA=="},
		}
		response, err := m.web.Do(request)
		must(t, err)
		must(t, response.Body.Close())
		kind, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
		s.add("route GET", route[1], "gives", response.StatusCode, kind+response.Header.Get("Upgrade"))
	}
	for _, metric := range regexp.MustCompile(`(?m)^# TYPE (shoal_\w+) (\w+)`).FindAllStringSubmatch(m.get("/metrics"), -1) {
		s.add("metric", metric[1], "is", metric[2])
	}
	must(t, m.Process.Signal(syscall.SIGTERM))
	must(t, m.Wait())
	var report any
	must(t, json.Unmarshal([]byte(m.stdout.String()), &report))
	s.addReport("", report)
}

// A line of the file is a promise, so -record-surface only ever adds to it.
func TestTheRecordedSurfaceIsKept(t *testing.T) {
	t.Parallel()
	now, recorded := surface{}, surface{}
	now.addCommand(rootCommand())
	now.addCommand(launch.Command("GAME", launch.Game{}))
	now.addServer(t)
	text, err := os.ReadFile(surfaceFile)
	must(t, err)
	for line := range strings.Lines(string(text)) {
		if recorded.add(line); !now[strings.TrimSpace(line)] {
			t.Errorf("this was promised, and is gone or has changed: %s", line)
		}
	}
	for fact := range now {
		if !recorded[fact] && !*recordSurface {
			t.Errorf("this is new, so run: go test ./cmd/shoal -run Surface -record-surface\n%s", fact)
		}
	}
	if *recordSurface {
		maps.Copy(recorded, now)
		must(t, os.WriteFile(surfaceFile, []byte(strings.Join(slices.Sorted(maps.Keys(recorded)), "\n")+"\n"), 0o644))
	}
}
