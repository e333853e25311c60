# Building the program must not need the tools that test it.
pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
find_program(LUA_PROGRAM NAMES lua5.4 lua54 lua)
if(NOT CMOCKA_FOUND OR NOT LUA_PROGRAM)
  message(STATUS "The tests need cmocka and lua5.4, which ./dev test installs.")
  add_test(NAME all COMMAND ${CMAKE_COMMAND} -E echo "skip  all: the tests need cmocka and lua5.4")
  set_tests_properties(all PROPERTIES SKIP_REGULAR_EXPRESSION skip)
  return()
endif()

get_property(layers DIRECTORY ${PROJECT_SOURCE_DIR} PROPERTY BUILDSYSTEM_TARGETS)
list(FILTER layers INCLUDE REGEX "^throng_[a-z]+$")

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*_test.c)
foreach(file IN LISTS unit_tests)
  get_filename_component(program ${file} NAME_WE)
  string(REGEX REPLACE "_test$" "" name ${program})
  add_executable(${program} ${file})
  if(name STREQUAL "library")
    target_link_libraries(${program} PRIVATE libthrong Threads::Threads m PkgConfig::CMOCKA)
  else()
    target_link_libraries(${program} PRIVATE ${layers} PkgConfig::CMOCKA)
  endif()
  add_test(NAME unit/${name} COMMAND ${program})
  set_tests_properties(unit/${name} PROPERTIES TIMEOUT 300)
endforeach()

add_subdirectory(fuzz)
add_subdirectory(avx512)

throng_embed(annotations_test ANNOTATION_FILES scripts/annotations/*.lua tests/unit/annotations.lua)

# A locale with decimal commas, for a host of the library to set.
if(EXISTS /usr/share/i18n/locales/de_DE)
  add_custom_command(TARGET library_test POST_BUILD COMMAND localedef -i de_DE -f ISO-8859-1 ./de_DE)
  set_tests_properties(unit/library PROPERTIES ENVIRONMENT LOCPATH=${CMAKE_CURRENT_BINARY_DIR})
endif()

# throng_lua_test(NAME FILE) runs the cases of a Lua file against the built program. See run.lua.
function(throng_lua_test name file)
  add_test(NAME ${name} COMMAND ${LUA_PROGRAM} ${PROJECT_SOURCE_DIR}/tests/run.lua ${file} $<TARGET_FILE:throng>)
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 SKIP_RETURN_CODE 77)
endfunction()

if(TARGET throng)
  file(GLOB end_to_end_tests CONFIGURE_DEPENDS e2e/*_test.lua)
  foreach(file IN LISTS end_to_end_tests)
    string(REGEX REPLACE ".*/(.*)_test\\.lua$" "\\1" name ${file})
    throng_lua_test(e2e/${name} ${file})
  endforeach()
endif()

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/window/CMakeLists.txt)
  add_subdirectory(window)
endif()

# ThreadSanitizer slows the kernels some forty times. CI gives it the tests that take each part of the engine through
# several threads. ./dev check-all gives it all but the long ones, which run small worlds almost wholly on one thread.
# CI also leaves those out under AddressSanitizer, for their time; ./dev check-all runs them.
get_property(all_tests DIRECTORY PROPERTY TESTS)
function(throng_label label)
  list(JOIN ARGN "|" names)
  list(FILTER all_tests INCLUDE REGEX "^(${names})$")
  set_property(TEST ${all_tests} APPEND PROPERTY LABELS ${label})
endfunction()
throng_label(threads unit/pool unit/index unit/library unit/memory
             e2e/determinism e2e/fields e2e/indexes e2e/limits e2e/snapshots e2e/tables e2e/uneven_worlds)
throng_label(long unit/scene_memory e2e/ants e2e/crowds e2e/flock_scenes e2e/lessons e2e/neighbors e2e/obstacles
             e2e/random_rules e2e/vicsek)

# See test.size in support/test.lua.
if(THRONG_SANITIZE)
  set_property(TEST ${all_tests} APPEND PROPERTY ENVIRONMENT THRONG_SMALL=1)
endif()
