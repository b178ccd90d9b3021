// Command art makes the chopper game's pictures, maps and sounds. It writes them
// below the folder named by its argument.
package main

import "github.com/shoal/shoal/demos/internal/studio"

func main() { studio.Main(files) }

func files() map[string][]byte {
	all := map[string][]byte{}
	pictures := map[string]*studio.Canvas{
		"art/chopper": flightSheet(chopper(), 160, 52), "art/hunter": flightSheet(hunter(), 128, 40),
		"art/tank": fromAbove(tank(), 88), "art/cannon": fromAbove(cannon(), 104),
		"art/truck": fromAbove(truck(), 88), "art/gun": fromAbove(gun(), 64),
		"art/crate": crate().picture(56, pose{heading: 0.4, tilt: 0.45, zoom: 0.1}).Shadowed(3, 1, 0.5),
		"art/glow":  glow(), "art/smoke": smoke(), "art/ring": ring(), "art/scorch": scorch(),
		"art/tracer": tracer(), "art/shell": shell(), "art/rocket": fromAbove(rocket(), 40), "art/lock": lock(),
		"art/radar": radar(), "art/sweep": sweep(), "art/panel": panel(), "art/beam": beam(),
		"maps/props": propSheet(), "maps/tracks": trackSheet(), "maps/waves": waves(), "maps/pad": helipad(), "maps/cloud": cloud(),
	}
	grounds := terrains()
	levels := []*level{bay(), strait()}
	for _, l := range levels {
		l.lay(grounds)
		pictures["maps/"+l.name+"-depth"] = l.depth()
		pictures["maps/"+l.name+"-relief"] = l.relief()
		pictures["art/"+l.name+"-chart"] = l.chart()
	}
	for _, t := range grounds {
		pictures["maps/"+t.name] = t.sheet()
		all["maps/"+t.name+".tsx"] = t.tsx()
	}
	for _, l := range levels {
		all["maps/"+l.name+".tmx"] = l.tmx(grounds)
	}
	all["maps/props.tsx"] = propsTSX()
	for name, picture := range pictures {
		all[name+".png"] = picture.IndexedPNG()
	}
	for name, sound := range sounds() {
		all["sound/"+name+".wav"] = sound.WAV()
	}
	return all
}
