meadow_library(logger base PkgConfig::uv Threads::Threads)
