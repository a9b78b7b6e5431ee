# For development alone: it is not installed.
add_executable(meadow-tables tables.c)
target_link_libraries(meadow-tables world)
meadow_warnings(meadow-tables)
