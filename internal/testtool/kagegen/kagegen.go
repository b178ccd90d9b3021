// Package kagegen writes random programs in Kage, for tests.
package kagegen

import (
	"fmt"
	"strings"

	"github.com/shoal/shoal/geom"
)

// forms has the ways to write a value of each type. A capital after a $ stands for a value:
// a Float, an Int, a Bool, a Pair (vec2), a Triple (vec3), a Quad (vec4), a Matrix (mat2) or
// a Whole pair (ivec2). None leaves the range in which GPUs agree.
func forms(kind byte) []string {
	return strings.Split(map[byte]string{
		'F': `($F + $F)|($F - $F)|($F * $F)|($F / (1 + abs($F)))|(-$F)|sin($F)|cos($F)|tan(sin($F))|asin(0.9*sin($F))|acos(0.9*cos($F))|` +
			`atan($F)|atan2($F, 0.1+abs($F))|atan2(0.1+abs($F), $F)|pow(0.1+abs($F), sin($F))|exp(sin($F))|exp2(3*cos($F))|log(0.1+abs($F))|log2(1+abs($F))|` +
			`sqrt(0.1+abs($F))|inversesqrt(1+abs($F))|sign($F+0.013)|floor($F+0.013)|ceil($F+0.013)|fract($F+0.013)|mod($F+0.013, 0.7)|min($F, $F, $F)|max($F, 0)|` +
			`clamp($F, -1, 1)|mix($F, $F, 0.3)|step($F+0.013, $F)|smoothstep(-1, 2, $F)|length($T)|distance($P, $P)|dot($Q, $Q)/4|float($I)/4|` +
			`$Q.w|$T[($I)&1]|$M[1].x|list[($I)&3]|Table[($I)&1].y|first($F, $I)|(7 / 2)*$F|(7 / 2.0)*$F|8*dfdx(x*x)|8*dfdy(sin(y))|fwidth(x+2*y)`,
		'I': `($I + $I)|($I - $I)|(($I * $I) & 15)|(abs($I) / 3)|(abs($I) % 5)|($I ^ $I)|($I &^ 5)|(^$I)|(($I & 3) << 2)|($I >> 1)|` +
			`int(clamp($F, -9, 9)+0.013)|min($I, $I)|clamp($I, -3, 3)|sign($I)|$W.y|(len(list) + $I)`,
		'B': `($F+0.013 < $F)|($F >= $F+0.013)|($I == $I)|($I <= $I)|($I > $I)|($W != $W)|($B && $B)|!$B|($B == $B)`,
		'P': `vec2($F, $F)|(vec2($W)/4)|($M * $P)|($P * $M)|$Q.zx|($P + $F)|(1 - $P)|normalize(abs($P)+0.1)|reflect($P, vec2(0.6, 0.8))|` +
			`refract(vec2(0.8, -0.6), vec2(0, 1), 0.5+0.2*sin($F))|faceforward($P, $P+0.013, vec2(1))|max($P, $F)|step(0.013, $P)|sin($P)`,
		'T': `vec3($P, $F)|vec3($F)|cross($T, $T)|$Q.bgr|mix($T, $T, sin($T))|(mat3($T, $T, $T) * vec3(0.3))|smoothstep(0, 1, $T)`,
		'Q': `vec4($F, $P, $F)|vec4($T, 1)|imageSrc0At(src)|imageSrc0At(src + vec2($W&7))|($Q * $Q)|clamp($Q, 0, 1)|(mat4($F) * $Q)|$P.xyyx`,
		'M': `mat2($F, $F, $F, $F)|mat2($P, $P)|transpose($M)|($M * $M / 4)|($M + $M)|($F * $M)|mat2($F)`,
		'W': `ivec2($I, $I)|($W + $I)|($W & 3)|(abs($W) % 3)|(-$W)|ivec2(clamp($P, -9, 9)+0.013)`,
	}[kind], "|")
}

func leaves(kind byte) []string {
	return strings.Fields(map[byte]string{
		'F': "x y a b Gain p.y", 'I': "n column Count", 'B': "flag (x<y) true", 'P': "p vec2(y,x)",
		'T': "vec3(x,a,y)", 'Q': "q Table[1]", 'M': "Turn m", 'W': "ivec2(n,column)",
	}[kind])
}

const statements = `a = sin($F)|b += cos($F)|a, b = b, a|n = $I & 15|n++|flag = $B|p = sin($P)|p.yx = cos($P)|q.rb *= sin($P)|q[($I)&3] = sin($F)|` +
	`list[($I)&3] = sin($F)|m[1] = cos($P)|p *= m/2|b, n = split($F)|{ a := $F; b = sin(a) }|` +
	`if $B { $S }|if $B { $S } else { $S }|if c := $F; c > 0.013 { $S } else if $B { $S; $S }|if $B && $B { return vec4(q.rgb, 1) }|` +
	`if $B && $B && $B { discard() }|for i := 0; i < 3; i++ { a += float(i)/4; if $B { continue }; $S }|` +
	`for t := 1.0; t > 0; t -= 0.25 { if $B { break }; b += t/4; $S }|for i, v := range list { a += v*float(i)/8; $S }|for range 2 { $S }`

const program = `//kage:unit pixels
package main

var Gain float
var Count int
var Turn mat2
var Table [2]vec4

func first(limit float, from int) float {
	for i := range 4 {
		if float(i+from)/4 > limit+0.013 {
			return float(i)
		}
	}
	return -1
}

func split(v float) (rest float, whole int) {
	whole = int(3*sin(v) + 0.013)
	rest = cos(v)
	return
}

func Fragment(dst vec4, src vec2) vec4 {
	x, y := dst.x/29-1, dst.y/23-1
	column := int(dst.x) / 8
	a, b, n, flag := x*y, x-y, 2, x > 0.3
	p, q, m := vec2(x, y), vec4(y, x, a, b), mat2(1)
	list := [...]float{x, 0.5, y, 1}
	_, _ = column, flag
	$S
	$S
	$S
	$S
	$S
	return vec4(sin(q.rgb+q.a+vec3(a+p.x+$F, b+p.y+m[1].x+$F, float(n)+list[2]+$F))/2+0.5, 1)
}
`

// Generate returns a shader that is valid, and whose picture is smooth but for some edges.
func Generate(rand *geom.Rand) string { return expand(rand, program, 4) }

func expand(rand *geom.Rand, text string, depth int) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, "$")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		var choices []string
		switch kind := rest[0]; {
		case kind == 'S' && depth > 1:
			choices = strings.Split(statements, "|")
		case kind == 'S':
			choices = []string{"a = sin(a + y)", "n++"}
		case depth > 0:
			choices = forms(kind)
		default:
			choices = leaves(kind)
		}
		fmt.Fprint(&out, expand(rand, choices[rand.IntN(len(choices))], depth-1))
		text = rest[1:]
	}
}
