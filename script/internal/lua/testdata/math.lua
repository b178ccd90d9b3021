local function show(...)
  local out = { ... }
  for i, x in ipairs(out) do out[i] = x ~= x and "nan" or ("%.12g"):format(x + 0) end
  print(table.concat(out, " "))
end
for _, x in ipairs { -100, -7.25, -1, -0.5, 0, 1e-9, 0.001, 0.3, 0.5, 1, 2, 10, 123.456, 1000 } do
  for _, name in ipairs {
    "abs", "acos", "asin", "atan", "cos", "cosh", "deg", "exp", "floor", "frexp", "log", "log10", "rad", "sin", "sinh", "sqrt", "tan", "tanh",
  } do
    show(x, math[name](x))
  end
  show(math.atan2(x, -2), math.pow(1.5, x), math.ldexp(x, 3), math.max(x, 1, 0.4), math.min(x, 1, 0.4), x % 0.75, x ^ 2, x ^ 3)
end
print(math.ceil(1.2), math.ceil(-1.2), math.fmod(7, -3), math.fmod(-7, 3), math.modf(3.75))
print(math.modf(-3.75))
print(math.pi, math.huge, -math.huge, math.floor("2.5"), math.log10(1000) == 3, math.sqrt(16) == 4, math.exp(0), math.log(1))
for n = 0, 22 do assert(10 ^ n == tonumber("1e" .. n)) end
for n = -60, 60 do assert(2 ^ n == math.ldexp(1, n)) end
assert(3 ^ 20 == 3486784401 and 9 ^ 0.5 == 3)

local seen = {}
for _ = 1, 500 do
  local r, n = math.random(), math.random(-1, 2)
  assert(r >= 0 and r < 1)
  seen[n] = true
end
print(seen[-2], seen[-1], seen[0], seen[1], seen[2], seen[3], math.random(1), math.random(5, 5))

-- A string that spells a number is one, and is never octal.
local ten, nine = "010", "09"
print(ten + 0, 1 - nine, ten * nine, ten / " 0x10 ", -ten, ten % 7, ten ^ 2)
for i = "1", ten, "4" do print(i) end
print(pcall(function() for _ = "x", 2 do end end))
print(pcall(function() return ten + "x" end))
