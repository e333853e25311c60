# throng_embed(TARGET SYMBOL patterns...) compiles the matching files into TARGET as `const Assets SYMBOL`
# (see base/assets.h). Patterns and the assets' names are relative to the project's root.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(throng_embed target symbol)
    list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
    set(output ${PROJECT_BINARY_DIR}/embedded/${symbol}.c)
    add_custom_command(
      OUTPUT ${output}
      COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DSYMBOL=${symbol} "-DFILES=${files}" -DOUTPUT=${output}
              -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      VERBATIM)
    target_sources(${target} PRIVATE ${output})
  endfunction()
  return()
endif()

set(code "#include \"base/assets.h\"\n")
set(entries "")
set(count 0)
foreach(path IN LISTS FILES)
  file(RELATIVE_PATH name ${ROOT} ${path})
  file(READ ${path} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  string(APPEND code "static const unsigned char file${count}[] = {${bytes}0};\n")
  string(APPEND entries "{\"${name}\", (const char *)file${count}, sizeof file${count} - 1},\n")
  math(EXPR count "${count} + 1")
endforeach()
file(WRITE ${OUTPUT} "${code}static const Asset files[] = {${entries}};\nconst Assets ${SYMBOL} = {files, ${count}};\n")
