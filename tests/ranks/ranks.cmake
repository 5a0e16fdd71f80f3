# Simulations shared among ranks, which here are threads. Those under MPI are in paraview/.
parampm_add_suite(ranks/sharing.c LIBRARY parampm_static TARGETS serial openmp cuda)
