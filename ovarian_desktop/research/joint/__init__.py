"""One model from several hospitals, by two rounds of small files and without their rows."""
