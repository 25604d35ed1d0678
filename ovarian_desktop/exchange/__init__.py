"""Files and messages of other programs, in and out."""
