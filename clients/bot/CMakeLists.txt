meadow_library(bot authored PkgConfig::uv PkgConfig::websockets OpenSSL::SSL)

add_executable(meadow-bot main.c)
target_link_libraries(meadow-bot bot)
target_compile_definitions(meadow-bot PRIVATE MEADOW_VERSION="${PROJECT_VERSION}")
meadow_warnings(meadow-bot)
