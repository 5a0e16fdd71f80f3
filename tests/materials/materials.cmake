# The materials: at one point, in scenes, and against experiments.
set(probes)
parampm_add_variants(probes parampm_scalar_probe SOURCES materials/probe.c OPTIONS -O1)
parampm_add_variants(probes parampm_simd_probe SOURCES materials/probe.c OPTIONS -O1 -DMPM_SIMD)
parampm_add_suite(materials/point.c LIBRARY "parampm_static;${probes}" TARGETS serial baseline)
foreach(target IN LISTS probes ITEMS test_point)
  target_include_directories(${target} PRIVATE . ../src)
endforeach()

parampm_add_suite(materials/behaviour.c LIBRARY parampm TARGETS openmp cuda)
parampm_add_suite(parity/yielding.c LIBRARY parampm TARGETS ${tuned})
# Under the sanitizers these would take minutes, and reach no code that the others do not.
if(NOT PARAMPM_SANITIZE)
  foreach(source validation/impacts.c validation/metals.c validation/soils.c)
    parampm_add_suite(${source} LIBRARY parampm TARGETS openmp cuda)
  endforeach()
endif()
