"""The bench that Learn, Lab and Experiments share: controls → state → run → frame → views."""
