pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

# Each folder here tests the library of the same name. A file named *_test.c is a program; any
# other C file in the folder is shared by those programs.
file(GLOB tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.c)
foreach(test ${tests})
  get_filename_component(library ${test} DIRECTORY)
  get_filename_component(name ${test} NAME_WE)
  if(NOT TARGET ${library}_fixtures)
    file(GLOB fixtures CONFIGURE_DEPENDS ${library}/*.c)
    list(FILTER fixtures EXCLUDE REGEX "_test\\.c$")
    add_library(${library}_fixtures STATIC check.h ${fixtures})
    set_target_properties(${library}_fixtures PROPERTIES LINKER_LANGUAGE C)
    target_link_libraries(${library}_fixtures PUBLIC ${library} PkgConfig::cmocka)
  endif()
  add_executable(${library}_${name} ${test})
  target_link_libraries(${library}_${name} ${library}_fixtures)
  set_target_properties(${library}_${name} PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME ${library}/${name} COMMAND ${library}_${name}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()

# Scenes are read with the real kinds of actors.
target_link_libraries(scene_fixtures PUBLIC world)
