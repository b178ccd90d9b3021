package bind

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/shoal/shoal/internal/tidy"
	"github.com/shoal/shoal/script/internal/lua/compile"
)

// Literal returns a table as a file of Lua, which [Codec.ParseLiteral] reads back
// exactly. An entity means nothing outside its world, and is an error.
func (t *Data) Literal() ([]byte, error) {
	text, err := Value{Kind: Nested, Table: t}.appendLiteral([]byte("return "), "\n")
	return append(text, '\n'), err
}

func (v Value) appendLiteral(dst []byte, newLine string) (_ []byte, err error) {
	switch v.Kind {
	case EntityRef:
		return nil, errors.New("an entity cannot be kept outside the world")
	case Boolean:
		return strconv.AppendBool(dst, v.Number != 0), nil
	case Number:
		if math.IsNaN(v.Number) || math.IsInf(v.Number, 0) {
			return append(dst, map[string]string{"nan": "0/0", "inf": "1/0", "-inf": "-1/0"}[formatNumber(v.Number)]...), nil
		}
		return strconv.AppendFloat(dst, v.Number, 'g', -1, 64), nil
	case Text:
		return appendQuoted(dst, v.Text), nil
	}
	dst = append(dst, '{')
	for key, value := v.Table.Next(Value{}); key.Kind != Nil; key, value = v.Table.Next(key) {
		dst, err = key.appendLiteral(append(dst, newLine+"  ["...), "")
		if err != nil {
			return nil, err
		}
		dst, err = value.appendLiteral(append(dst, "] = "...), newLine+"  ")
		if err != nil {
			return nil, err
		}
		dst = append(dst, ',')
	}
	return append(dst, newLine+"}"...), nil
}

func appendQuoted(dst []byte, s string) []byte {
	dst = append(dst, '"')
	isText := utf8.ValidString(s)
	for _, c := range []byte(s) {
		if c < ' ' || strings.IndexByte(`"\`, c) >= 0 || c >= utf8.RuneSelf && !isText {
			dst = fmt.Appendf(dst, `\%03d`, c)
		} else {
			dst = append(dst, c)
		}
	}
	return append(dst, '"')
}

// ParseLiteral runs a file that can reach no global, and returns the table that it gives.
func (c *Codec) ParseLiteral(name string, text []byte) (t *Data, err error) {
	chunk, err := compile.Source(name, string(tidy.Text(text)))
	if err != nil {
		return nil, err
	}
	err = c.VM.Protect(func() {
		file := c.VM.Load(chunk)
		c.VM.SetEnv(file, c.VM.NewTable(0))
		c.Check(c.readData(c.VM.Call(file), &t))
	})
	return t, err
}
