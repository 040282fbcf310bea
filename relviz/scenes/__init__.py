"""What to show: fitted models turned into scenes, which are plain data. Internal."""
