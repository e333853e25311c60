# The target Lua::Lua: the system's Lua 5.4, with a `^` that gives the same bits on every computer.
#
# Lua works out `^` with the C library's pow, both in its parser and as it runs. So the build links a copy of Lua's
# static library in which that symbol is renamed. Nothing else in the process sees another pow, nor this Lua.

# The rule compiler reads Lua's bytecode, which differs in 5.3 and 5.5.
pkg_search_module(LUA REQUIRED IMPORTED_TARGET lua5.4 lua-5.4 lua54 lua)
if(NOT LUA_VERSION MATCHES "^5\\.4")
  message(FATAL_ERROR "Throng needs Lua 5.4 exactly, but found ${LUA_VERSION}.")
endif()

add_library(throng_lua INTERFACE)
add_library(Lua::Lua ALIAS throng_lua)

list(GET LUA_LIBRARIES 0 name)
find_library(LUA_ARCHIVE lib${name}.a HINTS ${LUA_LIBRARY_DIRS})
if(NOT LUA_ARCHIVE OR NOT CMAKE_OBJCOPY OR APPLE)
  message(WARNING "Without Lua's static library and objcopy, x ^ y may differ from other computers in its last digit.")
  target_link_libraries(throng_lua INTERFACE PkgConfig::LUA)
  target_compile_definitions(throng_lua INTERFACE THRONG_SHARED_LUA)
  return()
endif()

set(archive ${PROJECT_BINARY_DIR}/libthrong_lua.a)
set(renamed pow=maths_pow stdin=lua_stdin stdout=lua_stdout stderr=lua_stderr)
list(TRANSFORM renamed PREPEND --redefine-sym=)
add_custom_command(OUTPUT ${archive} COMMAND ${CMAKE_OBJCOPY} ${renamed} ${LUA_ARCHIVE} ${archive} DEPENDS ${LUA_ARCHIVE})
add_library(throng_lua_streams STATIC ${CMAKE_CURRENT_LIST_DIR}/lua_streams.c ${archive})

target_include_directories(throng_lua SYSTEM INTERFACE ${LUA_INCLUDE_DIRS})
target_link_libraries(throng_lua INTERFACE ${archive} throng_lua_streams throng_base)
target_link_options(throng_lua INTERFACE LINKER:--exclude-libs,libthrong_lua.a)
