"""Speed and memory, each beside a baseline in the same run. `make bench` runs them."""
