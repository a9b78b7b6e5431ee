meadow_library(world scene protocol m)
