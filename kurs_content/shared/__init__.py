"""What several lessons or sheets use. No lesson or sheet imports from another."""
