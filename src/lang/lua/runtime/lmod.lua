-- Lmod's own packages, as far as sites use them, and the running of SitePackage.lua.
local runtime = ...
local function ask(name, ...) return runtime.dispatch(name, ...) end
local function nothing() end
runtime.need "library"

-- Hooks

runtime.hooks = {}
hook = {}

function hook.register(name, action, how)
  local keeps_earlier = how and how ~= "replace"
  local actions = keeps_earlier and runtime.hooks[name] or {}
  table.insert(actions, how == "prepend" and 1 or #actions + 1, action)
  runtime.hooks[name] = actions
end

function hook.exists(name) return runtime.hooks[name] ~= nil end

function hook.apply(name, ...)
  local actions = runtime.hooks[name] or {}
  for index = 1, #actions - 1 do actions[index](...) end
  if #actions > 0 then return actions[#actions](...) end
end

-- What the site adds

function sandbox_registration(additions)
  for name, value in pairs(additions) do
    runtime.sandbox[name] = value
    runtime.from_site[name] = true
    -- The site's function replaces the one that is made for each file. A view or a copy stays.
    if runtime.own[name] == "made" then runtime.own[name] = nil end
  end
end

-- Runs SitePackage.lua, and notes which globals it makes. A file that uses one depends on it.
function runtime.run_site_package(chunk)
  runtime.need "private"
  local before = {}
  for name, value in pairs(_G) do before[name] = value end
  chunk()
  for name, value in pairs(_G) do
    if value ~= before[name] and value ~= runtime.verbs[name] then runtime.from_site[name] = true end
  end
end

-- The table of loaded modules, and the stack of those that are loading

local own_fact = {
  sn = myModuleName, fullName = myModuleFullName, userName = myModuleUsrName,
  version = myModuleVersion, fn = myFileName,
}

-- One fact about a module that is loaded, or about the one that is loading.
local function fact(key, name)
  for _, module in ipairs(loaded_modules()) do
    if module.sn == name then return module[key] end
  end
  if myModuleName() == name then return own_fact[key]() end
end

local module_table = { haveProperty = nothing }
function module_table:stackDepth() return 0 end
function module_table:exists(name) return isloaded(name) end
function module_table:have(name, status) return status ~= "inactive" and isloaded(name) end
function module_table:list() return loaded_modules() end

local frames = {}
function frames:mt() return module_table end
function frames:stackDepth() return ask "depth" end
function frames:atTop() return ask "depth" == 1 end
function frames:empty() return ask "depth" == 0 end

for key, ask_own in pairs(own_fact) do
  frames[key] = ask_own
  module_table[key] = function(_, name) return fact(key, name) end
end

local function singleton(object)
  return { singleton = function() return object end }
end
FrameStk, MT = singleton(frames), singleton(module_table)

-- A module's name as an object, which hooks are given.
MName = {}
function MName:new(_, asked)
  local is_own = asked == myModuleFullName() or asked == myModuleName()
  local name = is_own and myModuleName() or asked:match("^(.*)/") or asked
  local object = {}
  for key in pairs(own_fact) do
    object[key] = function() return fact(key, name) end
  end
  function object.sn() return name end
  function object.isloaded() return isloaded(asked) end
  function object.valid() return isAvail(asked) end
  function object.stackDepth() return ask "depth" - 1 end
  return object
end

runtime.need "cosmic"

-- Lmod's debugging output

dbg = setmetatable({}, { __index = function() return nothing end })

-- What `require` finds

local packages = {
  Cosmic = singleton(cosmic), Dbg = { dbg = function() return dbg end }, FrameStk = FrameStk,
  Hook = hook, MName = MName, MT = MT, Version = { tag = LmodVersion, name = LmodVersion },
  lfs = lfs, posix = posix,
}

for _, name in ipairs { "dirent", "libgen", "stdlib", "sys.stat", "sys.utsname", "syslog", "unistd" } do
  packages["posix." .. name] = posix
end

-- In Lmod these define globals, which are here already.
for _, name in ipairs {
  "StandardPackage", "TermWidth", "capture", "colorize", "declare", "fileOps", "modfuncs",
  "myGlobals", "pairsByKeys", "parseVersion", "sandbox", "strict", "string_utils", "utils",
} do
  packages[name] = true
end

-- A site may require these without using them, so only their use is an error.
for _, name in ipairs {
  "Banner", "BeautifulTbl", "ColumnTable", "Exec", "Hub", "MRC", "MainControl", "ModuleA", "Pkg",
  "PkgBase", "Timer", "Var", "deepcopy", "i18n", "inherits", "json", "serializeTbl",
} do
  local function lack(_, key) error(("rmod does not have Lmod's %s.%s"):format(name, key), 2) end
  packages[name] = setmetatable({}, { __index = lack, __call = lack })
end

for name, value in pairs(packages) do
  package.preload[name] = function() return value end
end
