"""The results pane. It only shows: every number and sentence comes from below."""
