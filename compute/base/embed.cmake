# Writes OUTPUT, a C file that holds every file matching the patterns, sorted by path.
function(embed_files output)
  file(GLOB_RECURSE paths CONFIGURE_DEPENDS RELATIVE ${CMAKE_SOURCE_DIR} ${ARGN})
  list(SORT paths)
  set(index 0)
  foreach(path IN LISTS paths)
    set(name embedded_text_${index})
    string(APPEND texts "__asm__(\".pushsection .rodata\\n${name}: "
           ".incbin \\\"${CMAKE_SOURCE_DIR}/${path}\\\"\\n.byte 0\\n.popsection\");\n"
           "extern const char ${name}[];\n")
    string(APPEND rows "    {\"${path}\", ${name}},\n")
    list(APPEND inputs ${CMAKE_SOURCE_DIR}/${path})
    math(EXPR index "${index} + 1")
  endforeach()
  file(GENERATE OUTPUT ${output} CONTENT "#include \"compute/base/embedded.h\"\n${texts}\
const Embedded embedded_files[] = {\n${rows}    {NULL, NULL}};\n")
  set_source_files_properties(${output} PROPERTIES OBJECT_DEPENDS "${inputs}")
endfunction()
