-- The less common functions that Lmod offers modulefiles, with `lfs` and `posix`.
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
  local object = { flush = nothing, setvbuf = nothing, close = nothing }
  function object:write(...)
    ask(name, ...)
    return self
  end
  return object
end
io.stdout, io.stderr = stream "stdout", stream "stderr"

-- Each file has its own default output. A file is known by its `dispatch`.
local outputs = setmetatable({}, { __mode = "k" })
function io.output(file)
  if type(file) == "string" then file = assert(io.open(file, "w")) end
  outputs[runtime.dispatch] = file or outputs[runtime.dispatch]
  return outputs[runtime.dispatch] or io.stdout
end
function io.write(...) return io.output():write(...) end
function io.close(file) return (file or io.output()):close() end

function print(...)
  local words = table.pack(...)
  for index = 1, words.n do words[index] = tostring(words[index]) end
  io.stdout:write(table.concat(words, "\t"), "\n")
end

-- A temporary file stands in for the pipe. A command that is written to runs when that is closed.
function io.popen(command, mode)
  local file = assert(io.tmpfile())
  local output, status
  if mode ~= "w" then
    output, status = ask("run", command, "")
    file:write(output):seek("set")
  end
  local pipe = { flush = nothing, setvbuf = nothing }
  function pipe:read(...) return file:read(...) end
  function pipe:lines(...) return file:lines(...) end
  function pipe:write(...) return file:write(...) and self end
  function pipe:close()
    if not status then
      file:seek("set")
      output, status = ask("run", command, file:read("a"))
      io.stderr:write(output)
    end
    file:close()
    return status == 0 or nil, "exit", status
  end
  return pipe
end

-- Paths

function splitFileName(path)
  if not path then return nil, nil end
  local directory, name = path:match("^(.*/)(.*)$")
  return directory or "./", name or path
end
function dirname(path) return (splitFileName(path)) end
function barefilename(path) return (select(2, splitFileName(path))) end
function extname(path) return path and (path:match("%.[^./]*$") or "") end
function removeExt(path) return path and path:sub(1, #path - #extname(path)) end

-- The names of the directories above the file's own name, each with as many parts as `name` has.
function hierarchyA(name, levels)
  local own = path_regularize(name:gsub("%.lua$", ""))
  local depth = select(2, own:gsub("/", "")) + 1
  local path = myFileName():gsub("%.lua$", "")
  if path:sub(-#own) == own then path = path:sub(1, -#own - 1) end
  local parts, names = {}, {}
  for part in path:gmatch("[^/]+") do parts[#parts + 1] = part end
  for level = 1, levels do
    local last = #parts - (level - 1) * depth
    names[level] = table.concat(parts, "/", math.max(last - depth + 1, 1), last)
  end
  return names
end

-- Requests

function between(name, low, high) return name .. "@" .. (low or "") .. ":" .. (high or "") end
function atleast(name, low) return between(name, low) end
function atmost(name, high) return between(name, nil, high) end
function latest(name) return name .. "/latest" end

-- The rest of Lmod's functions

function myModuleUsrAndAliasName()
  local asked, full = myModuleUsrName(), myModuleFullName()
  local is_alias = full:sub(1, #asked) ~= asked
  return asked, is_alias and full or asked
end

-- In the given modes, an unset variable reads as a default or as its own name.
function protected_getenv(query)
  local name, default = query[1], query[2]
  local value = os.getenv(name or "")
  if value then return value end
  for _, lenient in ipairs(query.modeA or { "show", "checkSyntax" }) do
    if mode() == lenient then return default or "$" .. name end
  end
  return nil
end

function pairsByKeys(items, order)
  local keys, index = {}, 0
  for key in pairs(items) do keys[#keys + 1] = key end
  table.sort(keys, order)
  return function()
    index = index + 1
    return keys[index], items[keys[index]]
  end
end

function UUIDString(time)
  local date = os.date("%Y_%m_%d_%H_%M_%S", math.floor(time or os.time()))
  return ("%s-%016x"):format(date, math.random(0))
end

function moduleStackTraceBack(title)
  return (title or "While processing ") .. myModuleFullName() .. "\n"
end

function myConfig(key) return os.getenv("LMOD_" .. key:upper()) end
function is_spider() return mode() == "spider" end
function colorize(_, ...) return table.concat { ... } end
function isDefined(name)
  runtime.need "lmod"
  return rawget(_G, name) ~= nil
end
function isNotDefined(name) return not isDefined(name) end
function declare(name, value) _G[name] = value or false end
function TermWidth() return tonumber(os.getenv("COLUMNS") or "") or 80 end
function epoch() return os.time() end
function optionTbl() return { pargs = {} } end
masterTbl, color_banner = optionTbl, nothing

-- lfs and posix

-- Both libraries give a whole record, or one field if it is named, or nil and a message.
local function field(record, name, message)
  if not record then return nil, message end
  if name then return record[name] end
  return record
end

local function attributes(request)
  return function(path, name)
    local record, message = ask(request, path)
    return field(record, name, message)
  end
end

local function entries(path)
  local names, index = assert(ask("dir", path)), 0
  return function()
    index = index + 1
    return names[index]
  end
end

lfs = { attributes = attributes "stat", symlinkattributes = attributes "lstat", dir = entries }
lfs.mkdir = verb "mkdir"
function lfs.rmdir(path) return os.remove(path) end
function lfs.currentdir() return realpath(".") end
function lfs.touch(path)
  local file = io.open(path, "a")
  return file and file:close()
end

posix = {
  access = verb "access", dir = verb "dir", mkdir = verb "mkdir", readlink = verb "readlink",
  getenv = verb "os.getenv", setenv = verb "posix.setenv", realpath = verb "realpath",
  basename = barefilename, files = entries, getcwd = lfs.currentdir,
  openlog = nothing, closelog = nothing,
}

local posix_types = { file = "regular", ["named pipe"] = "fifo", ["char device"] = "character device" }
function posix.stat(path, name)
  local record, message = ask("lstat", path)
  if record then
    record.type, record.mode = posix_types[record.mode] or record.mode, record.permissions
    record.atime, record.mtime, record.ctime = record.access, record.modification, record.change
  end
  return field(record, name, message)
end

function posix.uname(format)
  local facts = ask "uname"
  return ((format or "%s %n %r %v %m"):gsub("%%(.)", facts))
end

function posix.getpid(name) return name and ask("ids")[name] or ask "pid" end
function posix.getuid() return ask("ids").uid end
function posix.getgid() return ask("ids").gid end
function posix.hostid() return tonumber(capture("hostid"), 16) end
function posix.dirname(path) return (dirname(path):gsub("(.)/$", "%1")) end
function posix.syslog(_, text) ask("run", "logger -t rmod", text) end
posix.geteuid, posix.getprocessid = posix.getuid, posix.getpid
