-- The part of luaposix that is about the process, users and groups.
local runtime, verb = ...
local add, flat = runtime.add_to_posix, runtime.posix[""]
local function ask(name, ...) return runtime.dispatch(name, ...) end

-- The process

local function id(name)
  return function() return ask("ids")[name] end
end

function flat.getpid(...)
  local ids = ask "ids"
  ids.pid, ids.ppid = ask "pid"
  return runtime.select_fields(ids, ...)
end
flat.getprocessid = flat.getpid

add("unistd", {
  getuid = id "uid", geteuid = id "euid", getgid = id "gid", getegid = id "egid",
  getgroups = verb "group ids", getlogin = verb "user name",
  getpid = function() return (ask "pid") end,
  getppid = function() return (select(2, ask "pid")) end,
})

-- Users and groups

-- The system's record of a user or a group, with its fields under the given names.
local function look_up(database, key, prefix, names)
  local line = ask("getent", database, key)
  if not line then return nil end
  local record, next_field = {}, line:split(":")
  for _, name in ipairs(names) do
    local value = next_field()
    record[prefix .. name] = (name == "uid" or name == "gid") and tonumber(value) or value
  end
  return record
end

local function user(key, prefix)
  return look_up("passwd", key, prefix, { "name", "passwd", "uid", "gid", "gecos", "dir", "shell" })
end

local function group(key, prefix)
  local record = look_up("group", key, prefix, { "name", "passwd", "gid", "mem" })
  if not record then return nil end
  local members = {}
  for member in record[prefix .. "mem"]:gmatch("[^,]+") do members[#members + 1] = member end
  record[prefix .. "mem"] = members
  return record
end

local function new_user(key) return user(key, "pw_") end
local function new_group(key) return group(key, "gr_") end
add("pwd", { getpwuid = new_user, getpwnam = new_user })
add("grp", { getgrgid = new_group, getgrnam = new_group })

function flat.getpasswd(key, ...) return runtime.select_fields(user(key or ask("ids").euid, ""), ...) end
function flat.getgroup(key) return group(key or ask("ids").egid, "") end
