"""What views draw with: marks, colors, lettering and layouts."""
