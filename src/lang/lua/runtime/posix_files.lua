-- The part of luaposix that is about files.
local runtime, verb = ...
local add, flat = runtime.add_to_posix, runtime.posix[""]
local function ask(name, ...) return runtime.dispatch(name, ...) end

-- luaposix tells of success with 0.
local function status(is_done, ...)
  if is_done then return 0 end
  return nil, ...
end
local function remove(path) return status(os.remove(path)) end

add("unistd", {
  access = verb "access", readlink = verb "readlink", unlink = remove, rmdir = remove,
  getcwd = function() return realpath(".") end,
})
add("stdio", { rename = function(old, new) return status(os.rename(old, new)) end })
add("dirent", {
  dir = function(path) return ask("dir", path or ".") end,
  files = function(path) return (lfs.dir(path or ".")) end,
})

-- Names

local function split(path)
  local bare = path:match("^(.-)/*$")
  if bare == "" then return path == "" and "." or "/", path == "" and "." or "/" end
  local directory, name = bare:match("^(.-)/+([^/]+)$")
  return directory == "" and "/" or directory or ".", name or bare
end
add("libgen", {
  dirname = function(path) return (split(path)) end,
  basename = function(path) return (select(2, split(path))) end,
})

-- The paths that start with one of `starts`, and go on with a name that fits the pattern.
local function extend(starts, pattern, slash)
  local paths = {}
  for _, start in ipairs(starts) do
    local names = pattern:find("[*?[]") and ask("dir", start == "" and "." or start) or { pattern }
    for _, name in ipairs(names) do
      local is_hidden = name:sub(1, 1) == "." and pattern:sub(1, 1) ~= "."
      local path = start .. name .. slash
      if not is_hidden and ask("wildcard", pattern, name) and ask("lstat", path) then
        paths[#paths + 1] = path
      end
    end
  end
  return paths
end

local function glob(pattern)
  pattern = pattern or "*"
  local paths = { pattern:match("^/*") }
  for part, slash in pattern:gmatch("([^/]+)(/*)") do paths = extend(paths, part, slash) end
  if #paths == 0 then return nil, pattern .. ": nothing matches" end
  table.sort(paths)
  return paths
end
add("glob", { glob = glob })

flat.fnmatch = verb "wildcard"
add("fnmatch", {
  FNM_NOMATCH = 1,
  fnmatch = function(pattern, name) return ask("wildcard", pattern, name) and 0 or 1 end,
})

-- What a file is

local OLDER_TYPES = { file = "regular", ["named pipe"] = "fifo", ["char device"] = "character device" }
function flat.stat(path, ...)
  local record, message = ask("lstat", path)
  if not record then return nil, message end
  record.type, record.mode = OLDER_TYPES[record.mode] or record.mode, record.permissions
  record.atime, record.mtime, record.ctime = record.access, record.modification, record.change
  return runtime.select_fields(record, ...)
end

local FIELDS = {
  st_atime = "access", st_mtime = "modification", st_ctime = "change", st_mode = "bits", st_dev = "dev",
  st_ino = "ino", st_nlink = "nlink", st_size = "size", st_uid = "uid", st_gid = "gid", st_rdev = "rdev",
  st_blocks = "blocks", st_blksize = "blksize",
}
local function stat(request)
  return function(path)
    local found, message = ask(request, path)
    if not found then return nil, message end
    local record = {}
    for field, source in pairs(FIELDS) do record[field] = found[source] end
    return record
  end
end

local members = { stat = stat "stat", lstat = stat "lstat", S_IFMT = 0xF000 }
function members.mkdir(path) return status(ask("mkdir", path)) end
for kind, bits in pairs { FIFO = 1, CHR = 2, DIR = 4, BLK = 6, REG = 8, LNK = 10, SOCK = 12 } do
  members["S_IS" .. kind] = function(mode) return mode >> 12 == bits and 1 or 0 end
end
add("sys.stat", members)
