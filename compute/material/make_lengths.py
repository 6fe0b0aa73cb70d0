#!/usr/bin/env python3
"""Tabulate masses and neutron lengths from Debian's python3-periodictable (1.6).

usage: compute/material/make_lengths.py > compute/material/lengths.tsv
"""
import periodictable

print("# Bound coherent neutron scattering lengths (their real parts), as NIST publishes them after")
print("# V. F. Sears, Neutron News 3 (1992) 26, with the revisions of H. Rauch and W. Waschkowski,")
print("# ILL Neutron Data Booklet (2003). From the public-domain periodictable package (P. Kienzle).")
print("# symbol, mass number (0 for the natural element), Z, g/mol, fm")
for element in periodictable.elements:
    for atom in [element, *element] if element.number else []:
        if atom.neutron.b_c is not None and (atom is element or atom.neutron is not element.neutron
                                             or atom.abundance == 100):
            print(element.symbol, getattr(atom, "isotope", 0), element.number, f"{atom.mass:.6g}",
                  atom.neutron.b_c, sep="\t")
