meadow_library(logger base)
