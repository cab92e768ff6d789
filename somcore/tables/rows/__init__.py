"""The second stage: finding the header and the rows of data among the cells."""
