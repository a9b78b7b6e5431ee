meadow_library(protocol PkgConfig::cjson m)
