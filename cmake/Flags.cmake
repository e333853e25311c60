set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The same objects go into the program and into libthrong. Hidden, they are reached as directly in both.
if(NOT EMSCRIPTEN)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  set(CMAKE_C_VISIBILITY_PRESET hidden)
endif()

# A fused multiply-add rounds once instead of twice, so contraction would make a run depend on the processor.
add_compile_options(-ffp-contract=off -fno-math-errno)
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wformat=2
                    -Wno-format-nonliteral -Wno-missing-field-initializers -Wno-unused-parameter)
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  # Messages and names are cut to fit on purpose.
  add_compile_options(-Wno-format-truncation)
endif()
if(THRONG_WERROR)
  add_compile_options(-Werror)
endif()
if(THRONG_ASSERTS OR THRONG_SANITIZE)
  add_compile_options(-UNDEBUG)
endif()
if(THRONG_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
if(THRONG_SANITIZE)
  add_compile_options(-fsanitize=${THRONG_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g)
  add_link_options(-fsanitize=${THRONG_SANITIZE})
endif()
