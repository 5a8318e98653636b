-- The methods that Lmod adds to strings. One that the site has made itself stays.
-- Globals: string.atSymbolEscaped string.caseIndependent string.doubleQuoteString string.escape
-- Globals: string.fillWords string.multiEscaped string.split string.trim
local methods = {}

function methods.trim(text)
  local first = text:find("%S")
  return first and text:match(".*%S", first) or ""
end

function methods.escape(text) return text and (text:gsub("[%^%$%(%)%%%.%[%]%*%+%-%?]", "%%%0")) end
function methods.atSymbolEscaped(text) return text and (text:gsub("@", "\\@")) end

function methods.multiEscaped(text)
  return (tostring(text):gsub("[ \t!\"#$&'()*;<>?%[\\%]^`{|}~]", "\\%0"))
end

function methods.doubleQuoteString(text)
  return type(text) == "string" and ("%q"):format(text) or tostring(text)
end

function methods.caseIndependent(text)
  local function either_case(letter) return "[" .. letter:upper() .. letter:lower() .. "]" end
  return (methods.escape(text):gsub("%a", either_case))
end

-- Each step gives a piece, and then the separator that follows it.
function methods.split(text, pattern)
  local from = 1
  return function()
    if not from then return nil end
    local first, last, captured = text:find(pattern or "%s+", from)
    if first and last < first then first = nil end
    local piece = text:sub(from, first and first - 1)
    from = first and last + 1
    return piece, first and (captured or text:sub(first, last))
  end
end

function methods.fillWords(text, indent, width)
  local lines, line = {}, nil
  for word in text:gmatch("[^ \n]+") do
    if line and #line + 1 + #word >= width then
      lines[#lines + 1], line = line, nil
    end
    line = line and line .. " " .. word or indent .. word
  end
  lines[#lines + 1] = line
  return table.concat(lines, "\n")
end

for name, method in pairs(methods) do
  if rawget(string, name) == nil then string[name] = method end
end
