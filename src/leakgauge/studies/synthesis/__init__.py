"""Studies of private synthesis. Their noise is seeded and their data public: nothing here is private."""
