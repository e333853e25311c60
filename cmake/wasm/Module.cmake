# The one WebAssembly module of the site. The page and its workers each run their own instance of it.
file(GLOB sources CONFIGURE_DEPENDS engine/web/*.c)
add_executable(throng engine/app/main.c ${sources})
target_link_libraries(throng PRIVATE throng_app)

set(settings
    MODULARIZE=1 EXPORT_ES6=1 USE_ES6_IMPORT_META=0 ENVIRONMENT=web,worker INVOKE_RUN=0 WASM_BIGINT=1
    ALLOW_MEMORY_GROWTH=1 INITIAL_MEMORY=32MB MAXIMUM_MEMORY=1GB TOTAL_STACK=8MB DYNAMIC_EXECUTION=0
    EXPORTED_FUNCTIONS=_main EXPORTED_RUNTIME_METHODS=ENV,FS,callMain)
list(TRANSFORM settings PREPEND -s)
target_link_options(throng PRIVATE -msimd128 ${settings})
