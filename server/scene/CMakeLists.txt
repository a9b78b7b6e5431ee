meadow_library(scene authored)
