package peek

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/shoal/shoal/script/internal/lua/lib"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

const (
	// maxText is how many characters are shown of a string, and maxInner of one within a table.
	maxText  = 1000
	maxInner = 24
	// maxPreview is the length past which a table shows no more fields.
	maxPreview = 60
)

func (m *Machine) nameOf(e entry) string {
	if e.name != "" {
		return e.name
	}
	if e.key.IsString() {
		if name := m.VM.Text(e.key); name != "" && word.FindString(name) == name {
			return strings.Clone(name)
		}
	}
	return "[" + m.text(e.key, false) + "]"
}

// Text returns a value as the message of an error: a string is not quoted.
func (m *Machine) Text(v vm.Value) string {
	if v.IsString() {
		return strings.Clone(m.VM.Text(v))
	}
	return Outcome{Results: m.results([]vm.Value{v})}.Text()
}

// text puts a value into words, within a look. In full, a table shows its first fields.
func (m *Machine) text(v vm.Value, full bool) (text string) {
	switch v.Type() {
	case vm.TypeString:
		if full {
			return quoted(m.VM.Text(v), maxText)
		}
		return quoted(m.VM.Text(v), maxInner)
	case vm.TypeFunction:
		if f := m.VM.Describe(v); f.Code != nil {
			return fmt.Sprintf("function at %s:%d", f.File, f.Code.Line)
		}
		return strings.TrimSpace("function " + m.VM.NativeName(v))
	case vm.TypeThread:
		return m.VM.Status(v).String() + " coroutine"
	}

	// The rest may run a metamethod, or be a part of an entity that is gone.
	if err := m.VM.Protect(func() { text = m.objectText(v, full) }); err != nil {
		return "(" + err.Error() + ")"
	}
	return text
}

func quoted(text string, limit int) string {
	if short := fmt.Sprintf("%.*s", limit, text); len(short) < len(text) {
		return strconv.Quote(short) + "…"
	}
	return strconv.Quote(text)
}

func (m *Machine) objectText(v vm.Value, full bool) string {
	meta := m.VM.Metatable(v)
	speaks := meta.IsTable() && m.VM.GetField(meta, "__tostring") != vm.Nil
	if v.Type() == vm.TypeView || v.IsTable() && !speaks {
		if full {
			return m.preview(v)
		}
		return "{…}"
	}
	text, _ := m.VM.AppendText(nil, lib.ToString(m.VM, v))
	if e, ok := m.EntityOf(v); ok && !m.World.Alive(e) {
		return string(text) + " (dead)"
	} else if ok {
		for _, label := range []string{"name", "tag", "script"} {
			if name := m.Index(v, m.VM.String(label)); name.IsString() {
				return string(text) + " " + quoted(m.VM.Text(name), maxInner)
			}
		}
	}
	return fmt.Sprintf("%.*s", maxText, text)
}

func (m *Machine) preview(v vm.Value) string {
	var parts []string
	length := 0
	for key, value := range m.pairs(v) {
		if length > maxPreview {
			parts = append(parts, "…")
			break
		}
		part := m.text(value, false)
		if key != vm.Int(len(parts)+1) {
			part = m.nameOf(entry{key: key}) + " = " + part
		}
		parts = append(parts, part)
		length += len(part) + len(", ")
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// Title names the function of a call, with its line if it has no name of its own.
func Title(call vm.Call) string {
	switch {
	case call.Code == nil:
		return call.Native
	case call.Code.Name == "":
		return "top level"
	}
	name := call.Code.Name[strings.LastIndexByte(call.Code.Name, '/')+1:]
	name, _, isRepeated := strings.Cut(name, "#")
	name, isArgument := strings.CutSuffix(name, "()")
	if name == "function" || isRepeated || isArgument {
		return name + "@" + strconv.Itoa(call.Code.Line)
	}
	return name
}
