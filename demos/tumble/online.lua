-- Playing online, on a server that runs `shoal demo tumble --serve :7777 --rooms 100`.
-- Each machine has one seat, and bots play the rest.

local menus = require "menus"

local ui, lobby, pages = shoal.ui, shoal.lobby, menus.pages

lobby.enable()
table.insert(menus.entries, 2, { "Online", "online" })

local name, code = "", ""

local function back_button(label, leave)
  if ui.button(label) or ui.back() then leave() end
end

function pages.online()
  if lobby.server() == "" then lobby.set { server = "127.0.0.1:7777" } end
  ui.window("Online", { menu = true, anchor = { 0.5, 0.5 }, width = 640 }, function()
    local typed = ui.text_field("Your name", name)
    lobby.set { server = ui.text_field("Server", lobby.server()), name = typed ~= name and typed or nil }
    name = typed
    ui.hbox({ justify = "stretch" }, function()
      if ui.button("Quick match") then lobby.quick { size = 4, min_players = 2 } end
      if ui.button("Host") then lobby.open { size = 4, private = true, ready_check = true } end
    end)
    code = ui.text_field("Code", code)
    if ui.button("Join by code") then lobby.join(code) end
    local failure = lobby.failure()
    if failure then ui.warning(failure) end
    back_button("Back", function()
      lobby.leave()
      menus.open("title")
    end)
  end)
end

function pages.room()
  local room = lobby.room()
  ui.window(room and "Room " .. room.code or "Connecting", { menu = true, anchor = { 0.5, 0.5 }, width = 640 }, function()
    if room then
      local ready
      for _, member in ipairs(room.members) do
        ui.value(member.name, member.away and "away" or member.ready and "ready" or "not ready")
        if member.you then ready = member.ready end
      end
      if room.players < room.min_players then ui.note("Waiting for another player") end
      ui.text_field("Link", lobby.link() or "") -- to copy from
      ui.variant("go", function()
        if ui.button(ready and "Not ready" or "Ready") then lobby.ready(not ready) end
      end)
    end
    back_button("Leave", lobby.leave)
  end)
end

-- In place of the pause, since the others play on.
function pages.match()
  local room, wishes = lobby.room(), 0
  for _, member in ipairs(room.members) do
    if member.ready then wishes = wishes + 1 end
  end
  ui.menu("Room " .. room.code, function()
    if ui.button("Resume") or ui.back() or shoal.input.pressed("pause") then menus.open(nil) end
    if ui.button("Rematch") then lobby.rematch() end
    if wishes > 0 then ui.note(wishes .. " of " .. room.players .. " want a rematch") end
    if ui.button("Leave") then lobby.leave() end
  end)
end

-- The page follows the lobby.
local was_in_room = false

function menus.follow()
  local state = lobby.state()
  if state == "playing" then
    menus.page = menus.page == "match" and "match" or nil
  elseif state ~= "idle" then
    menus.page = "room"
  elseif was_in_room then
    menus.open("online")
  elseif menus.page == "title" and shoal.net.role() == "client" then -- by --join, with no room
    menus.open(nil)
  end
  was_in_room = state ~= "idle"
end
