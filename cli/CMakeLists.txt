# Each file in commands/ is one command, and defines `const cli_command cli_NAME`.
file(GLOB command_sources CONFIGURE_DEPENDS commands/*.c)
set(command_list "")
foreach(source ${command_sources})
  get_filename_component(name ${source} NAME_WE)
  string(APPEND command_list "CLI_COMMAND(${name})\n")
endforeach()
file(CONFIGURE OUTPUT commands.inl CONTENT "${command_list}")

find_package(PkgConfig REQUIRED)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)

file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS *.c)
add_executable(wits-cli ${cli_sources})
wits_set_flags(wits-cli)
set_target_properties(wits-cli PROPERTIES OUTPUT_NAME wits RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(wits-cli PRIVATE _XOPEN_SOURCE=700)
target_include_directories(wits-cli PRIVATE . ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(wits-cli PRIVATE wits-host PkgConfig::jansson)
