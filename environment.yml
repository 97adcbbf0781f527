# From the project's root: conda env create -f environment.yml (or micromamba create -f ...)
name: samekind
channels:
  - conda-forge
dependencies:
  - python>=3.11
  - pip
  - pip:
      - --constraint constraints.txt
      - --editable .
