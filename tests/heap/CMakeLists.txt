cardswap_test(heap LIBRARIES cardswap::heap
              SOURCES evacuation_test.cpp heap_test.cpp policy_test.cpp prefaulter_test.cpp room_test.cpp structures_test.cpp)
cardswap_test(heap_graphs SOURCES graphs_test.cpp LIBRARIES cardswap::heap)
if(CARDSWAP_COMMAND)
  cardswap_test(heap_programs SOURCES programs_test.cpp LIBRARIES cardswap::bench cardswap::heap)
endif()

# Mistakes that would corrupt a heap do not compile, and the compiler names each.
add_test(NAME heap-mistakes COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -x c++
         -I${PROJECT_BINARY_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR}/mistakes.txt)
set_tests_properties(heap-mistakes PROPERTIES PASS_REGULAR_EXPRESSION
                     "References leave out.*is not a Ref.*a field twice.*no destructor.*in a variable first")
