"""Thin scikit-learn estimators over the equations. Import them from `relviz`."""
