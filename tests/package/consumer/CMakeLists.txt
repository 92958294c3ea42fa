# A game's own project, which takes wits from an installation or from a git repository.
cmake_minimum_required(VERSION 3.20)
project(game LANGUAGES C)

if(WITS_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(wits GIT_REPOSITORY ${WITS_REPOSITORY} GIT_TAG ${WITS_COMMIT})
  FetchContent_MakeAvailable(wits)
else()
  find_package(wits 0.1 REQUIRED COMPONENTS host)
  add_executable(tool tool.c)
  target_link_libraries(tool PRIVATE wits::host)
endif()

add_executable(game game.c)
target_link_libraries(game PRIVATE wits::wits)
