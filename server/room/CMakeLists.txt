meadow_library(room world feed logger)
