meadow_library(commands cluster room gateway web_assets)
target_compile_definitions(commands PUBLIC MEADOW_VERSION="${PROJECT_VERSION}")

# Each shipped scene becomes a list of bytes for shipped.c to include.
foreach(name meadow 404)
  set(scene ${PROJECT_SOURCE_DIR}/deploy/scenes/${name}.json)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scene})
  file(READ ${scene} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes ${hex})
  file(GENERATE OUTPUT scene_${name}.inc CONTENT "${bytes}\n")
endforeach()
target_include_directories(commands PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

add_executable(meadowd main.c)
target_link_libraries(meadowd commands)
meadow_warnings(meadowd)
