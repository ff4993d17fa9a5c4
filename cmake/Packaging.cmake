include(GNUInstallDirs)

# The archive keeps its libraries in the first folder, and a BOINC project folder in the second. An RPATH, unlike a
# RUNPATH, also holds for the libraries' own dependencies.
set_target_properties(multibeam mbtool PROPERTIES
  INSTALL_RPATH "$ORIGIN/../lib/multibeam;$ORIGIN/multibeam_libraries" BUILD_WITH_INSTALL_RPATH ON)
target_link_options(multibeam PRIVATE LINKER:--disable-new-dtags LINKER:--as-needed)
target_link_options(mbtool PRIVATE LINKER:--disable-new-dtags LINKER:--as-needed)

set(documents "${CMAKE_INSTALL_DATAROOTDIR}/doc/multibeam")
install(TARGETS multibeam mbtool)
install(FILES LICENSE README.md DESTINATION "${documents}" OPTIONAL)
install(DIRECTORY docs DESTINATION "${documents}")
install(FILES boinc/app_info.xml boinc/app_config.xml config/examples/mb_cmdline.txt
  config/examples/MultiBeam_NV_config.xml DESTINATION "${documents}/examples")

# An empty library whose optional dependency is the OpenCL loader. Having a RUNPATH keeps the programs' RPATH out of
# the search for that. BundleLibraries.cmake says why.
file(CONFIGURE OUTPUT system_opencl.cpp CONTENT "")
add_library(system_opencl SHARED "${PROJECT_BINARY_DIR}/system_opencl.cpp")
target_link_options(system_opencl PRIVATE LINKER:--auxiliary,libOpenCL.so.1 LINKER:--enable-new-dtags,-rpath,/usr/lib)
add_dependencies(multibeam system_opencl)
install(TARGETS system_opencl LIBRARY DESTINATION lib/multibeam COMPONENT libraries EXCLUDE_FROM_ALL)
install(SCRIPT cmake/BundleLibraries.cmake COMPONENT libraries EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_NAME multibeam)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "SETI@home MultiBeam v8 signal search for BOINC and OpenCL")
set(CPACK_PACKAGE_DESCRIPTION "Searches workunits on a GPU or the CPU, under BOINC or as an ordinary command.")
set(CPACK_PACKAGE_CONTACT "The Multibeam developers")
set(CPACK_PACKAGE_FILE_NAME "multibeam-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "boinc-client, opencl-icd")
# The archive carries the libraries on which the Debian package depends.
set(CPACK_PROJECT_CONFIG_FILE "${PROJECT_BINARY_DIR}/PackageOptions.cmake")
file(WRITE "${CPACK_PROJECT_CONFIG_FILE}" "if(CPACK_GENERATOR STREQUAL TGZ)
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS \"${PROJECT_BINARY_DIR}\" Multibeam libraries /)
endif()
")
include(CPack)
