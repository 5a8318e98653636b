-- The standard streams. What is written to stdout is code for the shell, as it is in Lmod.
-- Globals: io.close io.output io.stderr io.stdout io.write print
local runtime = ...
local function nothing() end

local function stream(name)
  local object = { flush = nothing, setvbuf = nothing, close = nothing }
  function object:write(...)
    runtime.dispatch(name, ...)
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
