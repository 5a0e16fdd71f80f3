# Gives ParaMPM::parampm and ParaMPM::parampm_static. Each component that was installed adds its own
# targets: VTK gives ParaMPM::Algorithms.
include("${CMAKE_CURRENT_LIST_DIR}/ParaMPMTargets.cmake")

foreach(_parampm_component IN LISTS ParaMPM_FIND_COMPONENTS)
  include("${CMAKE_CURRENT_LIST_DIR}/ParaMPM${_parampm_component}.cmake"
    OPTIONAL RESULT_VARIABLE ParaMPM_${_parampm_component}_FOUND)
  if(ParaMPM_FIND_REQUIRED_${_parampm_component} AND NOT ParaMPM_${_parampm_component}_FOUND)
    set(ParaMPM_FOUND FALSE)
    set(ParaMPM_NOT_FOUND_MESSAGE "It was built without the component ${_parampm_component}.")
  endif()
endforeach()
