# `cmake --build build --target package` makes a .deb. In place of the libraries that an installed
# folder brings along, it depends on the distribution's.
set(CPACK_GENERATOR DEB)
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} weftsim Unspecified /)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The weftsim authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "simulator of machines with several NVIDIA GPUs")
set(CPACK_PACKAGE_DESCRIPTION
    "It executes the machine code that nvcc emits through a timing model of the
SMs, caches, DRAM, command queues and links. It needs no GPU.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, g++")
include(CPack)
