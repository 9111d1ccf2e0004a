# cmake --install, and a Debian package from cpack.

include(GNUInstallDirs)

# The package uses the system's shared libraries, so that it holds no LGPL library, and their
# security updates reach it.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME data)
install(TARGETS pkx COMPONENT program)
install(TARGETS pkx_shared COMPONENT packaged_program EXCLUDE_FROM_ALL)
install(FILES ${PROJECT_BINARY_DIR}/pkx-age TYPE BIN) # a link to either
set(CPACK_INSTALL_CMAKE_PROJECTS
    ${PROJECT_BINARY_DIR} pkx packaged_program / ${PROJECT_BINARY_DIR} pkx data /)

foreach(section 1 5 7)
    file(GLOB pages CONFIGURE_DEPENDS man/*.${section})
    install(FILES ${pages} DESTINATION ${CMAKE_INSTALL_MANDIR}/man${section})
endforeach()
install(DIRECTORY formats/schemas DESTINATION ${CMAKE_INSTALL_DATADIR}/pkx)
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS LICENSE NOTICES)
file(READ LICENSE licence)
file(READ NOTICES notices)
file(CONFIGURE OUTPUT copyright CONTENT "@licence@\n\n@notices@" @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR})

# The binary prints its own completions, so a cross build has none.
function(pkx_completion shell folder name)
    set(script ${CMAKE_BINARY_DIR}/completions.${shell})
    add_custom_command(OUTPUT ${script} COMMAND pkx completions ${shell} > ${script} DEPENDS pkx)
    add_custom_target(completions_${shell} ALL DEPENDS ${script})
    install(FILES ${script} DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder} RENAME ${name})
endfunction()
if(NOT CMAKE_CROSSCOMPILING)
    pkx_completion(bash bash-completion/completions pkx)
    pkx_completion(zsh zsh/vendor-completions _pkx)
    pkx_completion(fish fish/vendor_completions.d pkx.fish)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The pkx maintainers")
set(CPACK_PACKAGE_DESCRIPTION "pkx makes keys, and encrypts and signs files and pipes of any size.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
string(REGEX MATCH "^[0-9]+" openssl_major ${pc_crypto_VERSION})
set(CPACK_DEBIAN_PACKAGE_DEPENDS libssl${openssl_major}) # loaded late, so dpkg does not see it
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "man-db, openssh-client")
include(CPack)
