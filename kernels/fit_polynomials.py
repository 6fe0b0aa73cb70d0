#!/usr/bin/env python3
"""Fit the polynomials behind the special functions (needs mpmath).

usage: kernels/fit_polynomials.py | clang-format > kernels/polynomials.h
"""
from typing import Callable

import mpmath as mp

mp.mp.dps = 60
Function = Callable[[mp.mpf], mp.mpf]


def emit(name: str, function: Function, low: float, high: float, tolerance: float) -> None:
    """Print the shortest Chebyshev fit that meets the tolerance, in Horner's form."""
    # Powers of a wide range cancel, so those fits are about its middle.
    middle = (low + high) / 2 if high > 3 else 0
    for terms in range(2, 40):
        fit, error = mp.chebyfit(lambda t: function(t + middle), [low - middle, high - middle],
                                 terms, error=True)
        if error < tolerance:
            break
    digits = 9 if tolerance > 1e-10 else 17
    first, *rest = (mp.nstr(c, digits, min_fixed=-3, max_fixed=3) for c in fit)
    print(f"INLINE real {name}(real x)\n{{")
    if middle:
        print(f"x -= {middle};")
    print(f"real p = {first};")
    for coefficient in rest:
        print(f"p = p * x {'-' if coefficient[0] == '-' else '+'} {coefficient.lstrip('-')};")
    print("return p;\n}\n")


def of_root(function: Function) -> Function:
    return lambda t: function(mp.sqrt(max(t, mp.mpf(10) ** -20)))


def of_inverse_root(function: Function) -> Function:
    return of_root(lambda inverse: function(1 / inverse))


def hankel(order: int, x: mp.mpf) -> mp.mpc:
    """H(x) with its leading phase and size taken out, but for sqrt(2/pi)."""
    return mp.hankel1(order, x) * mp.sqrt(x) * mp.expj(-x + (2 * order + 1) * mp.pi / 4)


def auxiliary(x: mp.mpf) -> mp.mpc:
    """g(x) + i f(x), of the sine and cosine integrals."""
    return mp.e1(-1j * x) * mp.expj(-x)


def emit_all(tolerance: float, split: float) -> None:
    near, far, turn = split**2, split**-2, 1.58**2
    print(f"#define ASYMPTOTIC_FROM {split}\n")
    emit("sin_over_x", of_root(mp.sinc), 0, turn, tolerance)
    emit("cos_near", of_root(mp.cos), 0, turn, tolerance)
    emit("sphere_near", of_root(lambda x: 3 * (mp.sin(x) - x * mp.cos(x)) / x**3), 0, 1, tolerance)
    emit("j0_near", of_root(lambda x: mp.besselj(0, x)), 0, near, 2 * tolerance)
    emit("disc_near", of_root(lambda x: 2 * mp.besselj(1, x) / x), 0, near, tolerance)
    for n in (0, 1):
        emit(f"j{n}_size", of_inverse_root(lambda x: abs(hankel(n, x))), 0, far, 5 * tolerance)
        emit(f"j{n}_phase", of_inverse_root(lambda x: x * mp.arg(hankel(n, x))), 0, far,
             5 * split * tolerance)
    emit("si_near", of_root(lambda x: mp.si(x) / x), 0, near, tolerance)
    emit("si_f", of_inverse_root(lambda x: x * auxiliary(x).imag), 0, far, 5 * split * tolerance)
    emit("si_g", of_inverse_root(lambda x: x * x * auxiliary(x).real), 0, far, 5 * near * tolerance)
    emit("exp_near", mp.exp, -0.35, 0.35, tolerance)
    emit("tail1_near", lambda x: mp.hyp1f1(1, 2, -x), -1, 1, tolerance)
    emit("tail2_near", lambda x: mp.hyp1f1(1, 3, -x), -1, 1, tolerance)
    emit("atanh_over_x", of_root(lambda x: mp.atanh(x) / x), 0, 0.03, tolerance)
    emit("atan_over_x", of_root(lambda x: mp.atan(x) / x), 0, 1, tolerance)


print("/* Written by fit_polynomials.py. Even functions take x^2, and the asymptotic ones 1/x^2. */")
print("#if REAL_BITS == 32\n")
emit_all(6e-8, 4.0)
print("#else\n")
emit_all(2e-16, 8.0)
print("#endif")
