package ship

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/shoal/shoal/cmd/shoal/internal/wasmjit"
	"github.com/shoal/shoal/internal/licenses"
)

// ErrNoEngine means that a build needs Shoal's source, and has no way to find it.
var ErrNoEngine = errors.New("this build of shoal is no released version, so give the folder of its source with --engine")

// shippedTag leaves the tools for Lua out of a build.
const shippedTag = "shipped"

// playerPackage is the program of every Lua game.
const playerPackage = "./cmd/shoal/internal/player"

// compiler runs the go command for one build.
type compiler struct {
	Options
	ctx          context.Context
	dir, scratch string // where it runs, and a temporary folder
	env, flags   []string
	tags         []string
}

func (o Options) newCompiler(ctx context.Context, what string) (*compiler, error) {
	if _, err := exec.LookPath("go"); err != nil {
		return nil, fmt.Errorf("%s needs Go, and there is no go command on the PATH: install it from https://go.dev/dl", what)
	}
	system := strings.Replace(o.Target, Web, "js", 1)
	c := &compiler{
		Options: o,
		ctx:     ctx,
		env:     []string{"GOOS=" + system, "GOARCH=" + o.Arch, "CGO_ENABLED=0"},
		flags:   []string{"-trimpath", "-buildvcs=false"},
		tags:    []string{shippedTag},
	}
	if o.Headless {
		c.tags = append(c.tags, "headless")
	}
	var err error
	c.scratch, err = os.MkdirTemp("", "shoal-build")
	c.env = append(c.env, "GOTMPDIR="+c.scratch) // so that an interrupted build leaves nothing
	return c, err
}

// compilePlayer makes the program of a Lua game.
func (o Options) compilePlayer(ctx context.Context, n needs) (program, error) {
	what := "a build for " + o.platform()
	if o.Headless {
		what += " with --headless"
	}
	c, err := o.newCompiler(ctx, what)
	if err != nil {
		return program{}, err
	}
	defer os.RemoveAll(c.scratch)
	c.env = append(c.env, "GOWORK=off")
	c.flags = append(c.flags, "-mod=readonly")
	c.flags = append(c.flags, n.uninlined()...)
	c.tags = append(c.tags, n.tags()...)
	c.dir = o.Engine
	if c.dir == "" {
		c.dir, err = c.download()
		if err != nil {
			return program{}, err
		}
	}
	if err := c.dropUnusedMethods(); err != nil {
		return program{}, err
	}
	return c.compile(playerPackage)
}

// download returns the folder of the release that the running command is.
func (c *compiler) download() (string, error) {
	version, ok := Release()
	if !ok {
		return "", ErrNoEngine
	}
	c.dir = c.scratch
	out, err := c.run("mod", "download", "-json", Module+"@"+version)
	var module struct{ Dir, Error string }
	if json.Unmarshal(out, &module) == nil && module.Error != "" {
		return "", fmt.Errorf("cannot get Shoal's source, so give its folder with --engine: %s", module.Error)
	}
	return module.Dir, err
}

// compileGame makes the program of a Go game.
func (o Options) compileGame(ctx context.Context) (program, error) {
	c, err := o.newCompiler(ctx, "a game that is written in Go")
	if err != nil {
		return program{}, err
	}
	defer os.RemoveAll(c.scratch)
	c.dir = o.Dir
	if err := c.prepareModule(); err != nil {
		return program{}, err
	}
	return c.compile(".")
}

// prepareModule switches to a copy of the game's go.mod if that needs a change: for
// another engine, or for a new game whose requirements nobody has fetched yet.
func (c *compiler) prepareModule() error {
	out, err := c.run("env", "GOMOD")
	if err != nil {
		return err
	}
	file := strings.TrimSpace(string(out))
	if file == "" || file == os.DevNull {
		return fmt.Errorf("%s is in no Go module: run 'go mod init' and 'go mod tidy' there", c.Dir)
	}

	// The go.mod serves as it is for a game inside Shoal's own module, and, without
	// --engine, for one that has a go.sum or is in a workspace.
	root := filepath.Dir(file)
	sums, err := os.ReadFile(filepath.Join(root, "go.sum"))
	if _, notEngine := ReadSource(root); notEngine == nil || c.Engine == "" && !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if out, err := c.run("env", "GOWORK"); c.Engine == "" && (err != nil || filepath.IsAbs(string(out))) {
		return err
	}

	// Otherwise the go command works on copies, so that the game's files stay unchanged.
	module, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	file = filepath.Join(c.scratch, "go.mod")
	c.env = append(c.env, "GOWORK=off")
	c.flags = append(c.flags, "-mod=mod", "-modfile="+file)
	if err := os.WriteFile(file, module, 0o666); err != nil {
		return err
	}
	if c.Engine != "" {
		source, err := ReadSource(c.Engine)
		if err == nil {
			_, err = c.run("mod", "edit", "-replace="+Module+"="+source.Dir, file)
		}
		if err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "\n%s", source.Sums)
	}
	return os.WriteFile(filepath.Join(c.scratch, "go.sum"), sums, 0o666)
}

func (c *compiler) compile(main string) (p program, err error) {
	c.logf("compiling for %s; the first time can take minutes", c.platform())
	if err := c.inspectPackages(main, &p); err != nil {
		return p, err
	}
	file := filepath.Join(c.scratch, "program")

	// These tags are not for inspectPackages, since the build still has the font, and needs its licence.
	if c.Target == Web {
		c.tags = append(c.tags, "fetchfont", wasmjit.Tag)
	} else if main == playerPackage {
		c.tags = append(c.tags, "bundledfont")
		p.fontless = true
	}
	if _, err := c.runOn(main, "build", "-ldflags=-s -w", "-o", file); err != nil {
		return p, err
	}
	p.code, err = os.ReadFile(file)
	if err != nil || c.Target != Web {
		return p, err
	}
	root, err := c.run("env", "GOROOT")
	if err == nil {
		p.glue, err = os.ReadFile(filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "wasm_exec.js"))
		p.glue = append(p.glue, wasmjit.Script...)
	}
	return p, err
}

// inspectPackages finds the licences and the embedded files of a program.
func (c *compiler) inspectPackages(main string, p *program) error {
	out, err := c.runOn(main, "list", "-deps", "-json=ImportPath,Dir,Module,EmbedFiles")
	if err != nil {
		return err
	}
	var (
		packages []licenses.Package
		embedded []string
	)
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var listed struct {
			licenses.Package
			EmbedFiles []string
		}
		if err := decoder.Decode(&listed); err != nil {
			return err
		}
		packages = append(packages, listed.Package)
		for _, file := range listed.EmbedFiles {
			embedded = append(embedded, filepath.Join(listed.Dir, file))
		}
	}
	if !slices.ContainsFunc(packages, func(p licenses.Package) bool { return p.Module != nil && p.Module.Path == Module }) {
		return fmt.Errorf("%s is a Go program, but does not import Shoal", c.Dir)
	}

	// The go command lists the main package last. Files that are embedded from under
	// its folder need not be packed again.
	own := packages[len(packages)-1]
	for _, file := range embedded {
		if name, err := filepath.Rel(own.Dir, file); err == nil && filepath.IsLocal(name) {
			p.embedded = append(p.embedded, filepath.ToSlash(name))
		}
	}
	var unlicensed []string
	p.licenses, unlicensed, err = licenses.Collect(packages)
	for _, module := range unlicensed {
		if module != Module && module != own.Module.Path {
			c.logf("warning: the module %s has no licence file to ship", module)
		}
	}
	return err
}

// runOn runs the go command on a package, with the build's flags and tags.
func (c *compiler) runOn(main string, args ...string) ([]byte, error) {
	return c.run(slices.Concat(args, c.flags, []string{"-tags=" + strings.Join(c.tags, ","), main})...)
}

// run returns what the go command prints. While that takes long, it says so.
func (c *compiler) run(args ...string) ([]byte, error) {
	var out, stderr bytes.Buffer
	cmd := exec.CommandContext(c.ctx, "go", args...)
	cmd.Dir = c.dir
	cmd.Stdout = &out
	cmd.Stderr = &stderr
	cmd.WaitDelay = time.Second
	cmd.Env = append(cmd.Environ(), c.env...)
	done := make(chan error)
	start := time.Now()
	go func() { done <- cmd.Run() }()
	for tick := time.Tick(10 * time.Second); ; {
		select {
		case <-tick:
			c.logf("  go %s has run for %.0f s", args[0], time.Since(start).Seconds())
		case err := <-done:
			if err != nil {
				_, _ = stderr.WriteTo(c.Progress)
				err = cmp.Or(context.Cause(c.ctx), fmt.Errorf("'go %s' failed in %s: %w", args[0], c.dir, err))
			}
			return out.Bytes(), err
		}
	}
}

func (o Options) platform() string {
	if o.Target == Web {
		return "the web"
	}
	return o.Target + "/" + o.Arch
}
