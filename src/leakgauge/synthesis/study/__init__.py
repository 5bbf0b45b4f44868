"""The methods and metrics of the synthesis study. Its noise is seeded and its data public: nothing here is private."""
