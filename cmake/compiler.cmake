# pathsmith-cc, and what it links into programs. The build folder is laid out like an installation.

if(PATHSMITH_LLVM_CONFIG)
  set(llvm_names ${PATHSMITH_LLVM_CONFIG})
else()
  set(llvm_names llvm-config)
  foreach(version RANGE 14 22)
    list(INSERT llvm_names 1 llvm-config-${version})
  endforeach()
endif()
find_program(LLVM_CONFIG NAMES ${llvm_names} REQUIRED)
foreach(query bindir includedir libdir version)
  execute_process(COMMAND ${LLVM_CONFIG} --${query} OUTPUT_VARIABLE llvm_${query}
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
if(llvm_version VERSION_LESS 14 OR llvm_version VERSION_GREATER_EQUAL 23)
  message(FATAL_ERROR "Pathsmith needs LLVM 14 to 22, and ${LLVM_CONFIG} is of ${llvm_version}; "
                      "name another with -DPATHSMITH_LLVM_CONFIG=PATH")
endif()
find_library(LLVM_LIBRARY LLVM PATHS ${llvm_libdir} NO_DEFAULT_PATH REQUIRED)
find_program(LLVM_CLANG clang PATHS ${llvm_bindir} NO_DEFAULT_PATH REQUIRED)

room(compiler protocol base ${LLVM_LIBRARY})
target_include_directories(compiler SYSTEM PUBLIC ${llvm_includedir})
target_compile_definitions(compiler PRIVATE PATHSMITH_CLANG="${LLVM_CLANG}")
# LLVM 22 deprecates the calls that use its global context, and one process here needs no other.
target_compile_options(compiler PUBLIC -Wno-deprecated-declarations)
tool(pathsmith-cc compiler)
file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
file(CREATE_LINK pathsmith-cc ${CMAKE_BINARY_DIR}/bin/pathsmith-c++ SYMBOLIC)
install(FILES ${CMAKE_BINARY_DIR}/bin/pathsmith-c++ DESTINATION bin)

# The runtime lives in other people's programs. It exports only what it marks, takes none of the
# build's own flags, and calls libc only where its source says so.
file(GLOB_RECURSE runtime_sources CONFIGURE_DEPENDS src/runtime/*.c)
list(FILTER runtime_sources EXCLUDE REGEX "/(main|interposer)\\.c$|/runtime/peer/")
set(with_floats ${runtime_sources})
list(FILTER with_floats INCLUDE REGEX "/runtime/(libc|harness)/")
list(FILTER runtime_sources EXCLUDE REGEX "/runtime/(libc|harness)/")
add_library(runtime OBJECT ${runtime_sources} src/protocol/node.c src/protocol/expression.c)
add_library(runtime-libc OBJECT ${with_floats} src/protocol/floats.c src/protocol/counters.c)
add_library(runtime-main OBJECT src/runtime/harness/main.c)
add_library(runtime-interposer OBJECT src/runtime/memory/interposer.c)
file(GLOB peer_sources CONFIGURE_DEPENDS src/runtime/peer/*.c)
add_library(runtime-peer OBJECT ${peer_sources} src/runtime/kernel.c src/runtime/tasks.c)
foreach(part runtime runtime-libc runtime-main runtime-interposer runtime-peer)
  set_target_properties(${part} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
  target_compile_options(${part} PRIVATE ${STRICT_WARNINGS} -O2 -fno-sanitize=all -fno-strict-aliasing
      -U_FORTIFY_SOURCE -ftls-model=initial-exec -fno-builtin -fno-stack-protector
      $<$<C_COMPILER_ID:GNU>:-fno-tree-loop-distribute-patterns>)
endforeach()
target_compile_options(runtime PRIVATE -mgeneral-regs-only)
# AddressSanitizer follows frame pointers from malloc, and would skip the caller of a model without one.
target_compile_options(runtime-libc PRIVATE -fno-omit-frame-pointer)
set(runtime_objects $<TARGET_OBJECTS:runtime> $<TARGET_OBJECTS:runtime-libc>)

set(runtime_folder ${CMAKE_BINARY_DIR}/lib/pathsmith)
set(runtime_files ${runtime_folder}/runtime.o ${runtime_folder}/libpathsmith-runtime.so
                  ${runtime_folder}/libpathsmith.a ${runtime_folder}/interposer.o
                  ${runtime_folder}/libpathsmith-peer.so)
set(model_names ${CMAKE_SOURCE_DIR}/cmake/model_names.in)
add_custom_command(
  OUTPUT ${runtime_files}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${runtime_folder}
  COMMAND ${CMAKE_C_COMPILER} -E -P -I ${CMAKE_SOURCE_DIR}/src -x c ${model_names} -o model-names
  COMMAND ${CMAKE_LINKER} -r ${runtime_objects} @model-names -o ${runtime_folder}/runtime.o
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden --wildcard --weaken-symbol=__pathsmith_model_*
          ${runtime_folder}/runtime.o
  COMMAND ${CMAKE_C_COMPILER} -shared -Wl,-soname,libpathsmith-runtime.so,-z,now,-z,nodelete
          ${runtime_folder}/runtime.o -o ${runtime_folder}/libpathsmith-runtime.so
  COMMAND ${CMAKE_AR} rcs ${runtime_folder}/libpathsmith.a ${runtime_folder}/runtime.o
          $<TARGET_OBJECTS:runtime-main>
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_OBJECTS:runtime-interposer> ${runtime_folder}/interposer.o
  COMMAND ${CMAKE_C_COMPILER} -shared -Wl,-z,now,-Bsymbolic-functions $<TARGET_OBJECTS:runtime-peer>
          -o ${runtime_folder}/libpathsmith-peer.so
  DEPENDS runtime runtime-libc runtime-main runtime-interposer runtime-peer ${runtime_objects}
          $<TARGET_OBJECTS:runtime-peer>
          $<TARGET_OBJECTS:runtime-main> $<TARGET_OBJECTS:runtime-interposer>
          ${model_names} src/protocol/models.h
  COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(runtime-files DEPENDS ${runtime_files})
add_dependencies(pathsmith-cc runtime-files)
configure_file(src/runtime/exports ${runtime_folder}/exports COPYONLY)
install(FILES ${runtime_files} src/runtime/exports DESTINATION lib/pathsmith)

# The injector makes calls fail in other builds. Users get it as a library, and as one source file.
add_library(pathsmith-failures MODULE src/injector/injector.c)
set_target_properties(pathsmith-failures PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${runtime_folder})
target_compile_options(pathsmith-failures PRIVATE ${STRICT_WARNINGS} -O2 -fno-sanitize=all
    -fno-omit-frame-pointer -U_FORTIFY_SOURCE)
target_link_options(pathsmith-failures PRIVATE -fno-sanitize=all)
add_dependencies(pathsmith-cc pathsmith-failures)
set(injector_parts src/protocol/failures.h src/injector/injector.c)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${injector_parts})
file(WRITE ${runtime_folder}/pathsmith-failures.c "#ifndef _GNU_SOURCE\n#define _GNU_SOURCE\n#endif\n")
foreach(part ${injector_parts})
  file(READ ${part} text)
  file(APPEND ${runtime_folder}/pathsmith-failures.c "\n${text}")
endforeach()
install(TARGETS pathsmith-failures DESTINATION lib/pathsmith)
install(FILES ${runtime_folder}/pathsmith-failures.c DESTINATION lib/pathsmith)

# Only our own header is public: the others would hide or replace those of a real CREST or KLEE.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_SOURCE_DIR} include/*.h)
foreach(header ${headers})
  configure_file(${header} ${runtime_folder}/${header} COPYONLY)
endforeach()
install(DIRECTORY include DESTINATION lib/pathsmith)
install(FILES include/pathsmith.h DESTINATION include)

# Checks the traces of instrumented programs, for the tests and for bench/csmith.py.
add_executable(audit bench/audit.c)
set_target_properties(audit PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
target_compile_options(audit PRIVATE ${STRICT_WARNINGS})
target_link_libraries(audit PRIVATE exec)
