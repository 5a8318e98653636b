-- The ways in which site code acts without a modulefile's functions: Lmod's objects `mcp` and `MCP`,
-- the functions behind its commands, and `Shell`.
-- Site globals: IsAvail IsLoaded LmodErrorExit Load_Try Load_Usr MCP Purge Shell Swap UnLoad UnUse
-- Site globals: Use mcp
local runtime = ...
runtime.need "partial"

-- `mcp` acts as the module in hand would. `MCP` always acts as in a load, and for good.
local current, lasting = {}, {}

function current.mode() return mode() end
function lasting.mode() return "load" end
function current.name() return "MC_" .. mode():gsub("^%l", string.upper) end
function lasting.name() return "MC_Load" end

-- These mean the same whichever object they are called on.
for method, global in pairs {
  LmodBreak = "LmodBreak", error = "LmodError", message = "LmodMessage", msg_raw = "LmodMsgRaw",
  warning = "LmodWarning", "add_property", "color_banner", "execute", "family", "haveDynamicMPATH",
  "help", "is_spider", "loaded_modules", "myFileName", "myModuleFullName", "myModuleName",
  "myModuleUsrName", "myModuleVersion", "myShellName", "myShellType", "purge", "remove_property",
  "set_alias", "set_shell_function", "source_sh", "unset_alias", "unset_shell_function",
  "userInGroups", "whatis",
} do
  local function call(_, ...) return _G[global](...) end
  method = type(method) == "string" and method or global
  current[method], lasting[method] = call, call
end

local function for_good(arguments)
  arguments.modeA = { "load", "unload" }
  return arguments
end

-- The arguments come one by one, or in a table with their options.
for _, edit in ipairs { "append_path", "prepend_path", "pushenv", "remove_path", "setenv", "unsetenv" } do
  current[edit] = function(_, ...) return _G[edit](...) end
  lasting[edit] = function(_, first, ...)
    return _G[edit](for_good(type(first) == "table" and deepcopy(first) or { first, ... }))
  end
end

-- These take a list of MName objects.
local function asked_names(list)
  local asked = {}
  for index, name in ipairs(list) do asked[index] = type(name) == "table" and name:userName() or name end
  return asked
end

for method, global in pairs {
  conflict = "conflict", depends_on = "depends_on", depends_on_any = "depends_on_any", load = "load_module",
  load_any = "load_any", load_usr = "load_module", prereq = "prereq", prereq_any = "prereq_any",
  try_load = "try_load", unload = "unload", unload_usr = "unload",
} do
  current[method] = function(_, list) return _G[global](asked_names(list)) end
end

function Load_Usr(...) load_module(for_good { ... }) end
function Load_Try(...)
  for _, name in ipairs { ... } do
    if isAvail(name) then Load_Usr(name) end
  end
end

function lasting:load(list) Load_Usr(table.unpack(asked_names(list))) end
function lasting:try_load(list) Load_Try(table.unpack(asked_names(list))) end
lasting.load_usr, lasting.unload, lasting.unload_usr = lasting.load, current.unload, current.unload

function current:mgrload(is_required, entry) return mgrload(is_required, entry) end
function lasting:mgrload(is_required, entry)
  if mode() ~= "unload" then return mgrload(is_required, entry) end
  local load_it = is_required and Load_Usr or Load_Try
  load_it(entry.userName)
end

mcp, MCP = runtime.partial_object("mcp", current), runtime.partial_object("MCP", lasting)

-- The other commands

function UnLoad(...) unload(...) end
function Purge(force) purge { force = force } end
function IsLoaded(name) return isloaded(name) end
function IsAvail(name) return isAvail(name) end

function Swap(old, new)
  unload(new and old or old:match("^(.*)/") or old)
  Load_Usr(new or old)
end

function Use(...)
  local edit, trees = "prepend_path", {}
  for _, word in ipairs { ... } do
    if word == "-a" or word == "--append" then edit = "append_path" else trees[#trees + 1] = word end
  end
  lasting[edit](lasting, "MODULEPATH", table.concat(trees, ":"))
end

function UnUse(...) lasting:remove_path("MODULEPATH", table.concat({ ... }, ":")) end
function LmodErrorExit(message) LmodError(message or "the site has stopped this command") end

Shell = runtime.partial_object("Shell", {
  name = function() return myShellName() end,
  type = function() return myShellType() end,
  echo = function(_, ...) LmodMsgRaw(...) end,
})
