//go:build luacheck

package vm

// checked makes each access to the arena check its bounds and the kind of its object, and
// each collection overwrite what it frees.
const checked = true
