# From the checkout's root: conda env create -f envs/environment.yaml
# The versions are those of requirements.txt, beside this file.
name: leakgauge
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - -c requirements.txt
      - -e ..
