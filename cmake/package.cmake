# What an installation has beside the tools and the runtime, and the Debian packages.

include(CMakePackageConfigHelpers)
write_basic_package_version_file(PathsmithConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY cmake/helper/ DESTINATION lib/cmake/Pathsmith USE_SOURCE_PERMISSIONS)
install(FILES ${CMAKE_BINARY_DIR}/PathsmithConfigVersion.cmake DESTINATION lib/cmake/Pathsmith)
install(DIRECTORY ${CMAKE_BINARY_DIR}/share/ DESTINATION share)
install(DIRECTORY docs examples DESTINATION share/doc/pathsmith)
install(FILES LICENSE DESTINATION share/doc/pathsmith RENAME copyright)

# MPI's libraries are many, so the MPI proxy is a package of its own.
set(CPACK_GENERATOR DEB)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian.cmake)
set(CPACK_PACKAGE_CONTACT "The Pathsmith authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "concolic tester for C that learns how to search")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

string(REGEX MATCH "^[0-9]+" llvm_major ${llvm_version})
set(CPACK_DEBIAN_MAIN_PACKAGE_NAME pathsmith)
set(CPACK_DEBIAN_MAIN_DESCRIPTION
    "Pathsmith writes tests for C programs. It runs a program, negates one\n"
    "branch and solves for a new input, and learns which branch to choose.")
string(JOIN "" CPACK_DEBIAN_MAIN_DESCRIPTION ${CPACK_DEBIAN_MAIN_DESCRIPTION})
set(CPACK_DEBIAN_MAIN_PACKAGE_DEPENDS "clang-${llvm_major}, binutils, libc6-dev")
set(CPACK_DEBIAN_MAIN_PACKAGE_RECOMMENDS "libclang-rt-${llvm_major}-dev") # For the sanitizers.
set(CPACK_DEBIAN_MAIN_PACKAGE_SUGGESTS "gdb, pathsmith-mpi")

set(CPACK_DEBIAN_MPI_PACKAGE_NAME pathsmith-mpi)
set(CPACK_DEBIAN_MPI_DESCRIPTION "With this package, --mpi spreads trials over many machines.")
set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "pathsmith (= ${PROJECT_VERSION}), openmpi-bin")

include(CPack)
