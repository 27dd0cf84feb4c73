"""The places where users already work: pytest and notebooks. Each loads only when it is asked for."""
