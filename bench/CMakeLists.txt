# bench/bench_NAME.c or .cpp is the program that `./dev bench NAME` runs. Every other file is a helper.
file(GLOB bench_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c *.cpp)
set(helper_sources ${bench_sources})
list(FILTER bench_sources INCLUDE REGEX "^bench_")
list(FILTER helper_sources EXCLUDE REGEX "^bench_")

# Recast comes with no pkg-config or CMake file.
find_path(RECAST_INCLUDE Recast.h PATH_SUFFIXES recastnavigation REQUIRED)

add_library(bench_helpers STATIC ${helper_sources})
wits_set_flags(bench_helpers)
target_include_directories(bench_helpers SYSTEM PUBLIC ${RECAST_INCLUDE})
target_link_libraries(bench_helpers PUBLIC test_helpers DetourCrowd DetourTileCache Detour Recast embree3)

foreach(source ${bench_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  wits_set_flags(${name})
  target_link_libraries(${name} PRIVATE bench_helpers)
endforeach()
