"""Risk of malignancy of an ovarian mass, worked out during the ultrasound exam."""

__version__ = "0.2.0"
