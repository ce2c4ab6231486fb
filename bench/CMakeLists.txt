find_package(absl REQUIRED)

# What a project needs to time a barrier of its own.
add_library(cardswap_harness STATIC harness.cpp results.cpp store_patterns.cpp store_subject.cpp)
add_library(cardswap::harness ALIAS cardswap_harness)
target_link_libraries(cardswap_harness PUBLIC cardswap::cardswap)
# A loop of two cycles gains or loses one by where it lies, so every subject's loop starts a cache line.
target_compile_options(cardswap_harness PUBLIC -falign-loops=64)

# The barriers as a release build compiles them, whatever this build is, each in one piece from offset 0.
add_library(cardswap_probes OBJECT probes.cpp)
target_link_libraries(cardswap_probes PRIVATE cardswap::barriers)
target_compile_options(cardswap_probes PRIVATE -O2 -DNDEBUG -ffunction-sections -fomit-frame-pointer -fno-lto
                       -fno-sanitize=all -fno-stack-protector -fcf-protection=none)
find_program(CARDSWAP_OBJDUMP objdump REQUIRED)
add_custom_command(OUTPUT probes.listing
  COMMAND ${CMAKE_COMMAND} -DOBJDUMP=${CARDSWAP_OBJDUMP} -DOBJECT=$<TARGET_OBJECTS:cardswap_probes>
          -DOUTPUT=probes.listing -P ${CMAKE_CURRENT_SOURCE_DIR}/listing.cmake
  DEPENDS cardswap_probes $<TARGET_OBJECTS:cardswap_probes> listing.cmake)
add_custom_target(cardswap_listing DEPENDS probes.listing)

# Apart, so that it takes no flag that is for C++ only.
add_library(cardswap_c_stores OBJECT c_stores.c)
target_link_libraries(cardswap_c_stores PRIVATE cardswap::c_static)
target_compile_options(cardswap_c_stores PRIVATE -falign-loops=64)

add_library(cardswap_bench STATIC
  barriers_suite.cpp foreign_subjects.cpp heap_scaling.cpp heap_subject.cpp heap_suite.cpp instructions_suite.cpp
  machine_code.cpp operations_suite.cpp peers.cpp queues_suite.cpp refine_suite.cpp remembered_set_operations.cpp
  shell.cpp suites.cpp sweep_suite.cpp sync_suite.cpp table_operations.cpp thread_operations.cpp
  $<TARGET_OBJECTS:cardswap_probes> $<TARGET_OBJECTS:cardswap_c_stores>)
add_dependencies(cardswap_bench cardswap_listing)
add_library(cardswap::bench ALIAS cardswap_bench)
target_link_libraries(cardswap_bench
  PUBLIC cardswap::harness
  PRIVATE absl::flat_hash_set cardswap::c_static cardswap::heap cardswap::stress_run cardswap_libcds)
target_include_directories(cardswap_bench PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# GCC rations inlining by the size of a file, and this one holds twelve programs three times over.
set_source_files_properties(heap_subject.cpp PROPERTIES
                            COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=200>)

include(peers/sources.cmake)
