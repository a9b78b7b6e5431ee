find_program(NODE NAMES node nodejs REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/* page/* gallery/* bundler/* console/*)
set(table ${CMAKE_CURRENT_BINARY_DIR}/assets.c)
add_custom_command(
  OUTPUT ${table}
  COMMAND ${NODE} ${CMAKE_CURRENT_SOURCE_DIR}/build.js ${table}
  DEPENDS build.js package-lock.json tsconfig.json ../../protocol/openapi.json ${sources}
  COMMENT "Bundling the browser client"
  VERBATIM)

add_library(web_assets STATIC ${table})
target_include_directories(web_assets PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/server)
target_link_libraries(web_assets PUBLIC gateway) # for the type of an asset
