"""One exam in words: its results, its report and its columns."""
