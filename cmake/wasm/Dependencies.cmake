# The libraries that CMakeLists.txt in this folder built, under the names that the layers use on the desktop.
include(${THRONG_WASM_LIBRARIES}/libraries.cmake)

function(throng_stand_in name)
  add_library(${name} INTERFACE IMPORTED)
  target_link_libraries(${name} INTERFACE ${ARGN})
endfunction()

throng_stand_in(PkgConfig::UTF8 Wasm::utf8)
throng_stand_in(Lua::Lua Wasm::lua)
throng_stand_in(PkgConfig::SDL Wasm::text)
throng_stand_in(PkgConfig::FONTCONFIG)
throng_stand_in(PkgConfig::JSON Wasm::json)
throng_stand_in(PNG::PNG Wasm::png)
throng_stand_in(Threads::Threads) # Threads need headers that a static host may not send.

# engine/web takes the place of these, which need a desktop's windows, fonts and threads.
set_source_files_properties(engine/gfx/display.c engine/gfx/raster/system_fonts.c
                            engine/app/window.c engine/app/simulation.c
                            PROPERTIES HEADER_FILE_ONLY ON)

add_compile_options(-msimd128 -mnontrapping-fptoint)
