package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/go-dap"

	"github.com/shoal/shoal/internal/testtool"
)

// then is another run of the command, in the same folder.
func (p *process) then(args string, env ...string) *process {
	next := newProcess(p.t, args, env...)
	next.Dir = p.Dir
	return next
}

func (p *process) wantExit(status int, stdout, stderr string) *process {
	p.t.Helper()
	_ = p.Run() // the status is checked
	if p.ProcessState.ExitCode() != status || !strings.HasPrefix(p.stdout.String(), stdout) || !strings.HasPrefix(p.stderr.String(), stderr) {
		p.t.Errorf("%v: %v, and printed %q and %q; want %d, %q and %q", p.Args[1:], p.ProcessState, &p.stdout, &p.stderr, status, stdout, stderr)
	}
	return p
}

func TestANewLuaGameRunsAndIsNotOverwritten(t *testing.T) {
	t.Parallel()
	p := newProcess(t, "new games/one").wantExit(0, "made a game in games/one", "").write("moves", "0 move 1 0\n")
	p.then("check games/one").wantExit(0, "", "found no fault")
	const run = "run games/one --headless --ticks 60 --json --verify"
	idle, moved := p.then(run).report(), p.then(run+" --input moves --record r").report()
	if idle.Entities != 9 || idle.Hash == moved.Hash || p.then("replay r games/one --headless --json").report().Hash != moved.Hash {
		t.Errorf("idle %+v, moved %+v", idle, moved)
	}
	p.write("games/one/main.lua", "-- mine").write("games/one/.luals/shoal.lua", "")
	p.then("new games/one").wantExit(1, "", "shoal: "+filepath.Join("games/one/main.lua")+" is there already")
	p.then("new games/one --annotations").wantExit(0, "", "")
	if p.read("games/one/main.lua") != "-- mine" || !strings.Contains(p.read("games/one/.luals/shoal.lua"), "function shoal.spawn(") {
		t.Error("the wrong file was written")
	}
}

func TestANewLuaGameIsDebuggedAsItsEditorFilesSay(t *testing.T) {
	t.Parallel()
	p := newProcess(t, "new game")
	must(t, os.MkdirAll(filepath.Join(p.Dir, "game", ".vscode"), 0o777))
	p.write("game/.vscode/settings.json", "mine").wantExit(0, "made a game", "")
	var launch struct {
		Configurations []struct {
			DebugServer   int
			PreLaunchTask string
		}
	}
	var tasks struct {
		Tasks []struct {
			Label          string
			Args           []string
			ProblemMatcher struct{ Background struct{ EndsPattern string } }
		}
	}
	for file, into := range map[string]any{"launch.json": &launch, "tasks.json": &tasks} {
		text := regexp.MustCompile(`(?m)^ *//.*`).ReplaceAllString(p.read("game/.vscode/"+file), "")
		must(t, json.Unmarshal([]byte(text), into))
	}
	start, task := launch.Configurations[0], tasks.Tasks[0]
	if start.PreLaunchTask != task.Label || strings.Join(task.Args, " ") != fmt.Sprint("run . --debug ", start.DebugServer) || p.read("game/.vscode/settings.json") != "mine" {
		t.Fatalf("the files disagree: %+v and %+v", start, task)
	}

	// The game says what the task waits for, and runs once the editor is ready.
	game := p.then("run game --headless --ticks 3 --debug 0")
	game.Stderr = nil
	log, err := game.StderrPipe()
	must(t, err)
	must(t, game.Start())
	line, err := bufio.NewReader(log).ReadString('\n')
	must(t, err)
	if !strings.Contains(line, task.ProblemMatcher.Background.EndsPattern) {
		t.Fatalf("it said %q", line)
	}
	conn, err := net.Dial("tcp", regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(line))
	must(t, err)
	defer conn.Close()
	for _, command := range []string{"initialize", "attach", "configurationDone"} {
		must(t, dap.WriteBaseMessage(conn, []byte(`{"seq":1,"type":"request","command":"`+command+`"}`)))
	}
	if said, _ := io.ReadAll(conn); !strings.Contains(string(said), `"terminated"`) {
		t.Errorf("the editor heard %s", said)
	}
	must(t, game.Wait())

	p.then("run game --headless --debug 4711 --rooms 2 --serve localhost:0").wantExit(2, "", "shoal: ")
	p.then("run game --headless --debug soon").wantExit(1, "", `shoal: --debug: "soon" is not a port`)
	p.then("demo fish --headless --debug 0").wantExit(1, "", "shoal: --debug 0: this is for Lua")
	p.then("build game --inspector --out shipped.exe --target "+runtime.GOOS).wantExit(0, "", "")
	shipped := exec.CommandContext(t.Context(), filepath.Join(p.Dir, "shipped.exe"), "--headless", "--debug", "0")
	shipped.Env = p.Env // it is a copy of this test's program
	said, _ := shipped.CombinedOutput()
	if !strings.Contains(string(said), "a shipped game has no debugger") {
		t.Errorf("a shipped game said %s", said)
	}
}

func TestACompiledGameLinksNoToolsForLua(t *testing.T) {
	t.Parallel()
	for tags, want := range map[string]bool{"": true, "shipped": false} {
		deps, err := exec.CommandContext(t.Context(), testtool.Need(t, "go"), "list", "-deps", "-tags="+tags, "./internal/player").Output()
		must(t, err)
		for _, tool := range []string{"google/go-dap", "google/pprof", "script/internal/peek"} {
			if strings.Contains(string(deps), tool) != want {
				t.Errorf("with the tags %q, linking %s is not %t", tags, tool, want)
			}
		}
	}
}

func TestANewGoGameBuildsAndRuns(t *testing.T) {
	t.Parallel()
	engine, err := filepath.Abs("../..")
	must(t, err)
	p := newProcess(t, "new game --go").wantExit(2, "", "shoal: this build of shoal is no released version")
	p.then("new game --go --engine .").wantExit(1, "", "shoal: --engine")
	create := p.then("new game --go --engine")
	create.Args = append(create.Args, engine)
	create.wantExit(0, "made a game", "")
	p.then("check game").wantExit(0, "", "found no fault")
	run := exec.CommandContext(t.Context(), testtool.Need(t, "go"), "run", ".", "--headless", "--ticks", "5", "--json")
	run.Dir = filepath.Join(p.Dir, "game")
	if out, err := run.CombinedOutput(); err != nil || !strings.Contains(string(out), `"ticks":5,"entities":9`) {
		t.Errorf("%v: %s", err, out)
	}
}

func TestALuaGamesFaultsEndAHeadlessRun(t *testing.T) {
	t.Parallel()
	p := newProcess(t, "run . --headless").write("main.lua", "print('loaded')\nshoal.system('s', function()\n  return nothing.x\nend)")
	p.wantExit(1, "loaded\n", "shoal: main.lua:3: attempt to index global 'nothing' (a nil value)\nstack traceback:\n\tmain.lua:3: in function <main.lua:2>\n")
	p.write("other.lua", "\nx = = 1").write("main.lua", "return 'gone.png'").then("check .").
		wantExit(1, "main.lua:1: there is no file \"gone.png\"\nother.lua:2: unexpected symbol near '='\n", "shoal: found 2 faults")
	p.write("main.lua", "shoal.system('s', function() if shoal.tick() == 2 then shoal.quit() end end)")
	if ticks := p.then("run main.lua --headless --json").report().Ticks; ticks != 3 {
		t.Errorf("the game quit after %d ticks", ticks)
	}
	p.then("main.lua").wantExit(2, "", `shoal: unknown command "main.lua" (to play that game: shoal run main.lua)`)
	p.then("run nowhere").wantExit(1, "", "shoal: there is no folder nowhere")
	p.then("run").wantExit(2, "", "shoal: give the game's folder")
	newProcess(t, "run .").wantExit(1, "", "shoal: . has no main.lua")
}

func TestALuaGameIsMendedWhileItsWindowIsOpen(t *testing.T) {
	t.Parallel()
	const game = `shoal.window{width = 160, height = 90}
		shoal.on("start", function() shoal.state.born = "kept" end)
		shoal.system("s", function() %s end)`
	with := func(code string) string { return strings.Replace(game, "%s", code, 1) }
	p := newProcess(t, "run .", "DISPLAY="+testtool.Display(t, "640x480")).write("main.lua", with(`error("first")`))
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	must(t, err)
	defer log.Close()
	p.Stderr = log
	must(t, p.Start())
	await := func(text string) {
		t.Helper()
		for start := time.Now(); ; time.Sleep(20 * time.Millisecond) {
			if logged, _ := os.ReadFile(log.Name()); strings.Contains(string(logged), text) {
				return
			} else if time.Since(start) > time.Minute {
				t.Fatalf("waited for %q, but the log has:\n%s", text, logged)
			}
		}
	}
	await("paused until a script is saved: main.lua:3: first")
	p.write("main.lua", with(`if`))
	await("kept the old scripts: main.lua:3: unexpected symbol")
	p.write("main.lua", with(`shoal.spawn{tag = "e", Agent = "no such tree"}`))
	await(`paused until a script is saved: system "behavior.think"`)
	p.write("main.lua", with(`shoal.find("e"):despawn() print(shoal.state.born) shoal.quit()`)+
		`shoal.on("reloaded", function() for e in shoal.each("Agent") do e.Agent = nil end end)`)
	if err := p.Wait(); err != nil || p.stdout.String() != "kept\n" {
		t.Errorf("%v: printed %q", err, &p.stdout)
	}
}
