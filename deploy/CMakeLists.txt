# What `cmake --install` installs. debian/ makes a package of the same files.
include(GNUInstallDirs)
set(data ${CMAKE_INSTALL_DATADIR}/meadow)

install(TARGETS meadowd meadow-bot)
install(DIRECTORY scenes scripts DESTINATION ${data})
install(FILES nginx/404.html nginx/404.css nginx/loader.js nginx/cluster.conf
        DESTINATION ${data}/nginx)
install(PROGRAMS weather/met-norway DESTINATION ${data}/weather)
install(DIRECTORY nats DESTINATION ${data})

# The manual keeps the source tree's shape, so that its links still lead somewhere.
install(FILES ../README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)
install(DIRECTORY ../docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES ../protocol/README.md ../protocol/openapi.json DESTINATION ${CMAKE_INSTALL_DOCDIR}/protocol)
install(DIRECTORY ../protocol/vectors DESTINATION ${CMAKE_INSTALL_DOCDIR}/protocol)
file(RELATIVE_PATH to_data ${CMAKE_INSTALL_FULL_DOCDIR} ${CMAKE_INSTALL_FULL_DATADIR}/meadow)
file(CREATE_LINK ${to_data} ${CMAKE_CURRENT_BINARY_DIR}/deploy SYMBOLIC)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/deploy DESTINATION ${CMAKE_INSTALL_DOCDIR})

# meadowd has three.js inside it.
install(FILES ../clients/web/node_modules/three/LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR}
        RENAME LICENSE.three.js)

foreach(program meadowd meadow-bot)
  set(page ${CMAKE_CURRENT_BINARY_DIR}/${program}.1.gz)
  add_custom_command(
    OUTPUT ${page}
    COMMAND ${NODE} ${CMAKE_CURRENT_SOURCE_DIR}/man/build.mjs $<TARGET_FILE:${program}> ${page}
    DEPENDS man/build.mjs man/${program}.1.in ${program}
    COMMENT "Writing the manual page of ${program}"
    VERBATIM)
  add_custom_target(${program}-manual ALL DEPENDS ${page})
  install(FILES ${page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endforeach()

configure_file(relocate.cmake.in relocate.cmake @ONLY)
install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/relocate.cmake)

include(debian/package.cmake)
