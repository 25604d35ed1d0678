"""All wording, templates and figures: results in, text and pictures out."""
