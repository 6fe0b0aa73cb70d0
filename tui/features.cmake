# Lists NAME_feature for each tui/features/NAME.c and each folder tui/features/NAME/.
file(GLOB feature_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_SOURCE_DIR}/tui/features
     ${CMAKE_SOURCE_DIR}/tui/features/*.c ${CMAKE_SOURCE_DIR}/tui/features/*/*.c)
list(TRANSFORM feature_sources REPLACE "[./].*" "" OUTPUT_VARIABLE feature_names)
list(REMOVE_DUPLICATES feature_names)
list(SORT feature_names)
foreach(name IN LISTS feature_names)
  string(APPEND feature_declarations "extern const Feature ${name}_feature;\n")
  string(APPEND feature_rows "    &${name}_feature,\n")
endforeach()
file(GENERATE OUTPUT ${CMAKE_BINARY_DIR}/features.c CONTENT
     "#include \"tui/explorer/feature.h\"\n${feature_declarations}\
const Feature *const features[] = {\n${feature_rows}    NULL};\n")
target_sources(tui PRIVATE ${CMAKE_BINARY_DIR}/features.c)
