-- The ways to run a program. No pipe stays open: rmod runs the program to its end, in one step.
-- Globals: capture io.popen
-- Site globals: lmod_system_execute
local runtime = ...
local function nothing() end

local function run(command, input, variables)
  return runtime.dispatch("run", command, input, variables)
end

-- A site can give its own programs other libraries than those that the user's modules have chosen.
local LIBRARY_VARIABLES = { "LD_LIBRARY_PATH", "LD_PRELOAD" }
local function site_libraries(name)
  local value = cosmic:value("LMOD_" .. name)
  return value ~= "" and value or nil
end

function capture(command, given)
  local variables = {}
  for name, value in pairs(given or {}) do variables[name] = value end
  for _, name in ipairs(LIBRARY_VARIABLES) do
    variables[name] = site_libraries(name) or variables[name]
  end
  local output, status = run(command, "", variables)
  return output, status == 0 or nil
end

function lmod_system_execute(command)
  local variables = {}
  for _, name in ipairs(LIBRARY_VARIABLES) do variables[name] = site_libraries(name) or "" end
  local output = run(command, "", variables)
  if output ~= "" then runtime.dispatch("stderr", output) end
end

-- For each of the formats of `file:read`, what it reads at a place in a text, and the next place.
local readers = {}
function readers.a(text, from) return text:sub(from), #text + 1 end
function readers.L(text, from)
  if from > #text then return nil, from end
  local last = text:find("\n", from, true) or #text
  return text:sub(from, last), last + 1
end
function readers.l(text, from)
  local line, after = readers.L(text, from)
  if line and line:sub(-1) == "\n" then line = line:sub(1, -2) end
  return line, after
end
function readers.n(text, from)
  local word, after = text:match("^%s*([%x.xX+-]*)()", from)
  return tonumber(word), after
end

local function read_one(text, from, format)
  if type(format) == "number" then
    return from <= #text and text:sub(from, from + format - 1) or nil, from + format
  end
  local reader = readers[format:match("^%*?(.?)")]
  return (reader or error("bad argument to 'read' (invalid format)", 3))(text, from)
end

local function reading_pipe(command)
  local output, status = run(command, "")
  local pipe, from = { flush = nothing, setvbuf = nothing }, 1
  function pipe:read(...)
    local values = select("#", ...) > 0 and { ... } or { "l" }
    for index, format in ipairs(values) do
      values[index], from = read_one(output, from, format)
      if values[index] == nil then return table.unpack(values, 1, index) end
    end
    return table.unpack(values)
  end
  function pipe:lines(...)
    local formats = { ... }
    return function() return self:read(table.unpack(formats)) end
  end
  function pipe:close() return status == 0 or nil, "exit", status end
  return pipe
end

-- The command runs when the pipe is closed.
local function writing_pipe(command)
  local pipe, input = { flush = nothing, setvbuf = nothing }, {}
  function pipe:write(...)
    input[#input + 1] = table.concat { ... }
    return self
  end
  function pipe:close()
    local output, status = run(command, table.concat(input))
    io.stderr:write(output)
    return status == 0 or nil, "exit", status
  end
  return pipe
end

function io.popen(command, mode)
  return mode == "w" and writing_pipe(command) or reading_pipe(command)
end
