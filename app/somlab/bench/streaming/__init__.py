"""From a bench to frames in the browser: the timer, the frames, their bytes and the channel."""
