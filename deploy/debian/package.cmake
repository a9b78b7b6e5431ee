# The Debian package: `deploy/setup --package`, or `cpack` in the build folder.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "Meadow maintainers <maintainers@meadow.invalid>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "living scene that everyone on a web page shares")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "meadowd steps a small world and sends it to every visitor's browser, where one
element, <meadow-scene>, draws it. It comes with a meadow at dusk, and a lake
for a site's 404 page. meadow-bot is a viewer without a screen, for scripts and
load tests.")
set(CPACK_DEBIAN_PACKAGE_SECTION web)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

# libwebsockets loads its libuv support at run time, where dpkg-shlibdeps cannot see it.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS libwebsockets-evlib-uv)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "nginx | caddy, nats-server, curl, jq")

# With DESTDIR, relocate.cmake sees the prefix that the files will have, not the staging folder's.
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ
    GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA conffiles postinst prerm postrm)
list(TRANSFORM CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

include(CPack)
