# What people type and save, for both programs: lenient JSON, scripts and flags.
meadow_library(authored protocol PkgConfig::icu)
