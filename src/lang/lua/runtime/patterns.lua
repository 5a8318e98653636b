-- The functions that match patterns. Nothing can interrupt Lua's matcher, so rmod is asked first
-- whether a match will end in time.
local runtime = ...
local raw, admits = runtime.raw, runtime.admits
local raw_pcall, type, tointeger = raw.pcall, type, math.tointeger

-- Finishes a call that was made under `raw.pcall`. An error then names the caller's line and the
-- function's usual name, as if no wrapper stood between them.
local function passed_on(name, ok, ...)
  if ok then return ... end
  local message = ...
  if type(message) ~= "string" or raw.find(message, "^[^\n]*:%d+: ") then error(message, 0) end
  error(raw.gsub(message, "^(bad argument #%d+ to )'%?'", "%1'" .. name .. "'"), 2)
end
runtime.passed_on = passed_on

for name, finds_one in pairs { find = true, match = true, gmatch = false, gsub = false } do
  local matcher = raw[name]
  string[name] = rawget(string, name) or function(text, pattern, ...)
    local start, is_plain = ...
    if type(text) == "string" and type(pattern) == "string" and not (is_plain and name == "find") then
      local from = finds_one and (tointeger(start or 1) or 1) or nil
      if not admits(text, pattern, from) then error("stopped", 0) end
    end
    return passed_on(name, raw_pcall(matcher, text, pattern, ...))
  end
end
