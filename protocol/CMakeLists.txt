meadow_library(protocol base)
