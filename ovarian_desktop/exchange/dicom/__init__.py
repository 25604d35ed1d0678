"""The hospital's worklist and PACS. Every connection is outgoing.

`servers` and `identity` are light. The others load pydicom, so import them when they are needed.
"""
