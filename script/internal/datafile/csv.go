package datafile

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// CSVOptions are the options of [CSV].
type CSVOptions struct {
	// Grid says that there is no header: each row is a list, and an empty cell is "".
	Grid bool
	// Strings leaves every cell a string.
	Strings bool
}

// CSV returns a list of rows, each a table by the names in the first line. An empty cell
// is nil, and a row of those is left out.
func CSV(l *vm.VM, name string, text []byte, o CSVOptions) (vm.Value, error) {
	r := csvReader{l: l, name: name, options: o}
	r.records = newRecords(text)
	r.decimalCommas = r.records.Comma != ',' && commaInDigits.Match(text)
	rows := l.NewTable(0)
	for {
		cells, err := r.records.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		}
		if fault, ok := errors.AsType[*csv.ParseError](err); ok {
			return vm.Nil, asset.Errorf(name, fault.StartLine, `%w: put such a cell in quotes, and write each " in it twice`, fault.Err)
		}
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		switch {
		case o.Grid:
			err = r.appendRow(rows, cells)
		case !slices.ContainsFunc(cells, isFilled):
		case r.header == nil:
			err = r.readHeader(cells)
		case len(cells) < r.named:
			err = r.fault(0, "this row has %d of the %d cells that line %d names", len(cells), r.named, r.headerLine)
		default:
			err = r.appendRow(rows, cells)
		}
		if err != nil {
			return vm.Nil, err
		}
	}
}

func isFilled(cell string) bool { return cell != "" }

var (
	separatorLine = regexp.MustCompile(`^"?sep=([,;|\t])"?\n`) // which some spreadsheets write
	quoted        = regexp.MustCompile(`"[^"]*"`)
)

// newRecords returns a reader for the separator that the first line has most of.
func newRecords(text []byte) *csv.Reader {
	var first []byte
	if named := separatorLine.FindSubmatch(text); named != nil {
		first = named[1]
		text = text[len(named[0])-1:] // its line stays, for the numbering
	} else {
		first, _, _ = bytes.Cut(bytes.TrimLeft(text, " \n"), []byte("\n"))
		first = quoted.ReplaceAll(first, nil)
	}
	records := csv.NewReader(bytes.NewReader(text))
	for _, separator := range ";\t|" {
		if bytes.Count(first, []byte(string(separator))) > bytes.Count(first, []byte(string(records.Comma))) {
			records.Comma = separator
		}
	}
	records.FieldsPerRecord = -1
	records.TrimLeadingSpace = records.Comma != '\t'
	records.ReuseRecord = true
	return records
}

type csvReader struct {
	l       *vm.VM
	name    string
	options CSVOptions
	records *csv.Reader
	// decimalCommas says that the file writes a half as 0,5. A point may then part thousands.
	decimalCommas bool

	header     []vm.Value // nil for a column with no name
	headerLine int
	named      int // how many columns there are, up to the last that has a name
}

// fault is an error about a cell of the last row.
func (r *csvReader) fault(column int, format string, args ...any) error {
	line, _ := r.records.FieldPos(column)
	return asset.Errorf(r.name, line, format, args...)
}

func (r *csvReader) readHeader(cells []string) error {
	r.headerLine, _ = r.records.FieldPos(0)
	seen := map[string]bool{}
	for i, cell := range cells {
		if cell == "" {
			r.header = append(r.header, vm.Nil)
			continue
		}
		if seen[cell] {
			return r.fault(i, `two columns are named %.40q: if the file has no header, read it as "grid"`, cell)
		}
		seen[cell] = true
		r.header = append(r.header, r.l.String(cell))
		r.named = i + 1
	}
	return nil
}

func (r *csvReader) appendRow(rows vm.Value, cells []string) error {
	row := r.l.NewTable(0)
	r.l.Append(rows, row)
	for i, cell := range cells {
		v, err := r.value(i, cell)
		switch {
		case err != nil:
			return err
		case r.options.Grid:
			r.l.Append(row, v)
		case cell == "":
		case i >= r.named || r.header[i] == vm.Nil:
			return r.fault(i, "%.40q is in column %d, which line %d does not name: the names must come first, with no title above", cell, i+1, r.headerLine)
		default:
			r.l.Set(row, r.header[i], v)
		}
	}
	return nil
}

var (
	// A leading zero makes a code, such as 007, which a number would not keep.
	number        = regexp.MustCompile(`^[-+]?((0|[1-9]\d*)(\.\d*)?|\.\d+)([eE][-+]?\d+)?$`)
	decimalComma  = regexp.MustCompile(`^[-+]?\d+,\d+([eE][-+]?\d+)?$`)
	commaInDigits = regexp.MustCompile(`\d,\d`)
	pointGrouped  = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}\.\d{3}$`)
	grouped       = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(([, '\x{a0}\x{202f}]\d{3})+([.,]\d+)?|(\.\d{3})+(\.\d{3}|,\d+))$`)
)

// value returns a cell as a number or a boolean, if it is one.
func (r *csvReader) value(column int, cell string) (vm.Value, error) {
	digits := cell
	if cell != "" && cell[0] >= utf8.RuneSelf { // as a word processor or an input method types it
		digits = strings.ReplaceAll(width.Narrow.String(cell), "−", "-")
	}
	switch {
	case r.options.Strings || cell == "":
		return r.l.String(cell), nil
	case strings.EqualFold(cell, "true") || strings.EqualFold(cell, "false"):
		return vm.Bool(len(cell) == len("true")), nil
	case strings.IndexByte("0123456789+-.", digits[0]) < 0:
		return r.l.String(cell), nil
	case r.decimalCommas && pointGrouped.MatchString(digits), !number.MatchString(digits) && grouped.MatchString(digits):
		return vm.Nil, r.fault(column, "%.40q can be read in two ways: leave out the marks between thousands, or read the file with strings = true", cell)
	case number.MatchString(digits):
	case r.decimalCommas && decimalComma.MatchString(digits):
		digits = strings.Replace(digits, ",", ".", 1)
	default:
		return r.l.String(cell), nil
	}
	if x, ok := exactNumber(digits); ok {
		return vm.Number(x), nil
	}
	return r.l.String(cell), nil
}
