# The MPI proxy, which is all that links with MPI. Without it, only --mpi is missing.

option(PATHSMITH_MPI "Build the support for --mpi, if MPI is found" ON)
if(PATHSMITH_MPI)
  find_package(MPI QUIET COMPONENTS C)
endif()
if(MPI_C_FOUND)
  room(mpi_proxy pool base MPI::MPI_C)
  set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME mpi)
  tool(pathsmith-mpi mpi_proxy lib/pathsmith)
  set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)
endif()
