"""DASCM (Fu et al., 2024): its equations, its questions, and the estimator that joins them."""
