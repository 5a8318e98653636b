# Defines `module`, `module_list`, `module_avail` and `module_swap` for CMake. `include` this file by
# its path.

get_filename_component(_rmod_file "${CMAKE_CURRENT_LIST_FILE}" REALPATH)
get_filename_component(_rmod_directory "${_rmod_file}" DIRECTORY)
get_filename_component(_rmod_program "${_rmod_directory}/../libexec/lmod" ABSOLUTE)
# A build directory may still have Lmod, or a release that is gone, in its cache.
set(LMOD_COMMAND "${_rmod_program}" CACHE FILEPATH "The program behind module()" FORCE)
unset(_rmod_file)
unset(_rmod_directory)
unset(_rmod_program)

# module(load gcc)
# module(COMMAND load gcc [OUTPUT_VARIABLE text] [RESULT_VARIABLE status])
function(module)
  cmake_parse_arguments(given "" "OUTPUT_VARIABLE;RESULT_VARIABLE" "COMMAND" ${ARGN})
  set(capture "")
  if(given_OUTPUT_VARIABLE)
    set(capture ERROR_VARIABLE text)
  endif()
  execute_process(
    COMMAND "${LMOD_COMMAND}" cmake ${given_UNPARSED_ARGUMENTS} ${given_COMMAND}
    OUTPUT_VARIABLE code RESULT_VARIABLE status ${capture})

  if(CMAKE_VERSION VERSION_LESS 3.18)
    string(RANDOM LENGTH 16 name)
    set(reply "${CMAKE_BINARY_DIR}/module-${name}.cmake")
    file(WRITE "${reply}" "${code}")
    include("${reply}")
    file(REMOVE "${reply}")
  else()
    cmake_language(EVAL CODE "${code}")
  endif()

  if(given_OUTPUT_VARIABLE)
    set(${given_OUTPUT_VARIABLE} "${text}" PARENT_SCOPE)
  endif()
  if(given_RESULT_VARIABLE)
    set(${given_RESULT_VARIABLE} "${status}" PARENT_SCOPE)
  endif()
endfunction()

# Sets a variable to the list of the loaded modules.
function(module_list variable)
  string(REPLACE ":" ";" loaded "$ENV{LOADEDMODULES}")
  set(${variable} "${loaded}" PARENT_SCOPE)
endfunction()

# Sets a variable to the list of all that can be loaded: each name, and each name with a version.
function(module_avail variable)
  module(COMMAND --terse avail OUTPUT_VARIABLE listing)
  string(REGEX MATCHALL "[^\n]+" lines "${listing}")
  list(FILTER lines EXCLUDE REGEX ":$")
  set(available "")
  foreach(line IN LISTS lines)
    string(REGEX MATCH "^[^ (]*[^ (/]" name "${line}")
    list(APPEND available "${name}")
  endforeach()
  set(${variable} "${available}" PARENT_SCOPE)
endfunction()

function(module_swap old new)
  module(COMMAND swap "${old}" "${new}" OUTPUT_VARIABLE notes)
endfunction()
