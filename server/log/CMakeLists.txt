meadow_library(logger protocol)
