# Built on demand by tests/bench/run.
add_executable(bench_sink sink.c)
add_executable(bench_bare peers/bare.c)
foreach(program bench_sink bench_bare)
  target_link_libraries(${program} bot)
  meadow_warnings(${program})
endforeach()
