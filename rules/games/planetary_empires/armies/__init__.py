"""The armies: their force pools, their warlords, and who can be fielded."""
