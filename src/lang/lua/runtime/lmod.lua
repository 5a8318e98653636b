-- The running of SitePackage.lua, and what nearly every such file requires. In Lmod, the packages
-- in lower case only define globals, which rmod supplies when they are first used.
-- Globals: dbg sandbox_registration
-- Site globals: sandbox_run
-- Packages: Cosmic Dbg StandardPackage TermWidth Version capture cmdfuncs colorize declare deepcopy
-- Packages: fileOps haveTermSupport inherits lmod_system_execute modfuncs myConfig myGlobals pager
-- Packages: pairsByKeys parseVersion sandbox serializeTbl strict string_utils utils
local runtime = ...
runtime.need "partial"
local packages = runtime.packages
local function nothing() end

function sandbox_registration(additions)
  if type(additions) ~= "table" then error("sandbox_registration takes a table", 2) end
  for name, value in pairs(additions) do
    runtime.sandbox[name] = value
    runtime.from_site[name] = true
    -- The site's function replaces the one that is made for each file. A view or a copy stays,
    -- and so does `_G`, since the code that a file requires sets that file's globals.
    if runtime.own[name] == "made" and name ~= "_G" then runtime.own[name] = nil end
  end
end

-- Runs code as a part of the modulefile in hand, and answers as `pcall` does.
function sandbox_run(code)
  local chunk, message = load(code, nil, "t", runtime.globals_of[runtime.dispatch] or runtime.new_globals())
  if not chunk then return nil, message end
  return pcall(chunk)
end

-- Runs SitePackage.lua, and notes which globals it makes. A file that uses one depends on it.
function runtime.run_site_package(chunk)
  runtime.need "private"
  local before = {}
  for name, value in pairs(_G) do before[name] = value end
  chunk()
  for name, value in pairs(_G) do
    local is_rmods = value == runtime.verbs[name] or value == runtime.supplied[name]
    if value ~= before[name] and not is_rmods then runtime.from_site[name] = true end
  end
end

packages.Cosmic = { singleton = function() return cosmic end }
packages.Version = runtime.partial_library("Version", { tag = LmodVersion, name = LmodVersion })

-- Lmod's debugging output is never on, so there is nothing to print.
local debugging = setmetatable({}, { __index = function() return nothing end })
function debugging.active() return false end
packages.Dbg = { dbg = function() return debugging end }
dbg = debugging
