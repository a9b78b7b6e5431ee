meadow_library(world scene authored protocol m)
