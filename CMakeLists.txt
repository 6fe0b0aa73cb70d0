cmake_minimum_required(VERSION 3.18)
project(sascope VERSION 0.1.0 DESCRIPTION "Terminal explorer for small-angle scattering models"
        LANGUAGES C)

option(SASCOPE_HDF5 "Read NXcanSAS files" ON)
option(SASCOPE_TESTS "Build the tests and benchmarks" ON)
option(SASCOPE_WERROR "Treat warnings as errors" OFF)
set(SASCOPE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wconversion -Wstrict-prototypes -Wmissing-prototypes
                    -fno-math-errno $<$<BOOL:${SASCOPE_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE CL_TARGET_OPENCL_VERSION=120
                        SASCOPE_VERSION="${PROJECT_VERSION}")
if(SASCOPE_SANITIZE)
  add_compile_options(-g -fno-omit-frame-pointer -fsanitize=${SASCOPE_SANITIZE}
                      -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${SASCOPE_SANITIZE})
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(COMPUTE_LIBS REQUIRED IMPORTED_TARGET
                  OpenCL gsl inih muparser libxxhash libxml-2.0 libxrl)
pkg_check_modules(TUI_LIBS REQUIRED IMPORTED_TARGET ncursesw readline)

include(compute/base/embed.cmake)
embed_files(${CMAKE_BINARY_DIR}/embedded_files.c
            kernels/*.h models/*.c models/*.tsv themes/* tui/*.lesson compute/*.tsv)

file(GLOB_RECURSE compute_sources CONFIGURE_DEPENDS compute/*.c)
add_library(compute STATIC ${compute_sources} ${CMAKE_BINARY_DIR}/embedded_files.c)
# The loops over every point of a curve are worth vectorising.
set_source_files_properties(compute/backend/reals.c compute/engine/engine.c compute/engine/part.c
                            compute/engine/points.c
                            PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
set_target_properties(compute PROPERTIES OUTPUT_NAME sascope)
target_include_directories(compute PUBLIC ${CMAKE_SOURCE_DIR})
target_link_libraries(compute PUBLIC PkgConfig::COMPUTE_LIBS Threads::Threads ${CMAKE_DL_LIBS} m)
include(compute/data/hdf5.cmake)

file(GLOB_RECURSE tui_sources CONFIGURE_DEPENDS tui/*.c)
list(REMOVE_ITEM tui_sources ${CMAKE_SOURCE_DIR}/tui/main.c)
add_library(tui STATIC ${tui_sources})
target_link_libraries(tui PUBLIC compute PkgConfig::TUI_LIBS)
include(tui/features.cmake)

add_executable(sascope tui/main.c)
target_link_libraries(sascope PRIVATE tui)
include(tui/install/install.cmake)

if(SASCOPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
