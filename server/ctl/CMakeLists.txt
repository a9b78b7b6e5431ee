meadow_library(ctl admin)
