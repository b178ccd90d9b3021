-- The menus: the title, who plays, the settings and the pause. Bots play on behind the title.
-- Each page is a function in menus.pages, and menus.page names the one that is open, if any.

local Player = require "player"
local match = require "match"

local ui = shoal.ui

shoal.ui.theme("theme.json")
shoal.input.button("pause", "Escape PadStart", { per_frame = true })

local menus = { page = "title", pages = {} }
local pages = menus.pages

-- The buttons of the title, each with the page that it opens.
menus.entries = { { "Play", "seats" }, { "Settings", "settings" } }

local settings
local came_from = "title" -- where the settings go back to
local fresh -- the page has just opened
local seats = { 1, 2, 2, 2 }
local SEATS = { "Player", "Open", "Bot" } -- an open seat is a bot's until someone moves

function menus.open(page)
  if page == "settings" then came_from = menus.page end
  menus.page, fresh = page, true
end

function pages.title()
  ui.window("##logo", { bare = true, fit = true, anchor = { 0.5, 0.04 }, variant = "logo" }, function()
    ui.markup(function() ui.heading("[wave]Tumble[/wave]") end)
  end)
  ui.window("##title", { menu = true, anchor = { 0.5, 0.62 } }, function()
    for _, entry in ipairs(menus.entries) do
      if ui.button(entry[1]) then menus.open(entry[2]) end
    end
    if ui.button("Quit") then shoal.quit() end
  end)
end

local function seat_card(seat)
  ui.vbox({ panel = true, grow = 1 }, function()
    ui.image("art/" .. (seats[seat] == 3 and "dazed" or "head") .. seat .. ".png", { height = 104 })
    ui.text(Player.CAST[seat][1], { align = "center", size = 28 })
    seats[seat] = ui.dropdown("##seat " .. seat, seats[seat], SEATS)
    local keys = seat <= 2 and shoal.input.prompt("move", { context = "party", player = seat }) or "Gamepad " .. seat
    ui.text(seats[seat] == 1 and keys or seats[seat] == 2 and "Move to join" or "Plays alone", { align = "center", size = 19, color = "#7d6a78" })
  end)
end

function pages.seats()
  ui.window("Who plays?", { menu = true, anchor = { 0.5, 0.5 }, width = 920 }, function()
    ui.hbox(function()
      for seat = 1, 4 do seat_card(seat) end
    end)
    ui.hbox({ justify = "stretch" }, function()
      ui.next { width = 204 }
      if ui.button("Back") or ui.back() then menus.open("title") end
      ui.next { width = 204 }
      ui.variant("go", function()
        if ui.button("Start") then
          shoal.send("begin", { seats = { SEATS[seats[1]], SEATS[seats[2]], SEATS[seats[3]], SEATS[seats[4]] } })
          menus.open(nil)
        end
      end)
      if fresh then ui.focus() end
    end)
  end)
  fresh = false
end

local function keys_of(seat)
  ui.vbox({ panel = true, grow = 1, gap = 6 }, function()
    ui.heading("Player " .. seat)
    for _, action in ipairs { "Move", "Jump", "Throw" } do
      -- The first player has the bindings that all share, of which only moving is the party's own.
      local own = seat > 1 or action == "Move"
      ui.hbox(function()
        ui.next { width = 76 }
        ui.label(action)
        ui.binding("##" .. action .. seat, action:lower(), { context = own and "party" or nil, player = seat > 1 and seat or nil })
      end)
    end
  end)
end

function pages.settings()
  ui.window("Settings", { menu = true, anchor = { 0.5, 0.5 }, width = 1160 }, function()
    ui.grid(2, { gap = 12 }, function()
      settings.music = ui.slider("Music", settings.music, 0, 100)
      settings.effects = ui.slider("Sounds", settings.effects, 0, 100)
    end)
    local full, changed = ui.checkbox("Full screen", shoal.display.mode == "fullscreen")
    if changed then shoal.display.mode = full and "fullscreen" or "windowed" end
    ui.hbox(function()
      for seat = 1, 2 do keys_of(seat) end
    end)
    ui.hbox({ justify = "stretch" }, function()
      if ui.button("Reset keys") then shoal.input.reset() end
      ui.next { width = 204 }
      if ui.button("Done") or ui.back() then
        settings.keys, settings.fullscreen = shoal.input.save(), full
        shoal.storage.write("settings", settings)
        menus.page = came_from
      end
    end)
  end)
end

function pages.pause()
  ui.menu("Paused", function()
    if ui.button("Resume") or ui.back() or shoal.input.pressed("pause") then menus.open(nil) end
    if ui.button("Settings") then menus.open("settings") end
    if shoal.net.role() ~= "client" and ui.button("End match") then
      shoal.send("begin", {})
      menus.open("title")
    end
  end)
end

local function load_settings()
  settings = shoal.storage.read("settings") or { music = 100, effects = 100 }
  if settings.keys then shoal.input.load(settings.keys) end
  if settings.fullscreen then shoal.display.mode = "fullscreen" end
end

local was_chosen
local paused = false -- by a menu, so that a pause of the inspector's is left alone

shoal.system("menus", { phase = "frame" }, function()
  if not settings then load_settings() end
  menus.follow()
  if match.chosen and not was_chosen and menus.page == "title" then menus.open(nil) end -- a save was loaded
  was_chosen = match.chosen
  if menus.page then
    pages[menus.page]()
  elseif shoal.input.pressed("pause") then
    menus.open(shoal.lobby.room() and "match" or "pause")
  end

  shoal.sound.set_volume(settings.music / 100, "music")
  shoal.sound.set_volume(settings.effects / 100, "effects")
  shoal.sound.set_volume(settings.effects / 100, "interface")
  local wanted = menus.page == "pause" or menus.page == "settings" and came_from == "pause"
  wanted = wanted and shoal.net.role() == "alone" -- online, the others play on
  if wanted ~= paused then paused, shoal.pace.paused = wanted, wanted end
end)

return menus
