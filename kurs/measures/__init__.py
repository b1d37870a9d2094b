"""How good a policy is, and how much data it rests on."""
