# HDF5 is opened with dlopen when a file needs it: linked, it and the thirty libraries behind it
# would be loaded at every start. SASCOPE_HDF5_LIBRARY is the file that a package must depend on.
if(SASCOPE_HDF5)
  pkg_search_module(HDF5 IMPORTED_TARGET hdf5-serial hdf5)
  if(NOT HDF5_FOUND)
    message(FATAL_ERROR "HDF5 was not found: install libhdf5-dev, or pass -DSASCOPE_HDF5=OFF")
  endif()
  list(FILTER HDF5_LINK_LIBRARIES INCLUDE REGEX "libhdf5")
  list(GET HDF5_LINK_LIBRARIES 0 hdf5_link)
  get_filename_component(SASCOPE_HDF5_LIBRARY ${hdf5_link} REALPATH)
  execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${SASCOPE_HDF5_LIBRARY} OUTPUT_VARIABLE hdf5_headers)
  if(NOT hdf5_headers MATCHES "SONAME +([^\n]+)")
    message(FATAL_ERROR "${SASCOPE_HDF5_LIBRARY} is not a shared library; pass -DSASCOPE_HDF5=OFF")
  endif()
  target_compile_definitions(compute PUBLIC SASCOPE_HDF5_SONAME="${CMAKE_MATCH_1}")
  # Only the tests that write HDF5 files call it by name, so only they keep the link.
  target_link_options(compute INTERFACE LINKER:--as-needed)
  target_link_libraries(compute PUBLIC PkgConfig::HDF5)
endif()
