# Throng's libraries for WebAssembly, from the unpacked sources in SOURCES. `./dev web` builds this once, in .cache/wasm.
# Listing the sources here skips each library's own configuration, which takes minutes under Emscripten.
cmake_minimum_required(VERSION 3.18)
project(throng_wasm_libraries LANGUAGES C)

add_compile_options(-w -O2 -msimd128 -ffp-contract=off)
set(HEADERS ${PROJECT_BINARY_DIR}/include)

file(GLOB sources ${SOURCES}/lua5.4/src/*.c)
list(FILTER sources EXCLUDE REGEX "/luac?\\.c$")
file(CONFIGURE OUTPUT ${HEADERS}/lua5.4-deb-multiarch.h CONTENT "#define DEB_HOST_MULTIARCH \"wasm32\"\n")
add_library(lua STATIC ${sources})
target_include_directories(lua PUBLIC ${SOURCES}/lua5.4/src ${HEADERS})
# As on the desktop, `<=` falls back on __lt, and `^` is the engine's own (../Lua.cmake).
target_compile_definitions(lua PRIVATE LUA_COMPAT_LT_LE pow=maths_pow)

add_library(utf8 STATIC ${SOURCES}/utf8proc/utf8proc.c)
target_include_directories(utf8 PUBLIC ${SOURCES}/utf8proc)
target_compile_definitions(utf8 PUBLIC UTF8PROC_STATIC)

# Only what SDL2_ttf calls: the page itself is the window.
set(patterns SDL_assert SDL_error SDL_hints SDL_list SDL_log SDL_utils atomic/* cpuinfo/* file/* stdlib/* thread/* thread/generic/*
             video/SDL_RLEaccel video/SDL_blit* video/SDL_fillrect video/SDL_pixels video/SDL_rect video/SDL_stretch video/SDL_surface)
list(TRANSFORM patterns REPLACE ".+" "${SOURCES}/libsdl2/src/\\0.c")
file(GLOB sources ${patterns})
add_library(sdl STATIC ${sources})
target_include_directories(sdl PUBLIC ${SOURCES}/libsdl2/include)
target_compile_options(sdl PRIVATE -Os)
target_compile_definitions(sdl PRIVATE SDL_LEAN_AND_MEAN=1)

set(sources
    base/ftbase base/ftbitmap base/ftdebug base/ftglyph base/ftinit base/ftmm base/ftstroke base/ftsystem
    cff/cff gzip/ftgzip psaux/psaux psnames/psnames sfnt/sfnt smooth/smooth truetype/truetype)
list(TRANSFORM sources REPLACE ".+" "${SOURCES}/freetype/src/\\0.c")
file(CONFIGURE OUTPUT ${HEADERS}/freetype_modules.h CONTENT [[
FT_USE_MODULE(FT_Driver_ClassRec, tt_driver_class)
FT_USE_MODULE(FT_Driver_ClassRec, cff_driver_class)
FT_USE_MODULE(FT_Module_Class, psaux_module_class)
FT_USE_MODULE(FT_Module_Class, psnames_module_class)
FT_USE_MODULE(FT_Module_Class, sfnt_module_class)
FT_USE_MODULE(FT_Renderer_Class, ft_smooth_renderer_class)
]])
add_library(text STATIC ${sources} ${SOURCES}/libsdl2-ttf/SDL_ttf.c)
target_include_directories(text PUBLIC ${SOURCES}/libsdl2-ttf PRIVATE ${SOURCES}/freetype/include ${HEADERS})
target_compile_definitions(text PRIVATE FT2_BUILD_LIBRARY FT_CONFIG_OPTION_SYSTEM_ZLIB
                                        "FT_CONFIG_MODULES_H=<freetype_modules.h>")
target_compile_options(text PRIVATE -Os)
target_link_libraries(text PUBLIC sdl png)

file(GLOB sources ${SOURCES}/libpng1.6/png*.c ${SOURCES}/zlib/*.c)
list(FILTER sources EXCLUDE REGEX "/(pngtest|gz[a-z]*)\\.c$")
configure_file(${SOURCES}/libpng1.6/scripts/pnglibconf.h.prebuilt ${HEADERS}/pnglibconf.h COPYONLY)
add_library(png STATIC ${sources})
target_include_directories(png PUBLIC ${SOURCES}/libpng1.6 ${SOURCES}/zlib ${HEADERS})
target_compile_options(png PRIVATE -Os)

add_library(json STATIC ${SOURCES}/cjson/cJSON.c)
target_include_directories(json PUBLIC ${SOURCES}/cjson)
target_compile_options(json PRIVATE -Os)

export(TARGETS lua utf8 sdl text png json NAMESPACE Wasm:: FILE ${PROJECT_BINARY_DIR}/libraries.cmake)
