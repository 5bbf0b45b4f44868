"""What the encoders share. No encoder imports another."""
