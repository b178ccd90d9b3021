package lua_test

import (
	"fmt"
	"strings"

	"github.com/shoal/shoal/geom"
)

// hotPrelude has what the programs of a hotAuthor use. Its odd gives, now and then, a value
// of a type that compiled code does not expect.
const hotPrelude = `
local floor, min, max, abs, sqrt = math.floor, math.min, math.max, math.abs, math.sqrt
local V = {}
V.__index = V
local function vec(x, y) return setmetatable({ x = x, y = y }, V) end
function V.__add(a, b) return vec(a.x + b.x, a.y + b.y) end
function V.__mul(a, k) return vec(a.x * k, a.y * k) end
function V.__unm(a) return vec(-a.x, -a.y) end
function V:size() return abs(self.x) + abs(self.y) end
function V:both() return self.x, self.y end
local W = setmetatable({ size = function(self) return 7 end, __eq = function() return true end }, V)
W.__index, W.__add, W.__mul = W, V.__add, V.__mul
local function other(x) local w = setmetatable({}, W); w.z = 1; w.y = x; w.x = 2; return w end
local lazy = setmetatable({}, { __index = function(_, k) return 3 end, __newindex = function(t, k, v) g = v end })
local weak = setmetatable({}, { __mode = "v" })
local oddities = { "12", "s", false, true, 0 / 0, -0.0, 1 / 0, 2 ^ 63, -2 ^ 31, 0.5, {}, lazy, vec(1, 2), other(3), print }
local clock, sum, u, co = 0, 0, 1
g = 1
local function odd(v, period)
  clock = clock + 1
  if clock % period == 0 then return oddities[clock % 17] end
  return v
end
local function note(...)
  for i = 1, select("#", ...) do
    local text = tostring((select(i, ...)))
    for j = 1, #text do sum = (sum * 31 + text:byte(j)) % 1000003 end
  end
end
local function pause(...) if coroutine.running() then return coroutine.yield(...) end return ... end
local function id(...) return ... end
local function first(a, ...) local b, c = ... return a, c, b end
local function pick(a, b, c) if c then return c elseif a < b then return a end return b, a end
local function none() end
local function twice(x) return x * 2 end
local function onward(x, y) return pick(y, x) end
local function upto(n, i) if i < n then return i + 1, i * 2 end end
local function deep(n) if n <= 0 then return 0 end return 1 + deep(n - 1) end
local list, record, set, fs = { 1, 2, 3, 4, 5, 6 }, { x = 1, y = 2 }, {}, { twice, id, floor, function(x, y, z, w, v) return v or x end }
local bodies = {}
function tick()
  for _, body in ipairs(bodies) do
    for round = 1, 6 do
      if round % 3 == 0 then
        co = coroutine.create(body)
        for _ = 1, 20 do
          if coroutine.status(co) == "suspended" then note(coroutine.resume(co, round, 1.5)) end
        end
      else
        note(pcall(body, odd(round, 23), clock % 5))
      end
    end
  end
  print(sum, u, g, #list)
  if type(u) ~= "number" or u ~= u then u = 1 end
  if type(g) ~= "number" or g ~= g then g = 2 end
  record.x, record.y, list[1], list[2], list[3] = 1, 2, 1, 2, 3
end
`

// hotAuthor writes programs that mostly do what compiled code is made for, and now and then
// something else: a type changes, an error is raised, or a coroutine yields.
type hotAuthor struct {
	author
	numbers, objects []string // the locals in scope
	names            int
}

// fill replaces each N, K, C, O, A and B of a template with a number, a key, a condition, an
// object, any value and a block, and each P with a place that holds a number.
func (a *hotAuthor) fill(template string, depth int) string {
	var out strings.Builder
	for i := 0; i < len(template); i++ {
		if template[i] != '$' {
			out.WriteByte(template[i])
			continue
		}
		i++
		out.WriteString(a.part(template[i], depth-1))
	}
	return out.String()
}

func (a *hotAuthor) part(kind byte, depth int) string {
	leaf := depth <= 0 || a.rand.IntN(4) == 0
	oneOf := func(templates ...string) string { return a.fill(a.pick(templates...), depth) }
	switch {
	case kind == 'P':
		return a.pick(a.pick(a.numbers...), a.pick(a.numbers...), a.pick(a.objects...)+a.pick(".x", ".y"), a.pick("u", "g", "record.x", "list[2]"))
	case kind == 'N' && leaf:
		return oneOf("$P", "$P", "$P", "1", "2", "0", "-3", "0.25")
	case kind == 'N':
		return oneOf("($N + $N)", "($N - $N)", "($N * $N)", "($N / $N)", "($N % $N)", "(- $N)", "($N) ^ 2", "($N) ^ 0.5", "(2 - $N)", "($N % 7)",
			"floor($N)", "math.ceil($N)", "abs($N)", "sqrt($N)", "min($N, $N)", "max($N, $N, $N)", "math.sin($N)", "math.cos($N)", "#list", "#tostring($A)",
			"bit.band($K, $N)", "bit.bxor($K, -5)", "bit.lshift($K, 30)", "bit.rshift(-$K, $K)", "bit.arshift(-9, $K)", "bit.bor($K, 2 ^ 32)",
			"(list[$K] or 0)", "(set[$A] or 1)", "($C and $N or $N)", "twice($N)", "(pick($N, $N))", "(onward($N, $N))", "max(1, pick($N, $N))",
			"($O):size()", "($O).x", "(($O).z or 4)", "odd($N, 29)", "odd($N, 101)", "(fs[clock % 4 + 1]($N))", "select('#', id($A, none()))", "deep($K)",
			"(select(2, first($N, $N, $N)))", "(pause($N))", "select(2, pcall(twice, $N))", "('abc'):byte(2)", "assert($N)")
	case kind == 'K':
		return oneOf("1", "3", "(clock % 9)", "floor($N % 8)", "#list", "(#list + 1)")
	case kind == 'C':
		return oneOf("$N < $N", "$N <= $N", "$N > 1", "$N >= 2", "$N == $N", "$N ~= 0", "$A == $A", "$O == $O", "not $A", "($C and $C)", "($C or $C)",
			"clock % 3 == 0", "type($A) == 'number'", "$A == nil", "$A ~= 'k'", "($O).z")
	case kind == 'O' && leaf:
		return a.pick(a.objects...)
	case kind == 'O':
		return oneOf("vec($N, $N)", "other($N)", "($O + $O)", "($O * $N)", "($O * 2)", "(-vec($N, 1))", "odd($O, 37)", "($C and $O or $O)")
	case kind == 'A':
		return oneOf("$N", "$N", "$O", "($C)", "nil", "'k'", "list[$K]", "odd($N, 3)", "({ $N, $A })[2]", "(none())", "(set.k)", "lazy.k", "('n' .. $K)")
	}
	return a.hotBlock(depth)
}

func (a *hotAuthor) hotBlock(depth int) string {
	numbers, objects := len(a.numbers), len(a.objects)
	var out strings.Builder
	for range 1 + a.rand.IntN(5) {
		out.WriteString(a.hotStatement(depth) + ";\n")
	}
	a.numbers, a.objects = a.numbers[:numbers], a.objects[:objects]
	return out.String()
}

func (a *hotAuthor) hotStatement(depth int) string {
	a.names++
	name := fmt.Sprint("v", a.names)
	fill := func(depth int, templates ...string) string {
		return a.fill(strings.ReplaceAll(a.pick(templates...), "@", name), depth)
	}
	switch n := a.rand.IntN(10); {
	case n == 0:
		defer func() { a.numbers = append(a.numbers, name) }()
		return fill(4, "local @ = $N", "local _, @ = ($O):both()")
	case n == 1:
		defer func() { a.objects = append(a.objects, name) }()
		return fill(3, "local @ = $O")
	case n < 7 || depth <= 0:
		return fill(3, "$P = $N", "$P = $N", "$P = $N", "$P, $P = $N, $N", "$P, $P = pick($N, $N)", "note($A, $A)", "note(first($A))", "note(id($A, ($O):both()))",
			"list[$K] = $N", "list[$K] = $A", "list[#list] = nil", "table.insert(list, $N)", "note(table.remove(list))", "set[$K + 0.5] = $N", "set[o] = $A",
			"set.k = $A", "($O).z = $A", "lazy.k = $N", "weak[1] = {}; note(weak[2]); weak[2] = weak[1]", "V.z = $C and 5 or nil", "pause($A)",
			"fs[1] = function(x) $P = $N; return x end", "if clock % 50 == 49 then error($O) end", "list = { $N, $N, id($N, $N) }", "list = {}; set = {}",
			"do local t = {}; for i = 1, $K * 3 do t[i] = i end; t.n = $N; note(#t, t.n) end", "note(pcall(pause, $A))", "note(pcall(pick, $A, $N))")
	}
	a.numbers = append(a.numbers, "a")
	defer func() { a.numbers = a.numbers[:len(a.numbers)-1] }()
	header := fill(3, "if $C then", "if $C then", "if $C then a = $N else", "for @ = 1, 5 do a = a + @;", "for @ = 4, 1, -1.5 do b = @;",
		"for @ = 0, $K % 3, $C and 1 or -1 do", "for _, @ in ipairs { 1, $N, 3 } do a = @;", "for k, @ in pairs { $A, 2, x = $A, y = 1 } do note(k, @);",
		"for i, @ in ipairs(list) do if i > 6 then break end;", "for @ in pairs(set) do set[@] = nil; a = $N end do", "for _, @ in upto, 3, 0 do b = @;",
		"local @ = 0; while @ < 4 do @ = @ + 1; if $C then break end;", "if $C then return $A, $N end do", "if $C then return onward($N, $N) end do")
	return header + "\n" + a.hotBlock(depth-1) + "end"
}

// hotProgram returns a program with a function tick.
func hotProgram(seed uint64) string {
	a := hotAuthor{author: author{rand: geom.NewRand(seed)}, numbers: []string{"a", "b", "c"}, objects: []string{"o"}}
	var out strings.Builder
	out.WriteString(hotPrelude)
	for range 4 {
		fmt.Fprintf(&out, "bodies[#bodies + 1] = function(a, b)\nlocal c, o = 3, vec(1, 2);\n%s return a, b, c, o.x end\n", a.hotBlock(3))
	}
	return out.String()
}
