-- Labels for a HUD, dialogue with substitutions, word wrap, and a parser of settings.
local line = "Well met, $name. The $place lies $miles miles to the north, beyond the old mill."
local total = 0
for i = 1, 3000 do
  local label = string.format("HP %d/%d  %.1f s  %s", i % 100, 100, i / 64, "wave " .. i % 7)
  local said = line:gsub("%$(%w+)", { name = "Ada", place = "keep", miles = i })
  local rows, row = {}, ""
  for word in said:gmatch("%S+") do
    if #row + #word > 24 then
      rows[#rows + 1] = row
      row = word
    else
      row = row .. " " .. word
    end
  end
  local key, value = ("volume_" .. i .. " = " .. i * 3):match("^([%w_]+)%s*=%s*(%d+)$")
  for k = 1, #key do total = total + key:byte(k) end
  total = total + #label + #table.concat(rows, "\n"):upper() + tonumber(value) + #key:sub(2, -2)
end
print(total)
