# throng_layer(NAME USES targets... [AVX512 kernels...]) builds engine/NAME as the library throng_NAME.
#
# A layer's headers are reachable only through a link in a folder of its own, so an include against the
# direction of USES fails to compile. Files named *_simd.c are kernels: on x86 they are built again for AVX2,
# and those listed under AVX512 for that too.
function(throng_layer name)
  cmake_parse_arguments(LAYER "" "" "USES;AVX512" ${ARGN})
  set(folder ${PROJECT_SOURCE_DIR}/engine/${name})
  set(doorway ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${doorway})
  file(CREATE_LINK ${folder} ${doorway}/${name} SYMBOLIC)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.c)
  list(FILTER sources EXCLUDE REGEX "/main\\.c$")
  add_library(throng_${name} STATIC ${sources})
  target_include_directories(throng_${name} PUBLIC ${doorway})
  target_link_libraries(throng_${name} PUBLIC ${LAYER_USES})

  list(FILTER sources INCLUDE REGEX "_simd\\.c$")
  # Unrolled and instrumented, each kernel takes minutes to compile.
  if(THRONG_FUZZ AND sources)
    set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -O0)
  elseif(THRONG_SANITIZE AND sources)
    set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -O1 COMPILE_DEFINITIONS THRONG_SANITIZED)
  endif()
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    target_compile_definitions(throng_${name} PUBLIC THRONG_HAS_AVX)
    throng_kernels(avx2 -mavx2)
    list(TRANSFORM LAYER_AVX512 PREPEND ${folder}/ OUTPUT_VARIABLE sources)
    throng_kernels(avx512 -mavx512f -mavx512dq -mavx512bw -mavx512vl)
  endif()
endfunction()

# Within throng_layer: builds its `sources` again, for an instruction set and with these flags.
function(throng_kernels set)
  if(NOT sources)
    return()
  endif()
  string(TOUPPER ${set} SET)
  add_library(throng_${name}_${set} OBJECT ${sources})
  target_include_directories(throng_${name}_${set} PRIVATE ${doorway})
  target_link_libraries(throng_${name}_${set} PRIVATE ${LAYER_USES})
  target_compile_definitions(throng_${name}_${set} PRIVATE THRONG_HAS_AVX THRONG_BUILDING_${SET})
  target_compile_options(throng_${name}_${set} PRIVATE ${ARGN} -mbmi -mbmi2 -mpopcnt)
  target_sources(throng_${name} PRIVATE $<TARGET_OBJECTS:throng_${name}_${set}>)
endfunction()
