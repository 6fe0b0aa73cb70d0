#!/usr/bin/env python3
"""Tabulate masses and neutron lengths from the periodictable package (2.1).

usage: compute/material/make_lengths.py > compute/material/lengths.tsv
"""
import periodictable

print("# Bound coherent neutron scattering lengths (their real parts), from the public-domain")
print("# periodictable package of P. Kienzle, NIST: the table of H. Rauch and W. Waschkowski (ILL")
print("# Neutron Data Booklet, 2003), which revises V. F. Sears's of 1992, and newer measurements.")
print("# symbol, mass number (0 for the natural element), Z, g/mol, fm")
for element in periodictable.elements:
    for atom in [element, *element] if element.number else []:
        if atom.neutron.b_c is not None and (atom is element or atom.neutron is not element.neutron
                                             or atom.abundance == 100):
            print(element.symbol, getattr(atom, "isotope", 0), element.number, f"{atom.mass:.6g}",
                  atom.neutron.b_c, sep="\t")
