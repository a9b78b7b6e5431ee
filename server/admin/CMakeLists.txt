meadow_library(admin gateway room)
