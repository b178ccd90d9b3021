package peek

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/shoal/shoal/script/internal/lua/vm"
)

var filePrefix = regexp.MustCompile(`^\s*(\S+\.lua):\s`)

// CompileLine reads a line of the console, and returns it with what it can name. A name is a
// local of the main file, or of another if the line begins "FILE.lua: ". Failing that it is a
// global, or the local of the one file that has such a thing.
func (m *Machine) CompileLine(line, mainFile string) (code Code, s Scope, err error) {
	files := m.VM.FileLocals()
	text := line
	if prefix := filePrefix.FindStringSubmatch(line); prefix != nil {
		text = line[len(prefix[0]):]
		mainFile = prefix[1]
		if files[mainFile] == nil {
			return code, s, fmt.Errorf("no function uses a local of %s", mainFile)
		}
	}

	s = Scope{map[string]vm.Variable{}, m.VM.Globals()}
	owners := map[string][]string{}
	for _, file := range slices.Sorted(maps.Keys(files)) {
		for _, v := range files[file] {
			old, taken := s.Variables[v.Name]
			if !taken || old.Value != v.Value || !v.Value.IsTable() { // files share what they require
				owners[v.Name] = append(owners[v.Name], file)
			}
			s.Variables[v.Name] = v
		}
	}
	for name := range owners {
		if m.VM.GetField(s.Globals, name) != vm.Nil {
			delete(owners, name)
			delete(s.Variables, name)
		}
	}
	for _, v := range files[mainFile] {
		delete(owners, v.Name)
		s.Variables[v.Name] = v
	}

	// Only a name that the code really uses can be in doubt.
	code, err = Compile(text, s)
	if err != nil {
		return code, s, err
	}
	for _, up := range code.chunk.Functions[len(code.chunk.Functions)-2].Upvalues {
		if in := owners[up.Name]; len(in) > 1 {
			err = cmp.Or(err, fmt.Errorf("%s is a local of %s: begin the line with one of them, as in %s: %s",
				up.Name, strings.Join(in, " and "), in[0], strings.TrimSpace(text)))
		}
	}
	return code, s, err
}
