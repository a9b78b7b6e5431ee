# Each NAME_fuzz.c is a libFuzzer target, with its first inputs in seeds/NAME/.
file(GLOB targets CONFIGURE_DEPENDS *_fuzz.c)
foreach(source ${targets})
  get_filename_component(name ${source} NAME_WE)
  if(MEADOW_FUZZ)
    add_executable(${name} ${source})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    # Not built, but in the compile database, for the linter.
    add_library(${name} OBJECT EXCLUDE_FROM_ALL ${source})
  endif()
  target_link_libraries(${name} commands bot)
endforeach()
