package script

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/audio"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/filekind"
	"github.com/shoal/shoal/internal/tidy"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/scene"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/tilemap"
)

type sceneSpec struct {
	// They are loaded before it opens, and released when it closes.
	Assets []string
	// Scenes that open beside it, such as a HUD.
	With []string `lua:"string|string[]"`
	// It spawns the scene's entities.
	Enter bind.LuaFunction
	// It is called as the scene closes, while its entities are still there.
	Exit bind.LuaFunction
}

// sceneHooks are the functions of a sceneSpec. Each may be nil.
type sceneHooks struct{ enter, exit *bind.Held }

func (p *program) sceneAPI() []bind.Func {
	const changing = bind.Ticking | bind.Framing
	const fade = " A fade is seconds, each way; 0 cuts."
	state := ecs.ReadResource[scene.State](p.world)
	change := func(op scene.Op) func(string, *float32) error {
		return func(tag string, fade *float32) error { return p.request(op, tag, fade) }
	}
	return []bind.Func{
		def("shoal.scene.define(tag, scene)", bind.Loading,
			"Declares a scene under a tag such as \"level.forest\". What its enter spawns, and whatever is spawned while it\n"+
				"is current, goes when it is left, unless that is Persistent.", p.defineScene),
		def("shoal.scene.switch(tag, fade?)", changing, "Closes every scene and opens one. From a frame system, each change is sent as a command."+fade, change(scene.Switch)),
		def("shoal.scene.push(tag, fade?)", changing, "Opens a scene on top of the others, which freeze."+fade, change(scene.Push)),
		def("shoal.scene.pop(fade?)", changing, "Closes the scenes on top, and lets those below go on."+fade,
			func(fade *float32) error { return p.request(scene.Pop, "", fade) }),
		def("shoal.scene.add(tag)", changing, "Opens a scene beside those on top.", func(tag string) error { return p.request(scene.Add, tag, nil) }),
		def("shoal.scene.remove(tag)", changing, "Closes one scene.", func(tag string) error { return p.request(scene.Remove, tag, nil) }),
		def("shoal.scene.current()", bind.Always, `Returns the tag of the scene last switched to or pushed, or "".`, in0out1(state.Current)),
		def("shoal.scene.active(tag)", bind.Always, `Reports whether a scene is on top. "level" matches "level.forest".`, in1out1(state.Active)),
		def("shoal.scene.is_open(tag)", bind.Always, "Reports whether a scene is open, frozen or not.", in1out1(state.IsOpen)),
		def("shoal.scene.changing()", bind.Always, "Reports whether a change is under way.", in0out1(state.Changing)),
	}
}

func (p *program) defineScene(tag string, spec sceneSpec) error {
	if _, taken := p.scenes[tag]; taken || tag == "" {
		return fmt.Errorf("the tag %q is empty or taken", tag)
	}
	p.scenes[tag] = sceneHooks{p.HoldFunction("enter "+tag, spec.Enter), p.HoldFunction("exit "+tag, spec.Exit)}
	p.checkScenes(spec.With)
	p.later(func() error {
		for _, name := range spec.Assets {
			if _, err := p.assetID(name); err != nil {
				return err
			}
		}
		return nil
	})
	// The hooks may be owed until another program runs, so they look themselves up.
	h := p.host
	hook := func(pick func(sceneHooks) *bind.Held) func(*ecs.World) error {
		return func(*ecs.World) error {
			return h.setUp(func(p *program) {
				if fn := pick(p.scenes[tag]); fn != nil {
					defer h.useSceneRand()()
					p.invoke(fn.Value())
				}
			})
		}
	}
	p.plugins = append(p.plugins, func(a *app.App) error {
		return scene.Define(tag, scene.Scene{
			Assets: p.sceneFiles(spec.Assets), With: spec.With,
			Enter: hook(func(s sceneHooks) *bind.Held { return s.enter }),
			Exit:  hook(func(s sceneHooks) *bind.Held { return s.exit }),
		})(a)
	})
	return nil
}

// sceneFiles tells the kinds of asset apart by the extensions of their files.
func (p *program) sceneFiles(names []string) (files []scene.Assets) {
	for _, name := range names {
		file := p.fileOf(name)
		if p.declared[name].made {
			name = file
			file = p.fileOf(file)
		}
		switch p.kindOf(file) {
		case filekind.Image:
			files = append(files, scene.Files(render.Images, name))
		case filekind.Sound:
			files = append(files, scene.Files(audio.Sounds, name))
		case filekind.Map:
			files = append(files, p.mapFiles(name, file))
		case filekind.Shader:
			files = append(files, scene.Files(render.Shaders, name))
		case filekind.Sheet:
			files = append(files, scene.Files(render.Sheets, name))
			if filekind.Of(file).Is(filekind.Layered) { // it is its own picture
				files = append(files, scene.Files(render.Images, name, filekind.Join(file, filekind.FramesPart)))
			}
		}
	}
	return files
}

// mapFiles returns a map, or the maps of a Tiled world.
func (p *program) mapFiles(name, file string) scene.Assets {
	if tidy.Ext(file) != ".world" {
		return scene.Files(tilemap.Maps, name)
	}
	layout, err := tilemap.Layouts(p.files.store).Load(name)
	if err != nil {
		return scene.Files(tilemap.Layouts, name) // which reports it
	}
	var names []string
	for _, place := range layout.Places {
		names = append(names, place.Map)
	}
	return scene.Files(tilemap.Maps, names...)
}

func (p *program) request(op scene.Op, tag string, fade *float32) error {
	request := scene.Request{Op: op, Scene: tag}
	if fade != nil {
		request.Fade = *fade
		if *fade <= 0 {
			request.Fade = scene.Cut
		}
	}
	if p.Mode == bind.Ticking {
		return scene.DirectorOf(p.world).Request(request)
	}
	if _, ok := p.scenes[tag]; !ok && op != scene.Pop && len(p.scenes) > 0 {
		return unknown("scene", tag, slices.Collect(maps.Keys(p.scenes)))
	}
	return input.SenderOf[scene.Request](p.world).Send(request)
}

// checkScenes sees that each tag matches a scene. If the scripts define none, the
// scenes are taken to be Go's.
func (p *program) checkScenes(tags []string) {
	for _, tag := range tags {
		p.later(func() error {
			known := slices.Collect(maps.Keys(p.scenes))
			if len(known) == 0 || slices.ContainsFunc(known, func(k string) bool { return k == tag || strings.HasPrefix(k, tag+".") }) {
				return nil
			}
			return unknown("scene", tag, known)
		})
	}
}

// inScenes reports whether what belongs to some scenes, or to none, runs now.
func (p *program) inScenes(tags []string, evenFrozen bool) bool {
	if evenFrozen {
		return len(tags) == 0 || slices.ContainsFunc(tags, p.sceneState.IsOpen)
	}
	return len(tags) == 0 || slices.ContainsFunc(tags, p.sceneState.Active)
}
