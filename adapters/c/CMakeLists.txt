# Builds Sinew's libraries with Cargo, and gives the targets `Sinew::static` and `Sinew::shared`.
# Use it by `add_subdirectory`, or install it for `find_package(Sinew)` and pkg-config.
cmake_minimum_required(VERSION 3.21)
file(STRINGS include/sinew.h version REGEX "^#define SINEW_VERSION ")
string(REGEX MATCH "[0-9]+$" version "${version}")
math(EXPR major "${version} / 1000000")
math(EXPR minor "${version} / 1000 % 1000")
math(EXPR patch "${version} % 1000")
project(Sinew VERSION ${major}.${minor}.${patch} LANGUAGES C)

set(SINEW_LIBRARY_DIR "" CACHE PATH "Where Cargo has already built the libraries. If it is empty, they are built.")
set(SINEW_CARGO_TARGET "" CACHE STRING "Rust's name for the target, if that is not this machine")
set(SINEW_CARGO_PROFILE release CACHE STRING "Cargo's profile")
set(SINEW_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where Cargo builds. Configurations can share one.")
set(SINEW_CARGO_FLAGS "" CACHE STRING "A list of further arguments for `cargo build`, such as --offline")

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
include(cmake/SinewTargets.cmake)

set(built "${SINEW_LIBRARY_DIR}")
if(NOT built)
    if(CMAKE_CROSSCOMPILING AND NOT SINEW_CARGO_TARGET)
        message(FATAL_ERROR "Cargo would build for this machine. Set SINEW_CARGO_TARGET to Rust's name for the target.")
    endif()
    find_program(SINEW_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED)
    string(REGEX REPLACE "^dev$" debug folder "${SINEW_CARGO_PROFILE}")
    set(built "${SINEW_CARGO_TARGET_DIR}/${SINEW_CARGO_TARGET}/${folder}")
    cmake_path(NORMAL_PATH built)
    set(files ${SINEW_STATIC_FILE} ${SINEW_SHARED_FILE} ${SINEW_IMPORT_FILE})
    list(TRANSFORM files PREPEND "${built}/")
    add_custom_target(sinew_cargo ALL
        COMMAND "${SINEW_CARGO}" build --package sinew-c --profile "${SINEW_CARGO_PROFILE}"
                --target-dir "${SINEW_CARGO_TARGET_DIR}" ${SINEW_CARGO_FLAGS}
                $<$<BOOL:${SINEW_CARGO_TARGET}>:--target=${SINEW_CARGO_TARGET}>
        BYPRODUCTS ${files}
        WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
        COMMAND_EXPAND_LISTS USES_TERMINAL VERBATIM)
endif()
sinew_add_targets("${PROJECT_SOURCE_DIR}/include" "${built}" "${built}")
if(TARGET sinew_cargo)
    add_dependencies(Sinew::static sinew_cargo)
    add_dependencies(Sinew::shared sinew_cargo)
endif()

if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

install(FILES include/sinew.h TYPE INCLUDE)
install(FILES "${built}/${SINEW_STATIC_FILE}" TYPE LIB)
if(WIN32)
    install(FILES "${built}/${SINEW_IMPORT_FILE}" TYPE LIB)
    install(PROGRAMS "${built}/${SINEW_SHARED_FILE}" TYPE BIN)
else()
    install(PROGRAMS "${built}/${SINEW_SHARED_FILE}" TYPE LIB)
endif()

set(package "${CMAKE_INSTALL_LIBDIR}/cmake/Sinew")
configure_package_config_file(cmake/SinewConfig.cmake.in SinewConfig.cmake
    INSTALL_DESTINATION "${package}"
    PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_BINDIR)
write_basic_package_version_file(SinewConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/SinewTargets.cmake "${PROJECT_BINARY_DIR}/SinewConfig.cmake"
    "${PROJECT_BINARY_DIR}/SinewConfigVersion.cmake" DESTINATION "${package}")

# The paths are from the file itself, so that what is installed can be moved.
file(RELATIVE_PATH to_headers "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(TRANSFORM SINEW_SYSTEM_LIBRARIES PREPEND -l OUTPUT_VARIABLE system)
list(JOIN system " " system)
set(libraries "-L\${libdir} -lsinew_c")
configure_file(cmake/sinew.pc.in sinew.pc @ONLY)
set(libraries "\${libdir}/${SINEW_STATIC_FILE} ${system}")
configure_file(cmake/sinew.pc.in sinew-static.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/sinew.pc" "${PROJECT_BINARY_DIR}/sinew-static.pc"
    DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
