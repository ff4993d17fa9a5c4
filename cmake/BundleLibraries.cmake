# An install script. It adds each library that the installed programs need, except glibc and the C++ runtime.
set(prefix "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${prefix}/bin/multibeam" "${prefix}/bin/mbtool"
  RESOLVED_DEPENDENCIES_VAR libraries
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|mvec|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so")

set(licences "${prefix}/share/doc/multibeam/bundled")
file(MAKE_DIRECTORY "${prefix}/lib/multibeam" "${licences}")
foreach(library IN LISTS libraries)
  get_filename_component(name "${library}" NAME)
  file(REAL_PATH "${library}" file)
  file(COPY_FILE "${file}" "${prefix}/lib/multibeam/${name}")

  get_filename_component(file_name "${file}" NAME)
  execute_process(COMMAND dpkg-query --search "*-linux-gnu*/${file_name}" OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:]+" package "${owner}")
  if(EXISTS "/usr/share/doc/${package}/copyright")
    file(COPY_FILE "/usr/share/doc/${package}/copyright" "${licences}/${package}.txt")
  endif()
endforeach()
