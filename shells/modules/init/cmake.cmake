# Defines `module` and `ml` for CMake. `include` this file by its path.
#
# `module(load gcc)` changes the environment. It sets `module_result` to whether the command
# succeeded, or else to its answer.

set(_rmod_file @FILE@)
if(NOT _rmod_file)
  get_filename_component(_rmod_file "${CMAKE_CURRENT_LIST_FILE}" REALPATH)
endif()
get_filename_component(_rmod_directory "${_rmod_file}" DIRECTORY)
set_property(GLOBAL PROPERTY RMOD_MODULECMD "${_rmod_directory}/../bin/modulecmd")
unset(_rmod_file)
unset(_rmod_directory)

function(module)
  get_property(program GLOBAL PROPERTY RMOD_MODULECMD)
  execute_process(COMMAND "${program}" cmake ${ARGV} OUTPUT_VARIABLE code RESULT_VARIABLE status)
  set(_mlstatus FALSE)
  if(status EQUAL 0)
    set(_mlstatus TRUE)
  endif()
  cmake_language(EVAL CODE "${code}")
  set(module_result "${_mlstatus}" PARENT_SCOPE)
endfunction()

function(ml)
  module(ml ${ARGV})
  set(module_result "${module_result}" PARENT_SCOPE)
endfunction()
