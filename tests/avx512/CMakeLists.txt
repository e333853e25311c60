# The program again, but making code for AVX-512 on any x86 processor, with an emulator for what that lacks.
find_library(ZYDIS Zydis)
if(NOT ZYDIS OR THRONG_SANITIZE OR NOT TARGET throng_assembler OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  return()
endif()
add_executable(emulated_avx512 ${PROJECT_SOURCE_DIR}/engine/app/main.c emulator.c)
target_link_libraries(emulated_avx512 PRIVATE throng_app ${ZYDIS})
target_link_options(emulated_avx512 PRIVATE LINKER:--wrap=target_width)

foreach(name backends random_rules)
  add_test(NAME avx512/${name} COMMAND ${LUA_PROGRAM} ${PROJECT_SOURCE_DIR}/tests/run.lua
           ${PROJECT_SOURCE_DIR}/tests/e2e/${name}_test.lua $<TARGET_FILE:emulated_avx512>)
  set_tests_properties(avx512/${name} PROPERTIES TIMEOUT 900 ENVIRONMENT "THRONG_SEEDS=1-24;THRONG_EXPECT_BACKEND=avx512")
endforeach()
