package script_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/noise"
	"github.com/shoal/shoal/save"
	"github.com/shoal/shoal/script"
)

// show is a Lua function that spells a value on one line.
const show = `local function show(v)
	if type(v) ~= "table" then return type(v) == "string" and "'" .. v:gsub("\n", "/") .. "'" or tostring(v) end
	local parts = {}
	for key, item in pairs(v) do parts[#parts + 1] = key .. "=" .. show(item) end
	return "{" .. table.concat(parts, " ") .. "}"
end `

func TestReadGivesWhatAFileHoldsHoweverItWasSaved(t *testing.T) {
	const foes = "{1={name='bat' speed=1.5 flies=true} 2={name='orc, big' speed=-20}}"
	for _, c := range [][4]string{
		{"a.txt", "nil", "\ufeffone\r\ntwo", "'one/two'"},
		{"a.txt", "nil", "\xff\xfeh\x00\xe9\x00", "'hé'"},
		{"a.json", "nil", `{"z": [1, null, "\u00e9"], "a": {"frames": 2e1, "no": null}, "b": false}`, "{z={1=1 3='é'} a={frames=20} b=false}"},
		{"a.json", `"text"`, "[1", "'[1'"},
		{"a.dat", `"json"`, "[1]", "{1=1}"},
		{"a.csv", "nil", "name,speed,flies\nbat,1.5,true\n\"orc, big\",-20,\n", foes},
		{"a.CSV", "nil", "\ufeffname;speed;flies;\r\n\r\nbat;1,5;TRUE;\r\n;;;\r\norc, big;-20;;", foes},
		{"a.csv", "nil", "sep=|\n name | speed | flies\nbat | 1.5 | true\n \"orc, big\"| -20 |\n", foes},
		{"a.tsv", "nil", "name\tspeed\tflies\nbat\t1.5\ttrue\norc, big\t-20\t\n", foes},
		{"a.csv", "nil", "a,b,c,d,e\n007,0x10,inf,\"3,4\",12345678901234567891", "{1={a='007' b='0x10' c='inf' d='3,4' e='12345678901234567891'}}"},
		{"a.csv", "{strings = true}", "a,b\n\"1,500\",true", "{1={a='1,500' b='true'}}"},
		{"a.csv", `"grid"`, "1,,x\n,\n", "{1={1=1 2='' 3='x'} 2={1='' 2=''}}"},
		{"a.csv", "nil", "a;b;c\n−2;９０．５;1.125", "{1={a=-2 b=90.5 c=1.125}}"},
		{"a.csv", "nil", "", "{}"},
	} {
		main := fmt.Sprintf(`%sprint(show(shoal.read(%q, %s)))`, show, c[0], c[1])
		start(t, main, c[0], c[2]).printed(c[3])
		if got := faultsOf(t, main, c[0], c[2]); got != "" {
			t.Errorf("checking %q gave %s", c[2], got)
		}
	}
}

func TestReadAndCheckNameTheLineOfAFault(t *testing.T) {
	for _, c := range [][3]string{
		{"a.json", "{\n\"a\": 1,\n}", "a.json:3: this is not JSON: invalid character '}' looking for beginning of object key string (the last item takes no comma)"},
		{"a.json", "[\n// none\n]", "a.json:2: this is not JSON: invalid character '/' looking for beginning of value (it has no comments)"},
		{"a.json", "", "a.json:1: this is not JSON"},
		{"a.json", "{\"a\": 1,\n\"a\": 2}", `a.json:2: the key "a" comes twice`},
		{"a.json", "[9007199254740993]", "a.json:1: 9007199254740993 has more digits"},
		{"a.json", strings.Repeat("[", 300) + strings.Repeat("]", 300), "a.json:1: it nests more than 200 deep"},
		{"a.csv", "Foes,\nname,speed\n", `a.csv:2: "speed" is in column 2, which line 1 does not name`},
		{"a.csv", "a,b\n1,2\n3\n", "a.csv:3: this row has 1 of the 2 cells"},
		{"a.csv", "a;b\n1.200;0,5\n", `a.csv:2: "1.200" can be read in two ways`},
		{"a.csv", "a,a\n", `a.csv:1: two columns are named "a"`},
		{"a.csv", "a;b\nx;1,500\n", `a.csv:2: "1,500" can be read in two ways`},
		{"a.csv", "a\n\"open\nx\n", `a.csv:2: extraneous or missing "`},
		{"a.csv", "a\ncaf\xe9\n", "a.csv:2: this is not UTF-8"},
		{"a.csv", string(whiteImage(1, 1)), "a.csv: this is not UTF-8 text, but a PNG image"},
		{"aa.csv", "", `there is no file "a.csv" (did you mean "aa.csv"?)`},
	} {
		call := fmt.Sprintf("shoal.read(%q)", strings.Replace(c[0], "aa", "a", 1))
		for _, got := range []string{
			failure(t, script.Options{}, call, c[0], c[1]).Error(), faultsOf(t, call, c[0], c[1]), faultsOf(t, onStart(call), c[0], c[1]),
		} {
			if !strings.HasPrefix(got, "main.lua:1: shoal.read: "+c[2]) || strings.Contains(got, "\n") {
				t.Errorf("%q\ngave %s\nwant %s", c[1], got, c[2])
			}
		}
	}
	if got := faultsOf(t, onStart(`pcall(shoal.read, "mods.json")`)); got != "" {
		t.Errorf("an optional file gave %s", got)
	}
}

const walker = `local rules, walked = shoal.read("rules.json"), 0
	shoal.system("walk", function() walked = walked + rules.speed print(walked) end)`

func TestSavingADataFileChangesTheRunningGame(t *testing.T) {
	e := startEditing(t, "")
	e.play(1)
	e.write("rules.json", `{"speed": 1}`)
	e.save("main.lua", walker).play(2).printed("1", "2")
	e.save("rules.json", `{"speed": 10}`).play(1).printed("12")
	e.save("rules.json", `{"speed": `).play(1).printed("22")
	e.save("rules.json", `{"speed": 100}`).play(1).printed("122")
}

func TestAnOldSaveTakesTheDataFilesOfToday(t *testing.T) {
	old := start(t, walker, "rules.json", `{"speed": 1}`).play(2)
	data, err := ecs.ResourceOf[save.Saves](old.World()).Encode()
	old.must(err)
	g := start(t, walker, "rules.json", `{"speed": 10}`).play(1)
	g.must(ecs.ResourceOf[save.Saves](g.World()).Decode(data))
	g.play(1).printed("10", "12")
}

func TestNoiseIsThatOfGo(t *testing.T) {
	own := noise.Field{Seed: 1<<40 + 1<<31, Size: 20, Octaves: 3, Gain: 0.7}
	start(t, `local own = shoal.new_noise{seed = 2^40 + 2^31, size = 20, octaves = 3, gain = 0.7}
		print(("%.12f %.12f %.12f %.12f"):format(shoal.noise(1, 2), shoal.new_noise()(1, 2), own(5), own(5, 6, 7)))`).
		printed(fmt.Sprintf("%.12f %.12[1]f %.12f %.12f", noise.Field{}.At(1, 2), own.At1(5), own.At3(5, 6, 7)))
}
