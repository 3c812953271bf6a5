add_executable(twins twins.c)
set_target_properties(twins PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
target_link_libraries(twins PRIVATE cli)

# Every build compiles the harnesses of libFuzzer, so that they keep up with what they test.
file(GLOB harnesses CONFIGURE_DEPENDS fuzz/*.c)
add_library(harnesses OBJECT ${harnesses})
target_link_libraries(harnesses PRIVATE change)
if(PATHSMITH_FUZZ)
  foreach(harness ${harnesses})
    get_filename_component(name ${harness} NAME_WE)
    add_executable(fuzz_${name} ${harness})
    set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
    target_link_libraries(fuzz_${name} PRIVATE change -fsanitize=fuzzer)
  endforeach()
endif()

pkg_check_modules(cmocka IMPORTED_TARGET cmocka)
if(NOT cmocka_FOUND)
  return()
endif()

# The programs that the tests of the search and of the rooms below it run.
add_library(test-support STATIC EXCLUDE_FROM_ALL unit/support/toy.c unit/support/sample.c)
target_compile_definitions(test-support PUBLIC
    BIN_DIR="${CMAKE_BINARY_DIR}/bin" SOURCE_DIR="${CMAKE_SOURCE_DIR}")
target_link_libraries(test-support PUBLIC search PkgConfig::cmocka)

# tests/unit/ROOM/NAME_test.c is one cmocka program, linked with ROOM and with the other .c files
# of its folder.
add_custom_target(unit-tests)
file(GLOB tests CONFIGURE_DEPENDS unit/*/*_test.c)
foreach(test ${tests})
  get_filename_component(folder ${test} DIRECTORY)
  get_filename_component(room ${folder} NAME)
  get_filename_component(name ${test} NAME_WE)
  file(GLOB support CONFIGURE_DEPENDS ${folder}/*.c)
  list(FILTER support EXCLUDE REGEX "_test\\.c$")
  add_executable(${room}_${name} EXCLUDE_FROM_ALL ${test} ${support})
  set_target_properties(${room}_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
  target_compile_definitions(${room}_${name} PRIVATE
      BIN_DIR="${CMAKE_BINARY_DIR}/bin" SOURCE_DIR="${CMAKE_SOURCE_DIR}")
  target_link_libraries(${room}_${name} PRIVATE ${room} PkgConfig::cmocka)
  if(room MATCHES "^(concolic|rank|corpus|search)$")
    target_link_libraries(${room}_${name} PRIVATE test-support)
  endif()
  add_dependencies(unit-tests ${room}_${name})
  add_test(NAME ${room}_${name} COMMAND ${room}_${name})
endforeach()

# They call the models beside glibc's own functions, which a sanitizer would replace.
foreach(test runtime_models_test runtime_window_test)
  target_link_libraries(${test} PRIVATE runtime-libc m)
  target_compile_options(${test} PRIVATE -fno-sanitize=all)
  target_link_options(${test} PRIVATE -fno-sanitize=all)
endforeach()

# tests/system/test_NAME.py uses the built tools as a user would.
file(GLOB tests CONFIGURE_DEPENDS system/test_*.py)
foreach(test ${tests})
  get_filename_component(name ${test} NAME_WE)
  add_test(NAME system_${name} COMMAND python3 -B -m unittest ${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/system)
  set_tests_properties(system_${name} PROPERTIES ENVIRONMENT PATHSMITH_BIN=${CMAKE_BINARY_DIR}/bin)
endforeach()
# The longest start first, so that no core is idle at the end.
foreach(name completeness libc auto language mpi memory builds speeds unit)
  set_tests_properties(system_test_${name} PROPERTIES COST 60)
endforeach()
