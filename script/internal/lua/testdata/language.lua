-- Assignment.
do
  local a, b, c = 1, 2, 3
  a, b, c = c, a, b
  print(a, b, c)
  local t, i = { 10, 20, 30 }, 1
  i, t[i] = i + 1, 99
  t[i], i = 77, i + 1
  t[1], t[3] = t[3], t[1]
  print(i, t[1], t[2], t[3])
  a, a = 1, 2
  b = 5, print("extra values are evaluated")
  print(a, b)
  local old = t
  t, t.x = {}, "old"
  print(old.x, t.x)
  local function three() return 1, 2, 3 end
  a, b, c = three()
  print(a, b, c)
  a, b, c = (three())
  print(a, b, c)
  a, b, c = three(), 10
  print(a, b, c)
  local function bump() a, b = b, a end
  bump()
  print(a, b)
  a = { a, b }
  b = not b and 1 or b
  print(a[1], a[2], b)
end

-- Scope.
do
  local f = "outer"
  do
    local f = function() return f end
    print(f())
  end
  local function g(n) return n == 0 and "done" or g(n - 1) end
  print(g(3))
  local x = 1
  local x, y = x + 1, x
  print(x, y)
  local n = 0
  repeat local stop = n >= 2; n = n + 1 until stop
  print(n)
end

-- Each turn of a loop has its own locals, however the loop is left.
do
  local fs = {}
  for i = 1, 3 do fs[#fs + 1] = function() i = i + 1; return i end end
  for _, v in ipairs { "a", "b" } do fs[#fs + 1] = function() return v end end
  local n = 0
  while true do
    n = n + 1
    local kept = n * 10
    fs[#fs + 1] = function() return kept end
    if n == 2 then break end
  end
  repeat
    local kept = n
    fs[#fs + 1] = function() return kept end
    n = n + 1
  until kept >= 3
  for i = 1, 5 do
    do
      local deep = "deep" .. i
      fs[#fs + 1] = function() return deep, i end
      if i == 2 then do break end end
    end
  end
  for i = 1, 3 do
    if i == 2 then break end
    local late = "late" .. i
    fs[#fs + 1] = function() return late, i end
  end
  local p, q, r, s, t, u, v = 101, 102, 103, 104, 105, 106, 107
  for _, f in ipairs(fs) do print(f()) end
  print(fs[1](), p + q + r + s + t + u + v)
end

-- Loops.
do
  for i = 1, 0 do print("never") end
  for i = 3, 1, -1 do print(i) end
  for k in pairs { 1 } do break end
  while nil or false do print("never") end
  for x = 0, 1, 0.25 do print(x) end
  do local a, b, c, d = 7, 8, 9, 10 end
  local calls = 0
  for k in function(state, last) calls = calls + 1; print(state, last); if calls < 3 then return calls end end do print(k) end
  for k, v, extra in next, { 5 } do print(k, v, extra) end
  for a, b in setmetatable({}, { __call = function(_, _, n) if not n then return 1, 2 end end }) do print(a, b) end
end

-- Varargs and constructors.
do
  local function count(...) return select("#", ...), ... end
  print(count())
  print(count(nil, nil))
  print((count(1, 2)))
  print(select(-1, 1, 2, 3), select(2, 1, 2, 3))
  print(select(5, 1))
  local function pack(...) return { n = select("#", ...), ... } end
  print(#pack(1, 2, 3), pack(count(1)).n, #{ count(1, 2), count(1, 2) }, #{ (count(1, 2)) })
  local function old(...) return arg.n, arg[1] end
  print(old("x", "y"))
  local function first(...) local a, b = ...; return (...), a .. ..., b end
  print(first("p", "q"))
  local t = { 1, 2, x = count(7, 8), [10] = count(), 3; y = count(9) }
  print(#t, t.x, t[10], t.y, t[4])
  local long = loadstring("return {" .. string.rep("1, ", 49) .. "2, k = 0, 3, k2 = 0," .. string.rep("4, ", 49) .. "select(1, 5, 6)}")()
  print(#long, long[50], long[51], long[100], long[101], long[102])
  print(#loadstring("return {" .. string.rep("1, ", 50) .. "select(1, 5, 6)}")())
  print(#loadstring("return {" .. string.rep("1, ", 30000) .. "}")())
end

-- Numbers.
print(010, 0x1F, 0XfF, 1e2, .5, 3., 1e999, -1e999, 1E-3, 123456789012345678, 2 ^ 53, 1e100, 1e-7, 100000000000000)
print(7 % 3, -7 % 3, 7 % -3, 5.5 % 2, 5.5 % 0.1, 2 ^ 10, 2 ^ 0.5, 2 ^ -1, -2 ^ 2, 2 ^ 3 ^ 2, 10 ^ 15, (-8) ^ 3, 0 ^ 0)
print(1 / 0, -1 / 0, 0 / 0 ~= 0 / 0, 1 / 3 * 3, 0.1 + 0.7, 1 - 0.9)
print("10" + 5, "3" * "4", "0x10" + 0, " 2 " ^ 2, "7" % "4", -"2", 10 .. 20, 1.5 .. "", "1e1" + 0)
print(1 < 2, "a" < "b", "a" < "B", "" < "a", "a\0b" < "a\0c", 1 == "1", "10" < "9")
print(nil and 1, false or nil, 1 and 2, nil or "d", not nil, not 0, 1 and nil or 3)

-- Strings.
print("a\tb\\\"\65\066\0671", 'x\
y', [[
first]], [==[a]]b]==], #"\0\0", "\a" == "\7")
--[==[ a long
comment ]==] print("after")

-- Tail calls do not use up the stack.
do
  local function down(n) if n == 0 then return "bottom" end return down(n - 1) end
  print(down(100000))
  local function deep(n) if n == 0 then return 0 end return 1 + deep(n - 1) end
  print(deep(10000))
end

-- Environments.
do
  local function get() return answer end
  setfenv(get, { answer = 42 })
  print(get(), getfenv(get).answer, getfenv() == _G, getfenv(print) == _G)
  local function own() setfenv(1, { answer = 1 }); return answer end
  print(own(), answer)
  package.preload.made = function(name) module(name, package.seeall); function hello() return type(print) end end
  print(require("made").hello(), made._NAME, require("made") == made)
  local pieces, i = { "return ", "1 + ", "2" }, 0
  print(load(function() i = i + 1; return pieces[i] end)(), loadstring("return ...")(4, 5))
  print((loadstring("return +")))
end
