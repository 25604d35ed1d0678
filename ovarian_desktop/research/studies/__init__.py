"""The two papers' protocols, each run on a cohort and written up as a document."""
