if(EMSCRIPTEN)
  include(${CMAKE_CURRENT_LIST_DIR}/wasm/Dependencies.cmake)
  return()
endif()

find_package(Threads REQUIRED)
find_package(Iconv REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(PNG REQUIRED)
pkg_check_modules(SDL REQUIRED IMPORTED_TARGET sdl2>=2.0.18 SDL2_ttf>=2.0.18)
pkg_check_modules(FONTCONFIG REQUIRED IMPORTED_TARGET fontconfig)

# The rule compiler reads Lua's bytecode, which differs in 5.3 and 5.5.
pkg_search_module(LUA REQUIRED IMPORTED_TARGET lua5.4 lua-5.4 lua54 lua)
if(NOT LUA_VERSION MATCHES "^5\\.4")
  message(FATAL_ERROR "Throng needs Lua 5.4 exactly, but found ${LUA_VERSION}.")
endif()

option(THRONG_MPI "Let sweeps run under Open MPI, if its header is found" ON)
if(THRONG_MPI AND NOT CMAKE_CROSSCOMPILING)
  pkg_check_modules(MPI ompi-c>=3)
else()
  set(MPI_FOUND FALSE)
endif()
