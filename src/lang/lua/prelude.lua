-- What every Lua modulefile needs. It is compiled for each command, so all else waits in library.lua.
local is_verb, is_overdue, admits, compile_library, search_path = ...
local runtime, raw_pcall = {}, pcall

-- Calls go to whichever file is being evaluated.
local function verb(name)
  return function(...) return runtime.dispatch(name, ...) end
end

local function need_library()
  local compile = compile_library
  compile_library = nil
  if compile then compile()(runtime, verb) end
end
runtime.need_library = need_library

local function from_library(where, name)
  need_library()
  return rawget(where, name)
end

setmetatable(_G, { __index = function(globals, name)
  if type(name) ~= "string" or not is_verb(name) then return from_library(globals, name) end
  globals[name] = verb(name)
  return globals[name]
end })

os.getenv, os.execute, os.exit = verb "os.getenv", verb "os.execute", verb "os.exit"
-- The real stdout is evaluated by the user's shell, so the library puts its own in their place.
io.stdout, io.stderr, io.write, io.output, io.popen, print = nil
for _, library in ipairs { io, string } do setmetatable(library, { __index = from_library }) end
package.path, package.cpath = search_path, ""
setmetatable(package.preload, { __index = from_library })

-- No handler may outlive the limit on work.
local function unless_overdue(...)
  if is_overdue() then error("stopped", 0) end
  return ...
end
function pcall(...) return unless_overdue(raw_pcall(...)) end
function xpcall(action, handler, ...)
  local function handled(ok, ...)
    if ok then return ok, ... end
    return false, handler(...)
  end
  return handled(pcall(action, ...))
end
local type, tointeger = type, math.tointeger
-- Called from here, the matcher's own errors would name this file's line. Under `pcall` they name no line and no function.
local find, gsub = string.find, string.gsub
local function passed_on(name, ok, ...)
  if ok then return ... end
  if type((...)) ~= "string" or find((...), "^[^\n]*:%d+: ") then error((...), 0) end
  error(gsub((...), "^(bad argument #%d+ to )'%?'", "%1'" .. name .. "'"), 2)
end
for name, finds_one in pairs { find = true, match = true, gmatch = false, gsub = false } do
  local matcher = string[name]
  string[name] = function(text, pattern, ...)
    local start, is_plain = ...
    local is_pattern = type(text) == "string" and type(pattern) == "string" and not (is_plain and name == "find")
    if is_pattern and not admits(text, pattern, finds_one and (tointeger(start or 1) or 1) or nil) then error("stopped", 0) end
    return passed_on(name, raw_pcall(matcher, text, pattern, ...))
  end
end
unpack, loadstring = table.unpack, load

-- In a modulefile `load` loads a module. A file's writes to `string` or `os` stay its own.
local sandbox = setmetatable({ load = verb "load_module" }, { __index = _G })
local shielded = { io = true, math = true, os = true, string = true, table = true }
local per_file = { __index = function(globals, name)
  if not shielded[name] then return sandbox[name] end
  globals[name] = setmetatable({}, { __index = sandbox[name] })
  return globals[name]
end }
runtime.sandbox = sandbox
function runtime.new_globals() return setmetatable({}, per_file) end

return runtime
