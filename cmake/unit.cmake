# What `pathsmith unit` needs: the driver of its harnesses, and the reader of headers.

room(unit report store exec program base)
target_sources(unit PRIVATE src/driver/sequence.c)
target_compile_definitions(unit PRIVATE PATHSMITH_TREE="${CMAKE_SOURCE_DIR}"
                                        PATHSMITH_CLANG="${LLVM_CLANG}")
file(GLOB unit_texts CONFIGURE_DEPENDS src/unit/text/*)
set_source_files_properties(src/unit/source.c PROPERTIES OBJECT_DEPENDS "${unit_texts}")

# Harnesses are linked with driver.o. Its sources are copied beside them, for other fuzzers.
file(GLOB driver_files CONFIGURE_DEPENDS src/driver/*)
add_library(driver OBJECT ${driver_files})
set_target_properties(driver PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(driver PRIVATE ${STRICT_WARNINGS} -O2 -fno-sanitize=all -fno-omit-frame-pointer)
add_custom_command(
  OUTPUT ${runtime_folder}/driver.o
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_SOURCE_DIR}/src/driver ${runtime_folder}/driver
  COMMAND ${CMAKE_LINKER} -r $<TARGET_OBJECTS:driver> -o ${runtime_folder}/driver.o
  DEPENDS driver $<TARGET_OBJECTS:driver> ${driver_files}
  COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(driver-files ALL DEPENDS ${runtime_folder}/driver.o)
install(FILES ${runtime_folder}/driver.o DESTINATION lib/pathsmith)
install(DIRECTORY src/driver DESTINATION lib/pathsmith)

# Without libclang, only `unit` is missing.
find_library(CLANG_LIBRARY clang PATHS ${llvm_libdir} NO_DEFAULT_PATH)
if(CLANG_LIBRARY AND EXISTS ${llvm_includedir}/clang-c/Index.h)
  room(declarations PkgConfig::jansson ${CLANG_LIBRARY})
  target_include_directories(declarations SYSTEM PUBLIC ${llvm_includedir})
  tool(pathsmith-declarations declarations lib/pathsmith)
endif()
