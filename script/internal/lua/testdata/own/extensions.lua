local odd, closures = {}, {}
for i = 1, 5 do
  if i % 2 == 0 then goto continue end
  local copy = i
  odd[#odd + 1] = copy
  ::continue::
end
assert(table.concat(odd) == "135")
do
  local n = 1
  ::again::
  local own = n
  closures[n] = function() return own end
  n = n + 1
  if n < 4 then goto again end
end
assert(closures[1]() == 1 and closures[3]() == 3)
assert(select(2, loadstring "goto out; local x; ::out:: print(x)"):find("jumps into the scope"))
assert(select(2, loadstring "do ::inner:: end goto inner"):find("no visible label 'inner'"))
assert("\x41\u{e9}\z   b" == "A\195\169b")

assert(bit.band(0xff, 0x3c, -1) == 0x3c and bit.lshift(1, 31) == -2 ^ 31 and bit.rshift(-1, 28) == 15)
assert(bit.tohex(bit.ror(0x12345678, 8)) == "78123456" and bit.arshift(-8, 1) == -4)

local t, order = { "first", z = 1, a = 2 }, ""
t[10], t[true] = 0, 0
t.m = 3
for key in pairs(t) do order = order .. tostring(key) .. " " end
assert(order == "1 z a true 10 m ")
print "done"
