package bind

import "strings"

// Look is [vm.VM.Look] in the mode [Looking], so that the world stays as it is too.
// A refused change of that counts as a write.
func (c *Codec) Look(body func()) (wrote bool, err error) {
	c.Watched = c.Mode
	c.Mode = Looking
	c.refused = false
	wrote, err = c.VM.Look(body)
	c.Mode = c.Watched
	c.Watched = 0
	return wrote || c.refused, err
}

// ReadsAsTick reports whether a script is to read what a tick does: it is in one, or looks at one.
func (c *Codec) ReadsAsTick() bool { return c.Mode == Ticking || c.Watched == Ticking }

// onlyReads reports whether a function changes nothing, in the world or outside it. That is so
// of those that both frames and drawing may call, but for a few settings.
func onlyReads(when Mode, name string) bool {
	switch name {
	case "shoal.quit", "shoal.image.make", "shoal.image.target":
		return false
	}
	sets := strings.Contains(name, ".set_") || strings.HasPrefix(name, "setting ")
	return when&Framing != 0 && when&Drawing != 0 && !sets
}
