cmake_minimum_required(VERSION 3.20)
project(meadow VERSION 1.0.0 DESCRIPTION "A living scene that everyone on a web page shares"
        LANGUAGES C)

set(MEADOW_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")
option(MEADOW_WERROR "Treat warnings in the source as errors" OFF)
option(MEADOW_TESTS "Build the unit tests (needs cmocka)" OFF)
option(MEADOW_FUZZ "Build the fuzzers (needs clang)" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O2 -g") # assertions stay on: they guard our own bugs
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# A fused multiply-add rounds differently, and compilers fuse in different places.
add_compile_options(-ffp-contract=off -ffile-prefix-map=${PROJECT_SOURCE_DIR}=.)
if(MEADOW_SANITIZE)
  add_compile_options(-fsanitize=${MEADOW_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${MEADOW_SANITIZE})
endif()
if(MEADOW_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(ZLIB REQUIRED)
find_package(EXPAT REQUIRED)
find_package(OpenSSL REQUIRED)
pkg_check_modules(cjson REQUIRED IMPORTED_TARGET libcjson)
pkg_check_modules(icu REQUIRED IMPORTED_TARGET icu-uc)
pkg_check_modules(uv REQUIRED IMPORTED_TARGET libuv)
pkg_check_modules(websockets REQUIRED IMPORTED_TARGET libwebsockets>=4.1)
pkg_check_modules(qrencode REQUIRED IMPORTED_TARGET libqrencode)

function(meadow_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wconversion
                         -Wno-sign-conversion -Wstrict-prototypes -Wmissing-prototypes -Wformat=2
                         $<$<BOOL:${MEADOW_WERROR}>:-Werror>)
endfunction()

# meadow_library(NAME DEPENDENCY...): every C file under the current folder, less main.c and any
# library inside it. It may include the headers of what it links, directly or not, and no others:
# tests/structure/run reads these calls and refuses the rest.
function(meadow_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.h)
  list(FILTER sources EXCLUDE REGEX "/main\\.c$")
  file(GLOB inner_libraries */CMakeLists.txt)
  foreach(inner ${inner_libraries})
    get_filename_component(folder ${inner} DIRECTORY)
    file(GLOB inner_sources ${folder}/*)
    list(REMOVE_ITEM sources ${inner_sources})
  endforeach()
  add_library(${name} STATIC ${sources})
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C)
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/server)
  target_link_libraries(${name} PUBLIC ${ARGN})
  meadow_warnings(${name})
endfunction()

add_subdirectory(server/base)
add_subdirectory(protocol)
add_subdirectory(server/authored)
add_subdirectory(server/log)
add_subdirectory(server/scene)
add_subdirectory(server/world)
add_subdirectory(server/feed)
add_subdirectory(server/room)
add_subdirectory(server/cluster)
add_subdirectory(server/gateway)
add_subdirectory(clients/web)
add_subdirectory(server/commands)
add_subdirectory(clients/bot)
add_subdirectory(deploy)
add_subdirectory(deploy/generate)
add_subdirectory(tests/bench EXCLUDE_FROM_ALL)

if(MEADOW_TESTS)
  enable_testing()
  add_subdirectory(tests/unit)
  add_subdirectory(tests/system)
  add_subdirectory(tests/fuzz)
endif()
