"""The worklist, key images, and sending a report to the PACS."""
