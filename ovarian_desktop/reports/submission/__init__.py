"""What a journal asks for beyond the results: the parts of a folder that is ready to submit."""
