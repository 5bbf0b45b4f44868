"""Tab-PE (Tran et al., arXiv 2606.08259): random rows evolve under noisy votes of the private ones."""
