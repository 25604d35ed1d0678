"""The papers' studies as documents."""
