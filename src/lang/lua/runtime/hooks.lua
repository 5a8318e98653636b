-- The lists of functions that a site has registered, and the calling of them.
-- Globals: hook
-- Site globals: ExitHookA
-- Packages: Hook HookArray
local runtime = ...

-- By the hook's name, the site's functions in the order in which they run.
local hooks = {}
runtime.hooks = hooks

local is_known = {}
for _, name in ipairs {
  "SiteName", "avail", "category", "colorize_fullName", "decorate_module", "errWarnMsgHook", "finalize",
  "groupName", "isForbiddenHook", "isVisibleHook", "listHook", "load", "load_spider", "msgHook",
  "packagebasename", "parse_updateFn", "restore", "reverseMapPathFilter", "spider_decoration",
  "startup", "unload", "writeCache",
} do
  is_known[name] = true
end

-- What answers for a hook that the site has not replaced.
local standard = {}
function standard.SiteName() return cosmic:value("LMOD_SITE_NAME") or "LMOD" end
function standard.msgHook(_, lines) return lines end

local function register(name, action, how)
  if not is_known[name] then return LmodWarning("there is no hook named ", tostring(name)) end
  if action ~= nil and type(action) ~= "function" and type(action) ~= "table" then
    error(("the %s hook must be a function, and not a %s"):format(name, type(action)), 2)
  end
  how = type(how) == "string" and how:lower() or how and "append" or "replace"
  local actions = hooks[name] or { standard[name] }
  if how == "replace" then
    hooks[name] = action and { action }
  elseif how == "append" or how == "prepend" then
    table.insert(actions, how == "prepend" and 1 or #actions + 1, action)
    hooks[name] = actions
  else
    LmodWarning("a hook is registered with append, prepend or replace, and not with ", how)
  end
end

-- Only the last function's results count.
local function apply(name, ...)
  local actions = hooks[name] or { standard[name] }
  for index = 1, #actions - 1 do actions[index](...) end
  if #actions > 0 then return actions[#actions](...) end
end

local function exists(name) return (hooks[name] or standard[name]) ~= nil end

runtime.packages.Hook = { register = register, apply = apply, exists = exists }
hook = runtime.packages.Hook

runtime.packages.HookArray = {
  register = function(action)
    hooks.ExitHookA = hooks.ExitHookA or {}
    table.insert(hooks.ExitHookA, action)
  end,
  apply = function() apply "ExitHookA" end,
}
ExitHookA = runtime.packages.HookArray

-- Tells rmod the innermost line of the site's code, before an error leaves it.
local function note_place(failure)
  for level = 1, math.maxinteger do
    local source, line = runtime.frame_at(level)
    if not source then break end
    if line and source:sub(1, 1) == "@" then
      runtime.failed_file, runtime.failed_line = source:sub(2), line
      break
    end
  end
  return failure
end

local function passed_on(ok, ...)
  if ok then return ... end
  error(..., 0)
end

function runtime.call_hook(...)
  runtime.failed_file = nil
  return passed_on(runtime.raw.xpcall(apply, note_place, ...))
end

function runtime.call_module_hook(name, full_name, file)
  runtime.call_hook(name, { modFullName = full_name, fn = file, mname = FrameStk:mname() })
end
