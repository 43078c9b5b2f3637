"""Telling a campaign: reports and news, the digest of each round, and the chronicle."""
