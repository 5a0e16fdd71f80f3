# Checkpoints on disk. Without zlib the library builds, and refuses them.
set(disk_sources arrays.c checkpoint_read.c checkpoint_write.c disk.c file.c folder.c format.c
  format_1.c handover.c listing.c rows.c thinning.c)
find_package(ZLIB 1.2.9)
if(ZLIB_FOUND)
  list(APPEND disk_sources checksum.c)
  set(disk_libraries ZLIB::ZLIB)
else()
  list(APPEND disk_sources checksum_absent.c)
  message(STATUS "There is no zlib, so checkpoints cannot be kept on disk")
endif()
list(TRANSFORM disk_sources PREPEND "${CMAKE_CURRENT_LIST_DIR}/")
set_property(GLOBAL PROPERTY PARAMPM_DISK_SOURCES ${disk_sources})
