"""Made-up cases without random numbers, so that R and dcurves could be given the same ones."""

import numpy as np
from scipy.special import expit

_STEPS = np.arange(400)
RISKS = expit(np.linspace(-5, 3, 400))
OUTCOMES = expit(0.7 * np.linspace(-5, 3, 400) - 0.4) > (_STEPS * 0.6180339887) % 1
