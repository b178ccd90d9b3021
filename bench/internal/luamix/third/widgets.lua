-- A tree of boxes with inherited styles, laid out and then searched for the pointer.
local base = { padding = 2, gap = 1, direction = "column" }
local function box(style, ...)
  return { style = setmetatable(style, { __index = base }), children = { ... }, x = 0, y = 0, w = 0, h = 0 }
end
local function label(text) return box { width = #text * 6, height = 9, padding = 0 } end
local function layout(node, x, y)
  local style = node.style
  local along, across, row = 0, 0, style.direction == "row"
  for _, child in ipairs(node.children) do
    local w, h = layout(child, x + style.padding + (row and along or 0), y + style.padding + (row and 0 or along))
    along, across = along + (row and w or h) + style.gap, math.max(across, row and h or w)
  end
  node.x, node.y = x, y
  node.w = style.width or (row and along or across) + 2 * style.padding
  node.h = style.height or (row and across or along) + 2 * style.padding
  return node.w, node.h
end
local function under(node, x, y)
  if x < node.x or y < node.y or x >= node.x + node.w or y >= node.y + node.h then return nil end
  for i = #node.children, 1, -1 do
    local hit = under(node.children[i], x, y)
    if hit then return hit end
  end
  return node
end
local sum = 0
for frame = 1, 120 do
  local root = box {}
  for i = 1, 20 do
    root.children[i] = box({ direction = "row", gap = 4 }, label("Slot " .. i), label(tostring(i * frame)), box({}, label "Use", label "Drop"))
  end
  layout(root, 0, 0)
  for y = 0, 400, 8 do sum = sum + (under(root, frame % 70, y) or root).w end
end
print(sum)
