package kage

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/cpu"
	"github.com/shoal/shoal/internal/testtool/kagegen"
)

// fragment returns a shader whose line 3 has some statements, which may use x and set y.
func fragment(statements string, more ...string) string {
	return "package main\nfunc Fragment(dst vec4) vec4 { x, y := dst.x, 0.0; _ = x\n" + statements + "\nreturn vec4(y) }\n" + strings.Join(more, "\n")
}

// evaluate returns the y of a fragment for each x, with all its bits.
func evaluate(t *testing.T, source string, xs []float32) (ys []float32) {
	t.Helper()
	s, err := Compile(source)
	if err != nil {
		t.Fatalf("%v in\n%s", err, source)
	}
	c := &compiler{graph: newGraph(), shader: s}
	c.declareFiles(Variant{})
	dst := value{typ: vectorOf(floatKind, 4), nodes: []node{pixelX, pixelY, zero, zero}}
	var m Machine
	m.Begin(schedule(c.graph, c.run(c.top.symbols[entry].function, []value{dst})[0].nodes[0]), nil, new(Shape))
	for span := range slices.Chunk(xs, Lanes) {
		m.Queue(0, 0, len(span))
		for i, x := range span {
			m.registers[registerX][i] = word(x)
		}
		for _, y := range m.Run() {
			ys = append(ys, float(y))
		}
	}
	return ys
}

func TestFunctionsFollowGos(t *testing.T) {
	for _, c := range []struct {
		call     string
		from, to float32
		want     func(float64) float64
	}{
		{"sin(x)", -3000, 3000, math.Sin}, {"cos(x)", -3000, 3000, math.Cos}, {"tan(x)", -1.5, 1.5, math.Tan},
		{"asin(x)", -1, 1, math.Asin}, {"acos(x)", -1, 1, math.Acos}, {"atan(x)", -30, 30, math.Atan},
		{"atan2(sin(x), cos(x))", -3.14, 3.14, func(x float64) float64 { return x }},
		{"exp(x)", -20, 20, math.Exp}, {"exp2(x)", -140, 120, math.Exp2}, {"log(x)", 1e-4, 9, math.Log}, {"log2(x)", 1, 1e30, math.Log2},
		{"pow(x, 2.2)", 0, 9, func(x float64) float64 { return math.Pow(x, 2.2) }},
		{"pow(max(x, 0), 0.5)", -1, 1, func(x float64) float64 { return math.Sqrt(max(x, 0)) }},
		{"ceil(x)", -9, 9, math.Ceil},
		{"mod(x, 2)", -9, 9, func(x float64) float64 { return math.Mod(x+10, 2) }},
	} {
		rand := geom.NewRand(1)
		xs := []float32{c.from, c.to}
		for range 2000 {
			xs = append(xs, rand.Range(c.from, c.to))
		}
		for i, got := range evaluate(t, fragment("y = "+c.call), xs) {
			if want := c.want(float64(xs[i])); !(math.Abs(float64(got)-want) <= 1e-5*max(1, math.Abs(want))) {
				t.Errorf("%s is %v at %v, want %v", c.call, got, xs[i], want)
				break
			}
		}
	}
}

func TestStatementsFollowEachPixel(t *testing.T) {
	const helpers = `
		func divide(a, b int) (q, r int) { q, r = a/b, a%b; if r == 0 { return q, -1 }; return }
		func find(list [3]float, x float) int { for i, v := range list { if v >= x { return i } }; return 9 }
		func bump(list [3]float) [3]float { list[0]++; return list }`
	for statements, want := range map[string]string{
		`if x < 1 { y = 5 } else if x < 3 { return vec4(6) }; y++`:                             "[6 6 6 1]",
		`for i := 0; i < 9; i++ { if i == 1 { continue }; if float(i) > x { break }; y += 1 }`: "[1 1 2 3]",
		`for i := range 3 { for j := range 3 { if j > int(x) { break }; y += float(i + j) } }`: "[3 9 18 18]",
		`for i := 8.0; i > 0; i = i - 2 { y += i; i -= 2 }; for i := 0; i < 0; i++ { y = 99 }`: "[12 12 12 12]",
		`q, r := divide(int(x), 2); y = float(10*q + r)`:                                       "[-1 1 9 11]",
		`list := [3]float{0, 2}; other := bump(list); y = float(find(list, x)) + other[0]/2`:   "[0.5 1.5 1.5 9.5]",
		`v := vec4(1); v[int(x)] = 3; v.xy = v.yx; y = dot(v, vec4(1, 10, 100, 1000))`:         "[1131 1113 1311 3111]",
		`m := mat2(1, 2, 3, 4); y = (m * vec2(x, 1)).y + 100*(vec2(x, 1) * m).y`:               "[404 706 1008 1310]",
		`n := int(x); y = float((n<<2 | 1) &^ 4 + 7/2 + 6/(n-1))`:                              "[-2 4 18 15]",
		`const half = 1 / 2.0; a, b := x, half; a, b = b, a; { a := 7.0; b += a }; y = a * b`:  "[3.5 4 4.5 5]",
		`if x == 2 { discard() }; y = 1`:                                                       "[1 1 0 1]",
	} {
		if got := fmt.Sprint(evaluate(t, fragment(statements, helpers), []float32{0, 1, 2, 3})); got != want {
			t.Errorf("%s gives %s, want %s", statements, got, want)
		}
	}
}

func TestFaultsHaveTheirLine(t *testing.T) {
	var doubling, chain, squaring string
	for i := range 40 {
		doubling += fmt.Sprintf("func f%d(x float) float { return f%d(x) + f%[2]d(x+1) }\n", i, i+1)
		squaring += fmt.Sprintf("const c%d = c%d*c%[2]d; ", i+1, i)
	}
	for i := range 100 {
		chain += fmt.Sprintf("func f%d(x float) float { return f%d(x) }\n", i, i+1)
	}
	for _, c := range []struct{ source, want string }{
		{fragment("y = )"), "3: expected operand"},
		{fragment("y = smothstep(0, 1, x)"), "3: smothstep is not declared (did you mean smoothstep?)"},
		{fragment("y = imageSrc0at(dst.xy).x"), "3: imageSrc0at is not declared (did you mean imageSrc0At?)"},
		{fragment("z := 1"), "3: the variable z is not used"},
		{fragment("var z [2]vec2; z[1][0] = x"), "3: the variable z is not used"},
		{fragment("y = x * int(x)"), "3: float * int mixes ints and floats"},
		{fragment("y = dst.xy"), "3: cannot use vec2 as float"},
		{fragment("y = dst.xy.z"), "3: vec2 has no .z"},
		{fragment("y = mix(dst.xy, dst, 0).x"), "3: there is no mix(vec2, vec4, float)"},
		{fragment("y = vec3(x, x).x"), "3: there is no vec3(float, float)"},
		{fragment("if false { y = true }"), "3: cannot use bool as float"},
		{fragment("for i := 0.0; i < x; i++ {}"), "3: a loop must have constant bounds"},
		{fragment("for {}"), "3: a loop must have constant bounds"},
		{fragment("for i := 0; i < 9; i++ { i += int(x) }"), "3: the body changes this loop's counter"},
		{fragment("U = 1", "var U float"), "3: U is a uniform"},
		{fragment("", "var u float"), "5: u is a uniform, so its name must begin with a capital"},
		{fragment("", "func a() { b() }", "func b() { a() }"), "6: a calls itself"},
		{fragment("", "func unused() float { return vec2(1) }"), "5: cannot use vec2 as float"},
		{"package main\nfunc Fragment(dst vec2) vec4 { return vec4(1) }", "2: it must be func Fragment(dst vec4"},
		{fragment("//line other:900\ny = )"), "4: expected operand"},
		{fragment("//line other:900\ny = " + strings.Repeat("(", 500)), "4: this is nested too deeply"},
		{"package main", "1: the shader needs func Fragment"},
		{"", "1: expected 'package'"},

		{fragment("for i := 0; i < 2000000000; i++ {}"), "3: this is too much work"},
		{fragment("for i := 0; i < 1; i += 0 { y = sin(y+x) }"), "3: this is too much work"},
		{fragment("var a [1024]mat4; for range 999 { a[int(y)] = a[int(x)] * x; y += a[0][0].x }"), "3: this is too much work"},
		{fragment("y = x; for range 99 { y = dfdx(y*y) + y }"), "3: this is too much work"},
		{fragment("y = f0(x)", doubling, "func f40(x float) float { return x }"), "3: this is too much work"},
		{fragment("y = f0(x)", chain, "func f100(x float) float { return x }"), "3: calls are nested more than 64 deep"},
		{fragment("var a [1 << 30]float"), "3: an array has from 1 to 1024 items"},
		{fragment("", "var A [999]mat4"), "5: the uniforms may have 1000"},
		{fragment("const c0 = 99; " + squaring), "3: the constant is too large"},
		{fragment("y = 1e999"), "too large for a float"},
		{fragment("y = " + strings.Repeat("(", 50000) + "x"), "3: this is nested too deeply"},
		{fragment("y = x" + strings.Repeat("+x", 50000)), "3: this is nested too deeply"},
		{fragment(strings.Repeat(" ", maxSource)), "1: the shader has"},
	} {
		if _, err := Compile(c.source); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("the error is %v, want %q, for\n%.300s", err, c.want, c.source)
		}
	}
}

func TestALineDirectiveAddsNoLinesForTheGPU(t *testing.T) {
	var lines []int
	for _, comment := range []string{"", "/*line other:900000*/"} {
		s, err := Compile("package main\nfunc Fragment(" + comment + "dst vec4) vec4 { return dst }")
		if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, strings.Count(s.GPUSource(Variant{}, false), "\n"))
	}
	if lines[0] != lines[1] {
		t.Errorf("%d lines became %d", lines[0], lines[1])
	}
}

func TestKernelsGiveTheBitsOfTheirTwin(t *testing.T) {
	if !cpu.AVX2() {
		t.Skip("needs AVX2")
	}
	rand := geom.NewRand(1)
	special := []uint32{0, 1 << 31, 1, 31, 32, word(1), word(-2.5), word(1 << 31), word(-1 << 31), 0x7f800000, 0x7fc00000}
	for o := opAdd; o <= opSelect; o++ {
		for range 20 {
			var want register
			args := make([]register, 4)
			for i := range 3 * Lanes {
				args[i%3][i/3] = []uint32{special[rand.IntN(len(special))], uint32(rand.Uint64()), word(rand.Range(-9, 9))}[rand.IntN(3)]
				if o == opSelect {
					args[0][i/3] = mask(rand.IntN(2) == 0)
				}
			}
			images := [4][]byte{2: []byte(strings.Repeat("texel", 26)[:4*32])}
			if runAVX2([]instruction{{o, 2, 3, [3]int32{0, 1, 2}}}, &args[0], &images, Lanes) == 0 && o == opIntDiv {
				continue
			}
			got := args[3]
			o.apply(want[:], args[0][:], args[1][:], args[2][:])
			if o == opTexel {
				gather(want[:], args[0][:], images[2])
			}
			for i := range got {
				arithmetic := o <= opDiv || o == opFloor || o == opSqrt
				if got[i] != want[i] && !(arithmetic && math.IsNaN(float64(float(got[i]))) && math.IsNaN(float64(float(want[i])))) {
					t.Fatalf("op %d of %x and %x is %x, want %x", o, args[0][i], args[1][i], got[i], want[i])
				}
			}
		}
	}
}

func FuzzCompile(f *testing.F) {
	for seed := range uint64(8) {
		rand := geom.NewRand(seed)
		f.Add(kagegen.Generate(&rand))
	}
	f.Fuzz(func(t *testing.T, source string) {
		s, err := Compile(source)
		if _, ok := errors.AsType[*Error](err); ok {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		var m Machine
		m.Begin(s.Program(Variant{}), make([]float32, 4*maxUniformRows), new(Shape))
		m.Queue(0, 0, 9)
		m.Run()
		s.GPUSource(Variant{}, false)
	})
}
