include(CMakePackageConfigHelpers)

# The C++ runtime that miva was built with may be newer than a user's own compiler's, and must then be loaded first.
set(MIVA_CXX_RUNTIME "" CACHE FILEPATH "A libstdc++ that programs which use the installed library must link with")
if(MIVA_CXX_RUNTIME)
  target_link_libraries(miva_api INTERFACE $<INSTALL_INTERFACE:${MIVA_CXX_RUNTIME}>)
  target_link_options(miva_api INTERFACE $<INSTALL_INTERFACE:LINKER:--allow-shlib-undefined>)
endif()

set_target_properties(miva miva_api PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS miva RUNTIME DESTINATION bin)
install(TARGETS miva_api EXPORT miva LIBRARY DESTINATION lib)
install(DIRECTORY include/miva DESTINATION include)
install(DIRECTORY cluster configs docs examples prompts DESTINATION share/miva USE_SOURCE_PERMISSIONS)
install(DIRECTORY data/claims data/veracity DESTINATION share/miva/data)
install(FILES CHANGELOG.md CITATION.cff CONTRIBUTING.md LICENSE README.md DESTINATION share/miva)

install(EXPORT miva NAMESPACE miva:: FILE miva-config.cmake DESTINATION lib/cmake/miva)
write_basic_package_version_file(miva-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/miva-config-version.cmake DESTINATION lib/cmake/miva)
