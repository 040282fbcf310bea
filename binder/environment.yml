name: relviz
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pip
  - voila
  # relviz's large dependencies, so that they sit in an image layer that outlives a change of code
  - anywidget>=0.9.13
  - matplotlib-base>=3.9
  - numpy>=2.0
  - pandas>=2.2.2
  - scikit-learn>=1.8
  - scipy>=1.13
  - pip:
      # Binder's image has older ones. Each notebook release needs its own JupyterLab, so both move.
      - jupyterlab>=4.7
      - notebook>=7.7
      # The image's requests 2.32 prints a warning beside chardet 7.
      - requests>=2.34
