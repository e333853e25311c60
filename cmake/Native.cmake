# Lets the rules layer generate machine code, if asmjit is there and suits.
#
# Only assembler.cpp is C++. It is built apart from the engine's flags, and programs are still linked as C, with the
# little of C++'s runtime that asmjit needs, so nothing more must be installed to run them.
option(THRONG_NATIVE "Generate machine code for rules, with asmjit" ON)
if(NOT THRONG_NATIVE OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux"
   OR NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64|aarch64)$")
  return()
endif()

find_library(ASMJIT_ARCHIVE libasmjit.a)
find_path(ASMJIT_HEADERS asmjit/core.h)
if(ASMJIT_HEADERS)
  # Later versions change the calls that assembler.cpp makes.
  file(STRINGS ${ASMJIT_HEADERS}/asmjit/core/api-config.h ASMJIT_SUITS REGEX "define ASMJIT_ABI_NAMESPACE _abi_1_(9|1[0-3])$")
endif()
if(NOT ASMJIT_ARCHIVE OR NOT ASMJIT_SUITS OR NOT CMAKE_OBJCOPY)
  message(WARNING "Without objcopy and the static library of asmjit 1.9 to 1.13, rules run on the slower batch machine.")
  return()
endif()

enable_language(CXX)
set(CMAKE_CXX_LINKER_PREFERENCE_PROPAGATES OFF)
set(CMAKE_CXX_IMPLICIT_LINK_LIBRARIES "")
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libsupc++.a OUTPUT_VARIABLE CXX_RUNTIME
                OUTPUT_STRIP_TRAILING_WHITESPACE)

set(archive ${PROJECT_BINARY_DIR}/libthrong_asmjit.a)
add_custom_command(OUTPUT ${archive} DEPENDS ${ASMJIT_ARCHIVE}
                   COMMAND ${CMAKE_OBJCOPY} --redefine-sym=stderr=asmjit_stderr ${ASMJIT_ARCHIVE} ${archive})
add_library(throng_asmjit_streams STATIC ${CMAKE_CURRENT_LIST_DIR}/asmjit_streams.c ${archive})

add_library(throng_assembler STATIC engine/rules/native/assembler.cpp)
set_target_properties(throng_assembler PROPERTIES
  CXX_STANDARD 17 CXX_VISIBILITY_PRESET hidden COMPILE_OPTIONS "-O2;-Wall;-fno-exceptions;-fno-rtti"
  CXX_COMPILER_LAUNCHER "${CMAKE_C_COMPILER_LAUNCHER}")
target_compile_definitions(throng_assembler PRIVATE ASMJIT_STATIC
                           INTERFACE THRONG_NATIVE)
if(THRONG_ASSERTS)
  target_compile_options(throng_assembler PRIVATE -UNDEBUG)
endif()
target_link_libraries(throng_assembler INTERFACE ${archive} throng_asmjit_streams ${CXX_RUNTIME})
target_link_options(throng_assembler INTERFACE LINKER:--exclude-libs,libthrong_asmjit.a:libsupc++.a)
target_link_libraries(throng_rules PRIVATE throng_assembler)
