"""lpmap says whether a MAP-inference solver for discrete graphical models is right.

Build a `Model`, write a solver as a function of a model and a `Run`, and pass it to `verify` or
`campaign`. Energies are minimised, and `inf` forbids.
"""

from . import testing
from ._campaign import Campaign, Failure, campaign
from ._compare import Comparison, Curve, compare
from ._converters import from_networkx, from_pgmpy
from ._explain import Page, explain
from ._files import generate, read
from ._library import Error, library_version
from ._model import Model
from ._run import Run
from ._solving import LP, Proof, Solution, certify, check, lp, solve, solvers
from ._subjects import Command, Plugin, Trace
from ._verify import Claim, Report, Verdict, Violation, verify
from ._waiting import Progress

__version__ = library_version()

__all__ = [
    "LP", "Campaign", "Claim", "Command", "Comparison", "Curve", "Error", "Failure", "Model",
    "Page", "Plugin", "Progress", "Proof", "Report", "Run", "Solution", "Trace", "Verdict",
    "Violation", "campaign", "certify", "check", "compare", "explain", "from_networkx",
    "from_pgmpy", "generate", "lp", "read", "solve", "solvers", "testing", "verify",
]  # fmt: skip
