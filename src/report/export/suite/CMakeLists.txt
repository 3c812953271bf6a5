# A regression suite that Pathsmith generated. SUITE_PROGRAM is the program's target or its path.
#
# In a project:  set(SUITE_PROGRAM my_target), then add_subdirectory() of this folder.
# By itself:     cmake -S . -B build -DSUITE_PROGRAM=/path/to/program && ctest --test-dir build
cmake_minimum_required(VERSION 3.13)
project(regression_suite NONE)
enable_testing()

if(TARGET "${SUITE_PROGRAM}")
  set(program $<TARGET_FILE:${SUITE_PROGRAM}>)
elseif(IS_ABSOLUTE "${SUITE_PROGRAM}")
  set(program "${SUITE_PROGRAM}")
else()
  message(FATAL_ERROR "Set SUITE_PROGRAM to the target or the absolute path of the program")
endif()

get_filename_component(suite "${CMAKE_CURRENT_SOURCE_DIR}" NAME)
string(MAKE_C_IDENTIFIER "${suite}" suite)
# The folder's own name is no pattern.
string(REGEX REPLACE "([][*?])" "[\\1]" folder "${CMAKE_CURRENT_SOURCE_DIR}")
file(GLOB tests RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/tests" "${folder}/tests/*")
if(NOT tests)
  message(FATAL_ERROR "There is no test in ${CMAKE_CURRENT_SOURCE_DIR}/tests")
endif()
foreach(test ${tests})
  add_test(NAME "${suite}.${test}"
           COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/run.sh" "${program}" ${test})
endforeach()
