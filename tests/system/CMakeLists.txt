# meadowd with the manual's example actor. example_actor.test.js writes the two sources, and their
# list of kinds takes the place of the library's.
set(example ${CMAKE_CURRENT_BINARY_DIR}/buoy.c ${CMAKE_CURRENT_BINARY_DIR}/actor_kinds.c)
set_source_files_properties(${example} PROPERTIES GENERATED ON)
add_executable(meadowd-example EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/server/commands/main.c
               ${example})
set_target_properties(meadowd-example PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(meadowd-example commands)
meadow_warnings(meadowd-example)
