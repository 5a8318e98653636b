-- Tables as text: as Lua code, and as JSON.
-- Site globals: serializeTbl
-- Packages: json
local runtime = ...

local function is_name(key) return key:find("^[%a_][%w_]*$") and load("local " .. key) end

local function literal(value, style)
  if type(value) == "number" and style.dsplyNum == "string" then value = tostring(value) end
  if type(value) ~= "string" then return tostring(value) end
  return (("%q"):format(value):gsub("\n", "n"))
end

local function assignment(key, style)
  if key == nil then return "" end
  local written = type(key) == "string" and is_name(key) and key or "[" .. literal(key, {}) .. "]"
  return written .. (style.tight == "tight" and "=" or " = ")
end

-- The keys outside the table's list that are written, in order.
local function other_keys(items, style)
  local keys = {}
  for key in pairs(items) do
    local is_in_list = math.type(key) == "integer" and key >= 1 and key <= rawlen(items)
    local is_private = type(key) == "string" and key:sub(1, 2) == "__" and not style.keep_double_underscore
    if not is_in_list and not is_private and not (style.ignoreKeysT or {})[key] then keys[#keys + 1] = key end
  end
  table.sort(keys, function(one, other) return tostring(one) < tostring(other) end)
  return keys
end

local function written(value, indent, style)
  if type(value) ~= "table" then return literal(value, style) end
  local inner = style.indent and indent .. "  " or ""
  local lines = {}
  local function add(key, item)
    lines[#lines + 1] = inner .. assignment(key, style) .. written(item, inner, style)
  end
  for index = 1, rawlen(value) do add(nil, value[index]) end
  for _, key in ipairs(other_keys(value, style)) do add(key, value[key]) end
  if #lines == 0 then return "{}" end
  if style.tight == "tight" then return "{" .. table.concat(lines, ",") .. "}" end
  return "{\n" .. table.concat(lines, ",\n") .. ",\n" .. indent .. "}"
end

function serializeTbl(style)
  local indent = type(style.indent) == "string" and style.indent:match("^ *$") or ""
  local text = indent .. assignment(style.name, style) .. written(style.value, indent, style)
  if style.tight ~= "tight" then text = text .. "\n" end
  if not style.fn then return text end
  mkdir_recursive(dirname(style.fn))
  assert(io.open(style.fn, "w")):write(text):close()
end

-- rmod reads a function as nil, so `json.null` can stand for a null in a table.
local json = {}
function json.null() return json.null end
function json.encode(value) return runtime.dispatch("to json", "value", value) end
function json.decode(text, start)
  local value, after, fault = runtime.dispatch("from json", text, start)
  if fault then error("this is not JSON: " .. fault, 2) end
  return value, after
end
runtime.packages.json = json
