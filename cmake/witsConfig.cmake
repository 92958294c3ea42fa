# find_package(wits) gives wits::wits. With COMPONENTS host it also gives wits::host, which needs assimp,
# libyaml, jansson and cairo.
include(${CMAKE_CURRENT_LIST_DIR}/witsCore.cmake)

if("host" IN_LIST wits_FIND_COMPONENTS)
  include(CMakeFindDependencyMacro)
  find_dependency(PkgConfig)
  pkg_check_modules(wits_host_packages REQUIRED IMPORTED_TARGET assimp yaml-0.1 jansson cairo)
  include(${CMAKE_CURRENT_LIST_DIR}/witsHost.cmake)
  set(wits_host_FOUND TRUE)
endif()
