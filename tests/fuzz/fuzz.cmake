# `./dev fuzz` configures the build that has this.
if(SASCOPE_SANITIZE MATCHES "fuzzer")
  add_executable(fuzzer fuzz/fuzzer.c)
  target_link_libraries(fuzzer PRIVATE support)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
