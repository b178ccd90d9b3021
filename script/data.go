package script

import (
	"bytes"
	"unicode/utf8"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/internal/sniff"
	"github.com/shoal/shoal/internal/tidy"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/datafile"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// dataFormat is how shoal.read takes a file.
type dataFormat uint8

const (
	byExtension dataFormat = iota
	textFormat
	jsonFormat
	csvFormat
	gridFormat
)

// maxDataSize is the most bytes in a file that shoal.read takes.
const maxDataSize = 32 << 20

type readOptions struct {
	// What the file holds, whatever its extension. A grid is CSV with no header, whose rows are lists.
	As dataFormat
	// It leaves each cell of a CSV file a string.
	Strings bool
}

func (p *program) dataAPI() []bind.Func {
	return []bind.Func{
		def("shoal.read(file, options?)", bind.Always,
			"Returns what one of the game's files holds: the value of a .json, the rows of a .csv or .tsv by the names in its\n"+
				"first line, and any other as a string. Each call makes new tables. Saving the file reloads the scripts.", p.readData),
	}
}

func (p *program) readData(name string, o readOptions) (vm.Value, error) {
	file, err := p.files.source(name)
	if err != nil {
		return vm.Nil, err
	}
	p.VM.Charge(layoutCost + 4*len(file))
	text, err := dataText(name, file)
	if err != nil {
		return vm.Nil, err
	}
	switch ext := tidy.Ext(name); {
	case o.As == jsonFormat, o.As == byExtension && ext == ".json":
		return datafile.JSON(p.VM, name, text)
	case o.As == csvFormat, o.As == gridFormat, o.As == byExtension && (ext == ".csv" || ext == ".tsv"):
		return datafile.CSV(p.VM, name, text, datafile.CSVOptions{Grid: o.As == gridFormat, Strings: o.Strings})
	}
	return p.VM.Bytes(text), nil
}

// dataText returns a file as text, unless it is something else.
func dataText(name string, file []byte) ([]byte, error) {
	if len(file) > maxDataSize {
		return nil, asset.Errorf(name, 0, "it is larger than the limit of %d MiB", maxDataSize>>20)
	}
	text := tidy.Text(file)
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, asset.Errorf(name, 0, "this is not UTF-8 text, but %s", sniff.Kind(file))
	}
	if !utf8.Valid(text) {
		line := tidy.LineAt(text, int64(bytes.IndexRune(text, utf8.RuneError)))
		return nil, asset.Errorf(name, line, "this is not UTF-8: save the file in that encoding")
	}
	return text, nil
}
