"""What shows the frames: the maps' panes, the charts, the tooltip and the status line."""
