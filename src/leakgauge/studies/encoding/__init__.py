"""Studies of encoders: each cell measures a gap."""
