-- The less common parts of what Lmod offers modulefiles and SitePackage.lua. Compiled on first use.
local runtime, verb = ...
local function ask(name, ...) return runtime.dispatch(name, ...) end
local function nothing() end

-- Strings
function string.trim(text) return text:match("^%s*(.*%S)") or "" end
function string.escape(text) return (text:gsub("[%^%$%(%)%%%.%[%]%*%+%-%?]", "%%%0")) end
function string.doubleQuoteString(text) return '"' .. text:gsub('"', '\\"') .. '"' end
function string.split(text, pattern)
  local from = 1
  return function()
    if not from then return nil end
    local first, last = text:find(pattern or "%s+", from)
    if first and last < first then first = nil end
    local piece = text:sub(from, first and first - 1)
    from = first and last + 1
    return piece
  end
end

-- Streams. What is written to stdout is code for the shell, as it is in Lmod.
local function stream(name)
  local write = verb(name)
  return { write = function(self, ...) write(...) return self end, flush = nothing, setvbuf = nothing, close = nothing }
end
io.stdout, io.stderr = stream "stdout", stream "stderr"
local output = io.stdout
function io.write(...) return output:write(...) end
function io.output(file)
  output = type(file) == "string" and assert(io.open(file, "w")) or file or output
  return output
end
local close_file = io.close
function io.close(file) return (io.type(file) and close_file or (file or output).close)(file or output) end
function print(...)
  local words = table.pack(...)
  for index = 1, words.n do words[index] = tostring(words[index]) end
  io.stdout:write(table.concat(words, "\t"), "\n")
end

function io.popen(command, mode)
  local file, status = assert(io.tmpfile()), nil
  if mode ~= "w" then
    local text
    text, status = ask("run", command, "")
    file:write(text):seek("set")
  end
  local pipe = { flush = nothing, setvbuf = nothing }
  function pipe:read(...) return file:read(...) end
  function pipe:lines(...) return file:lines(...) end
  function pipe:write(...) return file:write(...) and self end
  function pipe:close()
    if not status then
      local text
      text, status = ask("run", command, file:seek("set") and file:read("a"))
      io.stderr:write(text)
    end
    file:close()
    return status == 0 or nil, "exit", status
  end
  return pipe
end

-- Paths
function splitFileName(path)
  if not path then return nil, nil end
  local folder, name = path:match("^(.*/)(.*)$")
  return folder or "./", name or path
end
function dirname(path) return (splitFileName(path)) end
function barefilename(path) return (select(2, splitFileName(path))) end
function extname(path) return path and (path:match("%.[^./]*$") or "") end
function removeExt(path) return path and path:sub(1, #path - #extname(path)) end

-- The names of the folders above the file's own name, each as deep as `name` is.
function hierarchyA(name, levels)
  local own, parts, found = path_regularize(name:gsub("%.lua$", "")), {}, {}
  local path = myFileName():gsub("%.lua$", "")
  if path:sub(-#own) == own then path = path:sub(1, -#own - 1) end
  for part in path:gmatch("[^/]+") do parts[#parts + 1] = part end
  local depth = select(2, own:gsub("/", "")) + 1
  for level = 1, levels do
    local last = #parts - (level - 1) * depth
    found[level] = table.concat(parts, "/", math.max(last - depth + 1, 1), last)
  end
  return found
end

-- Requests
function between(name, low, high) return name .. "@" .. (low or "") .. ":" .. (high or "") end
function atleast(name, low) return between(name, low) end
function atmost(name, high) return between(name, nil, high) end
function latest(name) return name .. "/latest" end

function myModuleUsrAndAliasName()
  local asked = myModuleUsrName()
  return asked, myModuleFullName():sub(1, #asked) ~= asked and myModuleFullName() or asked
end
function protected_getenv(query)
  local value = os.getenv(query[1] or "")
  for _, name in ipairs(query.modeA or { "show", "checkSyntax" }) do
    if not value and mode() == name then return query[2] or "$" .. query[1] end
  end
  return value
end
function myConfig(key) return os.getenv("LMOD_" .. key:upper()) end
function is_spider() return mode() == "spider" end
function colorize(_, ...) return table.concat { ... } end
function moduleStackTraceBack(title) return (title or "While processing ") .. myModuleFullName() .. "\n" end
function isDefined(name) return rawget(_G, name) ~= nil end
function isNotDefined(name) return not isDefined(name) end
function declare(name, value) _G[name] = value or false end
function TermWidth() return tonumber(os.getenv("COLUMNS") or "") or 80 end
function UUIDString(time) return os.date("%Y_%m_%d_%H_%M_%S-", math.floor(time or os.time())) .. ("%016x"):format(math.random(0)) end
function optionTbl() return { pargs = {} } end
function pairsByKeys(items, order)
  local keys, index = {}, 0
  for key in pairs(items) do keys[#keys + 1] = key end
  table.sort(keys, order)
  return function() index = index + 1 return keys[index], items[keys[index]] end
end
epoch, masterTbl, color_banner, haveDynamicMPATH = os.time, optionTbl, nothing, nothing

-- lfs and posix
local function field(record, name, ...)
  if record and name then return record[name] end
  if record then return record end
  return record, ...
end
local function attributes(follow)
  return function(path, name)
    local record, message = ask("stat", path, follow)
    return field(record, name, message)
  end
end
local function entries(path)
  local names, index = assert(ask("dir", path)), 0
  return function() index = index + 1 return names[index] end
end
lfs = {
  attributes = attributes(true), symlinkattributes = attributes(false), dir = entries,
  currentdir = function() return realpath(".") end, mkdir = verb "mkdir", rmdir = os.remove,
  touch = function(path) local file = io.open(path, "a") return file and file:close() end,
}
local posix_types = { file = "regular", ["named pipe"] = "fifo", ["char device"] = "character device" }
posix = {
  stat = function(path, name)
    local record, message = ask("stat", path, false)
    if record then
      record.type, record.mode = posix_types[record.mode] or record.mode, record.permissions
      record.atime, record.mtime, record.ctime = record.access, record.modification, record.change
    end
    return field(record, name, message)
  end,
  uname = function(format)
    local facts = ask("uname")
    return ((format or "%s %n %r %v %m"):gsub("%%(.)", function(letter) return facts[letter] end))
  end,
  dir = verb "dir", files = entries, mkdir = verb "mkdir", access = verb "access", readlink = verb "readlink",
  getenv = os.getenv, setenv = verb "posix.setenv", getcwd = lfs.currentdir, realpath = realpath,
  getuid = function() return ask("ids").uid end, getgid = function() return ask("ids").gid end,
  getpid = function(name) local ids = ask("ids") return name and ids[name] or ids.pid end,
  hostid = function() return tonumber(capture("hostid"), 16) end,
  basename = barefilename, dirname = function(path) return (dirname(path):gsub("(.)/$", "%1")) end,
  openlog = nothing, closelog = nothing,
  syslog = function(_, text) ask("run", "logger -t rmod", text) end,
}
posix.geteuid, posix.getprocessid = posix.getuid, posix.getpid

-- Lmod's own packages, as far as sites use them
runtime.hooks = {}
hook = {}
function hook.register(name, action, how)
  local earlier = how and how ~= "replace" and runtime.hooks[name] or {}
  table.insert(earlier, how == "prepend" and 1 or #earlier + 1, action)
  runtime.hooks[name] = earlier
end
function hook.exists(name) return runtime.hooks[name] ~= nil end
function hook.apply(name, ...)
  local result
  for _, action in ipairs(runtime.hooks[name] or {}) do result = action(...) end
  return result
end
function sandbox_registration(functions)
  for name, value in pairs(functions) do runtime.sandbox[name] = value end
end

local function loaded(key)
  return function(_, name)
    for _, module in ipairs(loaded_modules()) do
      if module.sn == name then return module[key] end
    end
    local own = { sn = myModuleName, fullName = myModuleFullName, userName = myModuleUsrName, version = myModuleVersion, fn = myFileName }
    if myModuleName() == name then return own[key]() end
  end
end
local function singleton(object) return { singleton = function() return object end } end
local loaded_table = {
  fullName = loaded "fullName", userName = loaded "userName", version = loaded "version", fn = loaded "fn",
  haveProperty = nothing, stackDepth = function() return 0 end,
  exists = function(_, name) return isloaded(name) end, list = function() return loaded_modules() end,
  have = function(_, name, status) return status ~= "inactive" and isloaded(name) end,
}
local frames = {
  mt = function() return loaded_table end, stackDepth = function() return ask("depth") end,
  atTop = function() return ask("depth") == 1 end, empty = function() return ask("depth") == 0 end,
  userName = myModuleUsrName, fullName = myModuleFullName, sn = myModuleName, version = myModuleVersion, fn = myFileName,
}
local assigned = {}
cosmic = {
  value = function(_, name) return assigned[name] or os.getenv(name) end,
  assign = function(_, name, value) assigned[name] = value end, init = nothing,
}
dbg = setmetatable({}, { __index = function() return nothing end })
FrameStk, MT = singleton(frames), singleton(loaded_table)


-- A module's name as an object, which hooks are given.
MName = {}
function MName:new(_, asked)
  local own = asked == myModuleFullName() or asked == myModuleName()
  local name = own and myModuleName() or asked:match("^(.*)/") or asked
  local function part(key) return function() return loaded(key)(nil, name) end end
  return {
    sn = function() return name end, userName = part "userName", fullName = part "fullName", version = part "version",
    fn = part "fn", isloaded = function() return isloaded(asked) end, valid = function() return isAvail(asked) end,
    stackDepth = function() return ask("depth") - 1 end,
  }
end

local packages = {
  MName = MName, Version = { tag = LmodVersion, name = LmodVersion }, lfs = lfs, posix = posix, Hook = hook, FrameStk = FrameStk, MT = MT, Cosmic = singleton(cosmic),
  Dbg = { dbg = function() return dbg end },
}
for name in ("StandardPackage strict sandbox string_utils fileOps utils capture declare colorize TermWidth myGlobals parseVersion pairsByKeys modfuncs"):gmatch("%S+") do
  packages[name] = true
end
for name in ("unistd stdlib syslog dirent libgen sys.stat sys.utsname"):gmatch("%S+") do packages["posix." .. name] = posix end
-- A site may require these without using them, so only their use is an error.
for name in ("MRC ModuleA MainControl Hub Var Exec Pkg PkgBase Banner BeautifulTbl ColumnTable Timer i18n json serializeTbl inherits deepcopy"):gmatch("%S+") do
  local function lack(_, key) error(("rmod does not have Lmod's %s.%s"):format(name, key), 2) end
  packages[name] = setmetatable({}, { __index = lack, __call = lack })
end
for name, value in pairs(packages) do package.preload[name] = function() return value end end
