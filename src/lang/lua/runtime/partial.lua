-- Makes a gap in one of Lmod's libraries or objects an error that names it. A nil in its place could
-- let a site's check pass in silence.
local runtime = ...

-- For each value that only stands in for something of Lmod's, the name of that.
runtime.stand_ins = setmetatable({}, { __mode = "k" })

function runtime.refuse(name) error("rmod does not have " .. name, 0) end

-- Code often keeps a library's functions in variables, so for those only the call is an error.
function runtime.lacking_member(library, key)
  if type(key) ~= "string" then return nil end
  local function refuse() runtime.refuse(library .. "." .. key) end
  local is_constant = key:sub(1, 1) == key:sub(1, 1):upper()
  if is_constant then refuse() end
  runtime.stand_ins[refuse] = library .. "." .. key
  return refuse
end

function runtime.partial_library(name, members)
  return setmetatable(members, { __index = function(_, key) return runtime.lacking_member(name, key) end })
end

function runtime.partial_object(name, members)
  return setmetatable(members, {
    __index = function(_, key) return type(key) == "string" and runtime.refuse(name .. "." .. key) or nil end,
  })
end
