# A game's own project, against an installed wits and SDL2:
#   cmake -S examples/sneak -B sneak -DCMAKE_PREFIX_PATH=WHERE_WITS_IS && cmake --build sneak && sneak/sneak
cmake_minimum_required(VERSION 3.20)
project(sneak LANGUAGES C)

find_package(wits 0.1 REQUIRED)
find_package(SDL2 2.0.18 REQUIRED)

add_executable(sneak main.c game.c view.c)
target_link_libraries(sneak PRIVATE wits::wits $<TARGET_NAME_IF_EXISTS:SDL2::SDL2main> SDL2::SDL2)
