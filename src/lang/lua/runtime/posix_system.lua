-- The part of luaposix that is about variables, the machine, the clock and the system's log.
local runtime, verb = ...
local add, flat = runtime.add_to_posix, runtime.posix[""]
local function ask(name, ...) return runtime.dispatch(name, ...) end

-- Variables. One that is set here is seen by modulefiles and their programs, but not by the user.

local function getenv(name)
  if name then return os.getenv(name) end
  return ask "environment"
end

local function setenv(name, value, overwrites)
  if overwrites == false and os.getenv(name) then return 0 end
  return ask("posix.setenv", name, value)
end
add("stdlib", { getenv = getenv, setenv = setenv, realpath = verb "realpath" })

-- The machine

function flat.uname(format) return ((format or "%s %n %r %v %m"):gsub("%%(.)", ask "uname")) end
add("sys.utsname", {
  uname = function()
    local facts = ask "uname"
    return { sysname = facts.s, nodename = facts.n, release = facts.r, version = facts.v, machine = facts.m }
  end,
})

function flat.hostid() return tonumber(capture("hostid"), 16) end
add("unistd", { gethostid = flat.hostid })

-- The clock

function flat.gettimeofday()
  local seconds, nanoseconds = ask "now"
  return { sec = seconds, usec = nanoseconds // 1000 }
end
add("sys.time", {
  gettimeofday = function()
    local now = flat.gettimeofday()
    return { tv_sec = now.sec, tv_usec = now.usec }
  end,
})
add("time", { time = function() return os.time() end })
add("unistd", { sleep = verb "sleep" })

-- The system's log

local log = {
  LOG_PID = 1, LOG_CONS = 2, LOG_ODELAY = 4, LOG_NDELAY = 8, LOG_KERN = 0, LOG_USER = 8, LOG_MAIL = 16,
  LOG_DAEMON = 24, LOG_AUTH = 32, LOG_SYSLOG = 40, LOG_LPR = 48, LOG_NEWS = 56, LOG_UUCP = 64,
  LOG_CRON = 72, LOG_AUTHPRIV = 80, LOG_FTP = 88,
}
for index, level in ipairs { "EMERG", "ALERT", "CRIT", "ERR", "WARNING", "NOTICE", "INFO", "DEBUG" } do
  log["LOG_" .. level] = index - 1
  log["LOG_LOCAL" .. index - 1] = 120 + 8 * index
end

local tag, facility = "rmod", log.LOG_USER

-- The options are a number or, in the older form, letters.
function log.openlog(name, options, new_facility)
  local shows_process = type(options) == "string" and options:find("p") or (tonumber(options) or 0) & 1 == 1
  tag = shows_process and ("%s[%d]"):format(name, ask "pid") or name
  facility = new_facility or log.LOG_USER
end

function log.closelog() tag = "rmod" end

function log.syslog(priority, text)
  if priority < 8 then priority = priority | facility end
  ask("syslog", ("<%d>%s %s: %s"):format(priority, os.date("%b %e %T"), tag, text))
end
add("syslog", log)
