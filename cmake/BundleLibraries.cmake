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

# The bundled OpenCL loader is only for a system without one: the system's own knows where its drivers are, and lists
# them in the order that BOINC sees. So the programs ask for libsystem_opencl.so in the loader's place, which fetches
# the system's if there is one. Failing that, clFFT brings in the bundled one.
foreach(program multibeam mbtool)
  foreach(edit "--remove-needed;libOpenCL.so.1;--remove-needed;libclFFT.so.2" "--add-needed;libclFFT.so.2"
               "--add-needed;libsystem_opencl.so")  # each goes to the front
    execute_process(COMMAND patchelf ${edit} "${prefix}/bin/${program}" COMMAND_ERROR_IS_FATAL ANY)
  endforeach()
endforeach()
