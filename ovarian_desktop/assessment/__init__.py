"""An exam's results and its advice, as codes and numbers."""
