"""The clinic's encrypted record and the workstation's settings."""
