meadow_library(commands cluster room gateway admin ctl web_assets)
target_compile_definitions(commands PUBLIC MEADOW_VERSION="${PROJECT_VERSION}")

add_executable(meadowd main.c)
target_link_libraries(meadowd commands)
meadow_warnings(meadowd)
