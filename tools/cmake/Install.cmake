# `cmake --install build --prefix FOLDER` makes a folder that runs from anywhere. It brings the
# libraries that a GPU host is unlikely to have, which is all but those of C and C++ themselves.
# The layout is fixed, since libweftsim.so finds the presets from where it lies.
set(data share/weftsim)
set(package lib/cmake/weftsim)
set_target_properties(weftsim weftsim-listing PROPERTIES INSTALL_RPATH $ORIGIN/../lib/weftsim)
set_target_properties(weft PROPERTIES INSTALL_RPATH $ORIGIN)
install(TARGETS weftsim weftsim-listing weft RUNTIME_DEPENDENCY_SET libraries
        RUNTIME DESTINATION bin LIBRARY DESTINATION lib/weftsim)
install(RUNTIME_DEPENDENCY_SET libraries DESTINATION lib/weftsim COMPONENT dependencies
        PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so")

install(DIRECTORY ${PROJECT_SOURCE_DIR}/configs ${PROJECT_SOURCE_DIR}/examples DESTINATION ${data}
        PATTERN build EXCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/workloads/listings DESTINATION ${data}/workloads)
if(TARGET kernels)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/kernels DESTINATION ${data})
endif()
set(schema ${PROJECT_BINARY_DIR}/weftsim.schema.json)
add_custom_command(
  OUTPUT ${schema}
  COMMAND ${CMAKE_COMMAND} -E env --unset=WEFTSIM_PLUGINS $<TARGET_FILE:weftsim> describe schema > ${schema}
  DEPENDS weftsim weft
  VERBATIM)
add_custom_target(weftsim-schema ALL DEPENDS ${schema})
install(FILES ${schema} DESTINATION ${data})

install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/weftsim)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md DESTINATION share/doc/weftsim)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION share/doc/weftsim RENAME copyright)

foreach(header IN LISTS WEFT_PUBLIC_HEADERS)
  get_filename_component(folder ${header} DIRECTORY)
  install(FILES ${PROJECT_SOURCE_DIR}/${header} DESTINATION include/weftsim/${folder})
endforeach()
install(DIRECTORY ${WEFT_GENERATED_HEADERS}/ DESTINATION include/weftsim)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(weftsimConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/weftsimConfig.cmake cmake/AddPlugin.cmake cmake/SystemC.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/weftsimConfigVersion.cmake DESTINATION ${package})
