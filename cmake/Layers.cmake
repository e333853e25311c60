# throng_layer(NAME USES targets...) builds engine/NAME as the library throng_NAME.
#
# A layer's headers are reachable only through a link in a folder of its own, so an include against the
# direction of USES fails to compile. Files named *_wide.c are kernels: on x86 they are built again for AVX2.
function(throng_layer name)
  cmake_parse_arguments(LAYER "" "" "USES" ${ARGN})
  set(folder ${PROJECT_SOURCE_DIR}/engine/${name})
  set(doorway ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${doorway})
  file(CREATE_LINK ${folder} ${doorway}/${name} SYMBOLIC)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.c)
  list(FILTER sources EXCLUDE REGEX "/main\\.c$")
  add_library(throng_${name} STATIC ${sources})
  target_include_directories(throng_${name} PUBLIC ${doorway})
  target_link_libraries(throng_${name} PUBLIC ${LAYER_USES})

  list(FILTER sources INCLUDE REGEX "_wide\\.c$")
  if(THRONG_FUZZ AND sources)
    # Unrolled and instrumented, each kernel takes minutes to compile.
    set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -O0)
  endif()
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    target_compile_definitions(throng_${name} PUBLIC THRONG_HAS_AVX2)
    if(sources)
      add_library(throng_${name}_avx2 OBJECT ${sources})
      target_include_directories(throng_${name}_avx2 PRIVATE ${doorway})
      target_link_libraries(throng_${name}_avx2 PRIVATE ${LAYER_USES})
      target_compile_definitions(throng_${name}_avx2 PRIVATE THRONG_HAS_AVX2 THRONG_BUILDING_AVX2)
      target_compile_options(throng_${name}_avx2 PRIVATE -mavx2 -mbmi -mbmi2 -mpopcnt)
      target_sources(throng_${name} PRIVATE $<TARGET_OBJECTS:throng_${name}_avx2>)
    endif()
  endif()
endfunction()
