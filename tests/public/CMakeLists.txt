# What data/public records must keep working.

# The layouts are those of a 64-bit machine, and Python must be able to load the library.
if(NOT CMAKE_SIZEOF_VOID_P EQUAL 8 OR CMAKE_CROSSCOMPILING OR PARAMPM_SANITIZE)
  return()
endif()

set(environment "PARAMPM_LIBRARY=$<TARGET_FILE:parampm>" PYTHONDONTWRITEBYTECODE=1)
set(tests public.c)
add_test(NAME public.c COMMAND "${PARAMPM_PYTHON}" -m unittest --verbose test_c
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")

if(TARGET ParaMPM)
  add_test(NAME public.plugin
    COMMAND $<TARGET_FILE:ParaView::pvpython> --dr "${PROJECT_SOURCE_DIR}/tests/paraview/run.py"
      test_plugin)
  list(APPEND tests public.plugin)
  list(APPEND environment "PARAMPM_PLUGIN=$<TARGET_FILE:ParaMPM>"
    "PARAMPM_PROGRAMS=$<TARGET_FILE_DIR:ParaView::pvpython>" "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}")
endif()

set_tests_properties(${tests} PROPERTIES LABELS public ENVIRONMENT "${environment}")
