add_library(cardswap_heap STATIC
  arena.cpp cards.cpp collector.cpp compaction.cpp crew.cpp evacuation.cpp marks.cpp options.cpp policy.cpp
  prefaulter.cpp spaces.cpp world.cpp
)
add_library(cardswap::heap ALIAS cardswap_heap)
target_link_libraries(cardswap_heap PUBLIC cardswap::cardswap)
set_target_properties(cardswap_heap PROPERTIES POSITION_INDEPENDENT_CODE ON)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_compile_options(cardswap_heap PRIVATE -mpopcnt) # A compaction counts bits for every reference.
endif()
