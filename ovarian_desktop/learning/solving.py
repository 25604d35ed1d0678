"""Section 3.2.1: infer γ and σ, and solve for the model, exactly or on a factor of the kernel."""

import numpy as np

from ovarian_desktop.learning.arrays import Floats, in_blocks
from ovarian_desktop.learning.cases import WeightedCases
from ovarian_desktop.learning.exact import exact_latent, solve_exactly
from ovarian_desktop.learning.factor import landmarks, linear_factor, rbf_factor
from ovarian_desktop.learning.kernels import Factor
from ovarian_desktop.learning.latent import Latent, Solution, Variance
from ovarian_desktop.learning.refinement import refined
from ovarian_desktop.learning.spectrum import Moments, Spectrum
from ovarian_desktop.learning.threads import in_shares
from ovarian_desktop.learning.width import best_width

EXACT_CASES = 1_500
"""An RBF model of more cases than this is fitted on a Nyström factor."""

LANDMARKS = 512
"""At most: a smooth model needs fewer."""
_LANDMARKS_PER_PARAMETER = 8

_EXACT_IF_GIVEN = 5_000
"""With both γ and σ given nothing is searched, and one exact solve is affordable up to here."""

_SEARCHED_CASES = 2_500
"""With many more cases, σ is searched on an even sample of about this many."""


def tune(
    cases: WeightedCases,
    kernel: str,
    gamma: float | None,
    sigma: float | None,
    near: float | None = None,
) -> Solution:
    """Infer whichever of γ and σ is not given, and solve. The search for σ can start `near` one."""
    if kernel == "linear":
        return solve(cases, gamma, None)
    if len(cases) > (_EXACT_IF_GIVEN if gamma and sigma else EXACT_CASES):
        if sigma:
            return solve(cases, gamma, sigma)
        sample = cases.rows(np.arange(0, len(cases), max(len(cases) // _SEARCHED_CASES, 1)))
        width = best_width(sample.merged(), gamma, near, grow=True)
        # The effective parameters grow more slowly than the root of the number of cases.
        parameters = width.evidence.effective_parameters * (len(cases) / len(sample)) ** 0.5
        count = min(max(int(_LANDMARKS_PER_PARAMETER * parameters), LANDMARKS // 4), LANDMARKS)
        return _solve_on_landmarks(cases, gamma, width.sigma, count)
    return solve_exactly(cases, *_inferred(cases.merged(), gamma, sigma, near))


def tuned_latent(cases: WeightedCases, kernel: str) -> Latent:
    """The latent output of `tune`, without the leverages, which take as long as the rest."""
    if kernel == "linear":
        return latent_on_factor(cases, linear_factor(cases.inputs.shape[1]), None)
    if len(cases) > EXACT_CASES:
        return tune(cases, kernel, None, None).latent
    merged = cases.merged()
    return exact_latent(merged, *_inferred(merged, None, None, None))


def _inferred(
    cases: WeightedCases, gamma: float | None, sigma: float | None, near: float | None
) -> tuple[float, float]:
    if sigma is None:
        return refined(cases, best_width(cases, gamma, near), free_gamma=gamma is None)
    return gamma or Spectrum.of_kernel(cases, sigma).evidence().gamma, sigma


def solve(cases: WeightedCases, gamma: float | None, sigma: float | None) -> Solution:
    """The linear kernel if `sigma` is None. On a factor, a γ of None is inferred."""
    if sigma is None:
        return solve_on_factor(cases, linear_factor(cases.inputs.shape[1]), gamma)
    if gamma is not None and len(cases) <= EXACT_CASES:
        return solve_exactly(cases, gamma, sigma)
    return _solve_on_landmarks(cases, gamma, sigma, LANDMARKS)


def _solve_on_landmarks(
    cases: WeightedCases, gamma: float | None, sigma: float, count: int
) -> Solution:
    return solve_on_factor(cases, rbf_factor(landmarks(cases.inputs, count), sigma), gamma)


def latent_on_factor(cases: WeightedCases, factor: Factor, gamma: float | None) -> Latent:
    """The latent output of `solve_on_factor`, without the leverages."""
    moments = Moments.of(factor, cases)
    gamma = gamma or Spectrum.of_factor(moments).evidence().gamma
    system = moments.products[:-1, :-1] + np.eye(len(factor.whitening)) / gamma
    coefficients = np.linalg.solve(system, moments.products[-1, :-1])
    bias = moments.means[-1] - moments.means[:-1] @ coefficients
    return Latent(factor.basis, factor.whitening @ coefficients, float(bias))


def solve_on_factor(cases: WeightedCases, factor: Factor, gamma: float | None) -> Solution:
    """Eq. 1 as ridge regression on the factor's features, turned to their principal axes."""
    return solve_on_moments(Moments.of(factor, cases), factor, gamma, cases)


def solve_on_moments(
    moments: Moments, factor: Factor, gamma: float | None, cases: WeightedCases
) -> Solution:
    """The moments settle the fit. `cases` are those among them whose own outputs are wanted."""
    evidence = Spectrum.of_factor(moments).evidence(gamma)
    values, vectors = np.linalg.eigh(moments.products[:-1, :-1])
    root = factor.whitening @ vectors
    centre = moments.means[:-1] @ vectors
    spreads = 1 / (np.maximum(values, 0) + 1 / evidence.gamma)
    coefficients = spreads * (moments.products[-1, :-1] @ vectors)
    bias = float(moments.means[-1] - centre @ coefficients)

    def fit_and_leverage(Z: Floats) -> Floats:
        features = factor.basis(Z) @ root
        fitted = features @ coefficients + bias
        features -= centre
        return np.column_stack([fitted, np.square(features, out=features) @ spreads])

    shares = in_shares(
        lambda rows: in_blocks(fit_and_leverage, cases.inputs[rows]), len(cases), len(root)
    )
    fitted, leverage = np.concatenate(shares).T
    freedom = np.maximum(1 - cases.weights * (leverage + 1 / moments.weight), 1e-12)
    # What the landmarks leave of K(x, x) = 1 keeps its prior variance, 1/μ.
    prior = 0 if factor.basis.sigma is None else evidence.gamma
    variance = Variance(
        root=root,
        scales=(spreads - prior) / evidence.zeta,
        linear=root @ (-2 * spreads * centre) / evidence.zeta,
        constant=float(prior + spreads @ centre**2 + 1 / moments.weight) / evidence.zeta,
    )
    left_out = cases.targets - (cases.targets - fitted) / freedom
    latent = Latent(factor.basis, root @ coefficients, bias)
    return Solution(latent, variance, evidence, fitted, left_out)
