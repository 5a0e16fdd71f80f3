# Run as a script. Writes OUTPUT, a C file that holds the kernels and all that they include as one
# text, since an OpenCL driver compiles them where the headers are not. SOURCES is the directory src.
cmake_minimum_required(VERSION 3.21)

function(append_text name text)
  set_property(GLOBAL APPEND_STRING PROPERTY whole "#line 1 \"${name}\"\n${text}")
endfunction()

# Each header once, after those that it includes.
function(append_file name)
  get_property(seen GLOBAL PROPERTY seen)
  if(name IN_LIST seen)
    return()
  endif()
  set_property(GLOBAL APPEND PROPERTY seen ${name})
  file(READ "${SOURCES}/${name}" text)
  string(REGEX MATCHALL "#include \"[^\"]+" includes "${text}")
  foreach(include IN LISTS includes)
    string(REPLACE "#include \"" "" include "${include}")
    append_file(${include})
  endforeach()
  string(REGEX REPLACE "#include [^\n]*" "" text "${text}")
  # OpenCL takes a parameter that is written as an array to be private, and a pointer to be generic.
  string(REGEX REPLACE "([(,][ \n]*(const )?[a-z_0-9]+) ([a-z_]+)\\[[A-Z_0-9]*\\]" "\\1* \\3"
    text "${text}")
  append_text(${name} "${text}")
endfunction()

set_property(GLOBAL PROPERTY seen parampm.h math/lanes.h)
append_file(backends/gpu/opencl/prelude.cl)

# Of the public header, only the limits and the enumerations: OpenCL C has no pointer to a function.
file(READ "${SOURCES}/include/parampm.h" text)
string(REGEX REPLACE "/[*][^*]*[*]+([^/*][^*]*[*]+)*/" "" text "${text}")
string(REGEX MATCHALL "#define MPM_MAX_[^\n]*" limits "${text}")
string(REGEX MATCHALL "typedef enum [^;]*" enumerations "${text}")
list(JOIN limits "\n" limits)
list(JOIN enumerations ";\n" enumerations)
append_text(parampm.h "${limits}\n${enumerations};\n")

append_file(backends/gpu/kernels/all.h)

get_property(text GLOBAL PROPERTY whole)
string(REGEX REPLACE "([\\\\\"?])" "\\\\\\1" text "${text}")
string(REPLACE "\n" "\\n\"\n\"" text "${text}")
file(WRITE "${OUTPUT}" "const char mpm_opencl_source[] =\n\"${text}\";\n")
