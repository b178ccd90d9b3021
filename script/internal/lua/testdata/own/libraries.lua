-- What comes from LuaJIT and from Lua 5.3.
local text = "a\u{e9}\u{20ac}\u{1f41f}"
assert(utf8.char(97, 0xe9, 0x20ac, 0x1f41f) == text and utf8.len(text) == 4 and utf8.len(text, 4) == 2)
assert(table.concat({ utf8.codepoint(text, 1, -1) }, " ") == "97 233 8364 128031")
assert(utf8.offset(text, 3) == 4 and utf8.offset(text, -1) == 7 and utf8.offset(text, 0, 6) == 4)
assert(utf8.offset(text, 5) == 11 and utf8.offset(text, 6) == nil and utf8.offset(text, -5) == nil)
assert(select(2, utf8.len "ab\255") == 3 and not pcall(utf8.codepoint, "\255") and not pcall(utf8.offset, text, 1, 3))
local places = ""
for at in utf8.codes(text) do places = places .. at end
assert(places == "1247" and select(2, text:gsub(utf8.charpattern, "")) == 4)
assert(not pcall(function() for _ in utf8.codes "a\128" do end end))

assert(("ab"):rep(3, ", ") == "ab, ab, ab" and ("ab"):rep(0, ",") == "")
assert(("%s %5s"):format(nil, setmetatable({}, { __tostring = function() return "x" end })) == "nil     x")
assert(table.concat(table.move({ 1, 2, 3 }, 1, 3, 2)) == "1123" and table.concat(table.move({ 1, 2, 3 }, 2, 3, 1)) == "233")
local list = require "table.new"(4, 0)
list[1], list.x = 1, 2
require "table.clear"(list)
assert(next(list) == nil)

local slow = setmetatable({}, { __tostring = function() return coroutine.yield(), "dropped" end })
local name = coroutine.wrap(function() return select("#", tostring(slow)), tostring(slow) end)
name()
name "first"
local count, second = name "second"
assert(count == 1 and second == "second")

-- The nearest label of a name is meant, although it comes later.
local passes = 0
::next::
passes = passes + 1
do
  if passes < 5 then goto next end
  ::next::
end
assert(passes == 1)

print "done"
