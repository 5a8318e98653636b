-- Text for the user's terminal: its width, colours, rules and tables.
-- Globals: TermWidth color_banner colorize moduleStackTraceBack
-- Site globals: buildMsg colorize_kind connected2Term full_colorize haveTermSupport length
-- Packages: Banner BeautifulTbl
local runtime = ...

function haveTermSupport() return true end
function connected2Term() return runtime.dispatch "terminal" ~= nil and os.getenv("TERM") ~= nil end

function TermWidth()
  local fixed = tonumber(cosmic:value("LMOD_TERM_WIDTH") or "")
  local found = tonumber(os.getenv("COLUMNS") or "") or runtime.dispatch "terminal" or 0
  return fixed or found > 0 and math.max(found, 30) or 80
end

-- The length of a text on the screen.
function length(text) return #text:gsub("\27%[[^m]*m", "") end

function buildMsg(width, parts)
  local lines = {}
  for line in table.concat(parts, " ", 1, parts.n):split("\n") do
    lines[#lines + 1] = line:fillWords(line:match("^ *"), width)
  end
  return table.concat(lines, "\n")
end

-- Colours

local COLOURS = {
  black = "1;30", red = "1;31", green = "1;32", yellow = "1;33", blue = "1;34", magenta = "1;35",
  cyan = "1;36", white = "1;37", none = "0", hidden = "2", forbid = "1;33;41", nearly = "1;31;43",
}

function full_colorize(colour, ...)
  local text = table.concat { ... }
  if not colour or select("#", ...) == 0 then return text end
  local code = COLOURS[colour] or error("there is no colour named " .. colour, 2)
  return "\27[" .. code .. "m" .. text .. "\27[0m"
end

function colorize_kind()
  local setting = cosmic:value("LMOD_COLORIZE") or "yes"
  local is_wanted = setting == "force" or setting == "yes" and connected2Term()
  return is_wanted and "full" or "plain"
end

function colorize(colour, ...)
  if colorize_kind() == "full" then return full_colorize(colour, ...) end
  return table.concat { ... }
end

function color_banner(colour)
  local is_shown = (mode() == "load" or mode() == "unload") and not quiet()
  if is_shown then io.stderr:write(colorize(colour or "red", ("="):rep(TermWidth() - 1)), "\n") end
end

-- Rules

local Banner = { width = function() return TermWidth() end }
function Banner.singleton() return Banner end
function Banner:border(indent)
  return ("  "):rep(indent) .. ("-"):rep(TermWidth() - 4 - indent) .. "\n"
end
function Banner:bannerStr(title)
  local room = TermWidth() - #title - 3
  local left = math.max(room // 2, 4)
  return ("%s %s %s"):format(("-"):rep(left), title, ("-"):rep(math.max(room - left, 4)))
end
runtime.packages.Banner = Banner

-- Tables

-- A row of one cell, in a table of several columns, is a heading and widens no column.
local function column_widths(rows, measure)
  local widths = {}
  for _, row in ipairs(rows) do
    for column, cell in ipairs(#row > 1 and row or {}) do
      widths[column] = math.max(widths[column] or 0, measure(tostring(cell)))
    end
  end
  return widths
end

local function lay_out(options)
  local measure, sides = options.len or string.len, (options.justify or ""):lower()
  local widths, lines = column_widths(options.tbl, measure), {}
  for _, row in ipairs(options.tbl) do
    local cells = {}
    for column, cell in ipairs(row) do
      cell = tostring(cell)
      local padding = (" "):rep((widths[column] or 0) - measure(cell))
      cells[column] = sides:sub(column, column) == "r" and padding .. cell or cell .. padding
    end
    lines[#lines + 1] = table.concat(cells, (" "):rep(options.gap or 2)):gsub(" +$", "")
  end
  return table.concat(lines, "\n")
end

runtime.packages.BeautifulTbl = {
  new = function(_, options)
    if options.wrapped then error("rmod does not have the option `wrapped` of BeautifulTbl", 2) end
    return { build_tbl = function() return lay_out(options.tbl and options or { tbl = options }) end }
  end,
}

function moduleStackTraceBack(title)
  local frames = FrameStk:singleton():traceBack()
  if #frames == 0 then return "" end
  local rows = {}
  for index, name in ipairs(frames) do rows[index] = { "", name:fullName(), name:fn() } end
  return (title or "These modules were being read:\n") .. lay_out { tbl = rows } .. "\n"
end
