# `cmake --install build --prefix FOLDER` makes a folder that runs from anywhere. It brings the
# libraries that a GPU host is unlikely to have, which is all but those of C and C++ themselves.
set(data share/weftsim)
set_target_properties(weftsim PROPERTIES INSTALL_RPATH $ORIGIN/../lib/weftsim)
set_target_properties(weft PROPERTIES INSTALL_RPATH $ORIGIN)
install(TARGETS weftsim weft RUNTIME_DEPENDENCY_SET libraries
        RUNTIME DESTINATION bin LIBRARY DESTINATION lib/weftsim)
install(RUNTIME_DEPENDENCY_SET libraries DESTINATION lib/weftsim
        PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so")
install(DIRECTORY ${PROJECT_SOURCE_DIR}/configs DESTINATION ${data})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/workloads/listings DESTINATION ${data}/workloads)
if(TARGET kernels)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/kernels DESTINATION ${data})
endif()
