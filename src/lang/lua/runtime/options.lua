-- The command that the user typed, as Lmod shows it to site code.
-- Globals: masterTbl optionTbl
-- Site globals: arg checkSyntaxMode expert quiet
local runtime = ...

-- The style of `avail` is the one in angle brackets, or else the first.
local function default_style()
  local styles = cosmic:value("LMOD_AVAIL_STYLE") or ""
  return styles:match("<(.-)>") or styles:match("^[^:]+") or "system"
end

-- It is one table for the whole command, since a site may keep notes of its own in it.
local options
function optionTbl()
  local typed = runtime.dispatch "command" -- Each call is reported to rmod.
  if not options then
    options = typed
    options.availStyle = options.availStyle or default_style()
    options.debug = options.debug or 0
  end
  return options
end
masterTbl = optionTbl

local typed, command = runtime.dispatch "command"
arg = { [0] = "rmod", command, table.unpack(typed.pargs) }

local function is_on(name)
  local value = cosmic:value(name)
  return value ~= "" and value ~= "no" and value or nil
end
function expert() return optionTbl().expert or is_on "LMOD_EXPERT" end
function quiet() return optionTbl().quiet or is_on "LMOD_QUIET" or expert() end
function checkSyntaxMode() return mode() == "checkSyntax" end
