meadow_library(scene protocol)
