# libthrong: every layer up to script, behind engine/include/throng.h. Only what that header marks is exported.
add_library(libthrong SHARED engine/library/throng.c)
target_link_libraries(libthrong PRIVATE throng_script)
target_include_directories(libthrong PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/engine/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_definitions(libthrong PRIVATE THRONG_VERSION="${PROJECT_VERSION}")
set_target_properties(libthrong PROPERTIES
  OUTPUT_NAME throng EXPORT_NAME throng VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

add_executable(embed examples/embed.c)
target_link_libraries(embed PRIVATE libthrong)
