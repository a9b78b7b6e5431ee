meadow_library(scene authored EXPAT::EXPAT OpenSSL::Crypto ZLIB::ZLIB)

# Each shipped file becomes a list of bytes for shipped.c to include.
foreach(name meadow 404 strip fireflies kit starter)
  set(scene ${PROJECT_SOURCE_DIR}/deploy/scenes/${name}.json)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scene})
  file(READ ${scene} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes ${hex})
  file(GENERATE OUTPUT scene_${name}.inc CONTENT "${bytes}\n")
endforeach()
target_include_directories(scene PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
