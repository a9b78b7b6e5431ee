# Built on demand by tests/bench/run.
add_executable(bench_sink sink.c)
add_executable(bench_bare peers/bare.c)
add_executable(bench_arrivals arrivals.c)
target_link_libraries(bench_arrivals gateway) # for its libraries
foreach(program bench_sink bench_bare bench_arrivals)
  target_link_libraries(${program} bot)
  meadow_warnings(${program})
endforeach()
