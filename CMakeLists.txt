cmake_minimum_required(VERSION 3.20)
project(pathsmith VERSION 0.1.0 LANGUAGES C)

set(CMAKE_C_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Optimised)
endif()
set(CMAKE_C_FLAGS_OPTIMISED "-O2 -g") # Assertions stay on.

option(PATHSMITH_WERROR "Treat warnings in src/ as errors" OFF)
option(PATHSMITH_SANITIZE "Build all but the runtime with ASan and UBSan" OFF)
option(PATHSMITH_FUZZ "The same, with the libFuzzer harnesses of tests/fuzz; needs clang" OFF)
set(PATHSMITH_LLVM_CONFIG "" CACHE STRING "The llvm-config of the LLVM to build against")

set(STRICT_WARNINGS
    -Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wformat=2
    -Wwrite-strings -Wundef -Wvla $<$<C_COMPILER_ID:Clang>:-Wno-enum-float-conversion>
    $<$<BOOL:${PATHSMITH_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE PATHSMITH_VERSION="${PROJECT_VERSION}")
include_directories(src)
if(PATHSMITH_SANITIZE OR PATHSMITH_FUZZ)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
                      $<$<BOOL:${PATHSMITH_FUZZ}>:-fsanitize=fuzzer-no-link>)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(PkgConfig REQUIRED)
foreach(package z3 sqlite3 jansson libseccomp libxxhash libdw)
  pkg_check_modules(${package} REQUIRED IMPORTED_TARGET ${package})
endforeach()
find_library(UNISTRING_LIBRARY unistring REQUIRED)

# room(NAME DEPENDENCY...): the folder src/NAME as a library, without its main.c.
function(room name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${name}/*.c src/${name}/*.h)
  list(FILTER sources EXCLUDE REGEX "/main\\.c$")
  add_library(${name} STATIC ${sources})
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C)
  target_compile_options(${name} PRIVATE ${STRICT_WARNINGS})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

# tool(NAME ROOM [FOLDER]): the executable NAME, from the main.c of ROOM, in FOLDER or else in bin.
function(tool name room)
  set(folder ${ARGN} bin)
  list(GET folder 0 folder)
  add_executable(${name} src/${room}/main.c)
  target_compile_options(${name} PRIVATE ${STRICT_WARNINGS})
  target_link_libraries(${name} PRIVATE ${room})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/${folder}
                                           INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS ${name} DESTINATION ${folder})
endfunction()

room(base PkgConfig::libxxhash stdc++ m)
room(protocol m)
room(input protocol base)
room(program protocol base)
room(exec input protocol base PkgConfig::libseccomp)
room(reference exec program base)
room(solver protocol base PkgConfig::z3)
room(mutate program input base)
room(concolic solver exec program input base)
room(rank concolic protocol base)
room(corpus rank concolic mutate exec)
room(search reference corpus rank concolic solver exec program input base)
room(triage reference exec program input protocol base PkgConfig::libdw)
room(store search triage rank program input protocol base
     PkgConfig::sqlite3 PkgConfig::jansson ${UNISTRING_LIBRARY})
room(change store program base)
room(pool search triage exec base)
room(campaign pool store base)
room(learn campaign store rank base)
room(report change store search concolic exec program input protocol base ${UNISTRING_LIBRARY})
room(cli learn report campaign pool store search exec program input base)
tool(pathsmith cli)
add_executable(pathsmith-launcher src/launcher/main.c src/base/memory.c)
set_target_properties(pathsmith-launcher PROPERTIES RUNTIME_OUTPUT_DIRECTORY lib/pathsmith)
target_compile_options(pathsmith-launcher PRIVATE ${STRICT_WARNINGS} -fno-sanitize=all)
target_link_options(pathsmith-launcher PRIVATE -fno-sanitize=all)
install(TARGETS pathsmith-launcher DESTINATION lib/pathsmith)
add_dependencies(pathsmith pathsmith-launcher)

# The assembler embeds these in the report room, which the compiler's lists of dependencies miss.
file(GLOB page_files CONFIGURE_DEPENDS src/report/page/page.css src/report/page/page.js)
file(GLOB suite_files CONFIGURE_DEPENDS src/report/export/suite/*)
set_source_files_properties(src/report/page/page.c PROPERTIES OBJECT_DEPENDS "${page_files}")
set_source_files_properties(src/report/export/suite.c PROPERTIES OBJECT_DEPENDS "${suite_files}")
target_compile_definitions(report PRIVATE PATHSMITH_TREE="${CMAKE_SOURCE_DIR}")
room(crest cli store program base)
foreach(name crestc run_crest)
  tool(${name} crest)
  target_compile_definitions(${name} PRIVATE FRONT_END=${name})
endforeach()

include(cmake/compiler.cmake)
include(cmake/mpi.cmake)
include(cmake/manual.cmake)
include(cmake/package.cmake)

enable_testing()
add_subdirectory(tests)
